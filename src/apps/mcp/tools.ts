import { z } from "zod";
import { LEARNING } from "../../features/learning/state.ts";
import { acknowledge } from "../../features/tools/lock-state.ts";
import { isApproval } from "../../knowledge/memory/detect/rejections.ts";
import { SCOPES } from "../../knowledge/memory/memory.ts";
import { place } from "../../knowledge/memory/placement.ts";
import { teachesRules } from "../../knowledge/memory/progress.ts";
import { queueReport } from "../../knowledge/memory/propose.ts";
import { withStore } from "../../knowledge/memory/store/store.ts";
import { writtenDown } from "../../knowledge/rules/written-down.ts";
import { UserError } from "../../lib/errors.ts";
import { excerpt } from "../../lib/excerpt.ts";
import { number } from "../../lib/shape.ts";
import { JOURNAL_VERSION } from "../../session/journal-state.ts";
import { markRecent } from "../../session/recent.ts";
import { slice } from "../../session/slices.ts";
import type { Caller } from "./caller.ts";
import { queryContext, startContext } from "./context.ts";
import { sessionRecall } from "./recall.ts";
import { type Tool, tool, words } from "./tool.ts";

const MAX_NOTE_LENGTH = 300;
const MAX_PROPOSALS_A_SESSION = 20;

const PROPOSED = slice("proposed", "session", { rules: number });

function requireMemory({ workspace }: Caller): void {
  if (!workspace.config["memory.enabled"]) throw new UserError("The user has turned memory off here.");
}

const memoryContext = tool({
  description:
    "With a query: search the rules that the user has approved (few queries a session). Without: those rules and the last session's state, if you were not given them at the start.",
  input: z.object({ query: z.string().max(10_000).optional().describe("A few keywords") }),
  readOnly: true,
  run(caller, { query }) {
    if (!query?.trim()) return startContext(caller);
    requireMemory(caller);
    return queryContext(caller, query);
  },
});

const memoryLearn = tool({
  description:
    "Propose a lasting rule or preference that the user has just stated. Not for one-off instructions or your own ideas. It takes effect once the user approves it.",
  input: z.object({
    text: words("The rule, as one short sentence that stands alone"),
    quote: words("The user's exact words"),
    scope: z.enum(SCOPES).optional().describe("project, unless the user said more"),
    language: z.string().optional().describe("For the language scope"),
  }),
  readOnly: false,
  run(caller, { text, quote, scope, language }) {
    requireMemory(caller);
    const { workspace, journal, hooked, host, id } = caller;
    if (!teachesRules(caller)) return "Not proposed: no rules are learned from a scripted run. Carry on.";
    if (isApproval(text) || isApproval(quote))
      return 'Not proposed: an approval is no rule. The user approves a proposal with a prompt of just "remember".';
    if ((scope ?? "project") === "project" && !language && writtenDown(workspace, [host])(text))
      return "Not proposed: your instruction files say that already. Follow them.";
    if (journal.get(PROPOSED).rules >= MAX_PROPOSALS_A_SESSION)
      throw new UserError("This session has proposed enough rules for one review.");
    const origin = hooked ? { host: host.name, session: id } : { host: null, session: null };
    const { memory, isNew } = withStore(workspace, (store) => {
      const placement = place(store, { scope, language: scope && scope !== "language" ? undefined : language });
      return queueReport(store, { text, quote, ...placement, ...origin });
    });
    if (isNew) journal.add(PROPOSED, { rules: 1 });
    if (memory?.status === "approved") return "That rule is already remembered.";
    if (memory?.status !== "pending") return "The user has turned that rule down before, so it was not proposed again.";
    const outcome = `${isNew ? "Proposed" : "Already proposed"}. It is pending until the user approves it`;
    if (!hooked) return `${outcome} with "tidemark memory review".`;
    journal.add(LEARNING, { reported: [memory.id] });
    journal.set(LEARNING, { mayHaveProposal: true });
    return `${outcome}, which tidemark will ask them to. Carry on, and do not ask them yourself.`;
  },
});

const sessionNote = tool({
  description:
    "Record a decision, a blocker or the next step, so that it survives compaction and reaches the next session.",
  input: z.object({ type: z.enum(["decision", "blocker", "next"]), text: words("One sentence, with the reason") }),
  readOnly: false,
  run(caller, { type, text: raw }) {
    const { journal, workspace, host, id, hooked } = caller;
    const text = excerpt(raw, MAX_NOTE_LENGTH);
    if (text === "") throw new UserError("The note is empty.");
    const latest = journal.records("note").at(-1);
    if (latest?.type === type && latest.text === text) return "Already noted.";
    if (!hooked) {
      // No hook has made this session known to the next one.
      journal.append({ k: "open", v: JOURNAL_VERSION, host: host.name, session: id, root: workspace.root });
      markRecent(caller);
    }
    if (!journal.append({ k: "note", type, text }))
      throw new UserError(`The note was not saved: ${journal.path} cannot be written.`);
    return "Noted.";
  },
});

const acknowledgeContext = tool({
  description: "State what you intend to do after reading the session's briefing. Call it only when you are asked to.",
  input: z.object({ intent: words("One sentence: whether this continues the earlier work, and your first step") }),
  readOnly: false,
  run(caller, { intent }) {
    if (!caller.subagent) acknowledge(caller, intent);
    return "Acknowledged. Carry on.";
  },
});

export const TOOLS: Record<string, Tool> = {
  memory_context: memoryContext,
  memory_learn: memoryLearn,
  session_note: sessionNote,
  session_recall: sessionRecall,
  acknowledge_context: acknowledgeContext,
};
