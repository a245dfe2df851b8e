import { mayHoldRule } from "../../knowledge/memory/detect/notice.ts";
import { teachesRules } from "../../knowledge/memory/progress.ts";
import { withoutPrivate } from "../../lib/redact.ts";
import { lines } from "../../model/blocks/block.ts";
import { opensWithRemember } from "../../session/remember-prompt.ts";
import type { Feature } from "../feature.ts";
import { LEARNING } from "./state.ts";

const BUDGET = 60;
const NOTES_A_SESSION = 8;
const NOTE =
  "If this prompt states a lasting rule or preference, not a one-off, call tidemark's memory_learn with it as one clean sentence. Otherwise carry on, and say nothing of this note.";

/** Asks the agent, which is reading the prompt anyway, to judge and word a rule. */
export const possibleRule: Feature<"prompt"> = {
  name: "possible-rule",
  run(context) {
    const { event, journal, workspace } = context;
    if (!workspace.config["memory.notice"] || event.automatic || opensWithRemember(event.text)) return undefined;
    if (!mayHoldRule(event.text) || !teachesRules(context)) return undefined;
    if (event.text.includes("<") && !mayHoldRule(withoutPrivate(event.text))) return undefined;
    const { notes } = journal.get(LEARNING);
    journal.set(LEARNING, { mayHaveProposal: true, notes: notes + 1 });
    if (notes >= NOTES_A_SESSION) return undefined;
    const reason = "the prompt may state a lasting rule";
    return { block: { tag: "possible-rule", budget: BUDGET, reason, sections: [lines(NOTE)] } };
  },
};
