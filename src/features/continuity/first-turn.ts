import { clip, plural } from "../../lib/text.ts";
import { lines } from "../../model/blocks/block.ts";
import { withinBytes } from "../../model/blocks/within-bytes.ts";
import { findEarlierWork, type PastSession } from "../../session/earlier.ts";
import { openTodos } from "../../session/snapshot/snapshot.ts";
import type { Feature, HookContext } from "../feature.ts";
import { LOCK } from "../tools/lock-state.ts";
import { activeWorkflow } from "../track/workflow.ts";
import { failureTexts } from "./briefing/checks.ts";
import { BRIEFING } from "./briefing/given.ts";
import { fileTexts } from "./briefing/items.ts";
import { workflowTitle } from "./briefing/workflow.ts";

const DEFAULT_ROLE = "You are taking over as the engineer on this work: check its state before you change anything.";

/** It points at facts that the start blocks hold, and states them only where those never came. */
function pointer({ snapshot, session }: PastSession, briefed: boolean): string[] {
  const todos = openTodos(snapshot);
  const left = [
    todos.length > 0 && plural(todos.length, "open todo"),
    snapshot.plan && "a plan",
    failureTexts(snapshot).length > 0 && "a failing command",
  ];
  const summary = left.some(Boolean) ? `left ${left.filter(Boolean).join(", ")}` : "left no open todos";
  const files = fileTexts(snapshot, session.workspace.root).slice(0, 3);
  if (briefed)
    return [
      `The last session ${summary}; see its briefing above.${files.length > 0 ? " Read the first files listed there before you edit." : ""}`,
    ];
  const label = snapshot.todos_predate_goal ? "From earlier work" : "Next";
  const next = todos[0] ? ` ${label}: ${clip(todos[0].text, 80)}.` : "";
  return [
    `The last session ("${clip(snapshot.goal ?? "no goal", 80)}") ${summary}.${next}`,
    ...(files.length > 0 ? [`Read first: ${clip(files.join(", "), 120)}`] : []),
  ];
}

function isFreshConversation({ journal, tail }: HookContext): boolean {
  const { state } = journal;
  if (state.source === undefined) return tail()?.usage === undefined && state.cycle === 0;
  return state.source === "startup" || (state.source === "clear" && journal.get(BRIEFING).given);
}

/** Beside a session's first prompt, when there is earlier work. The prompt itself is never touched. */
export const firstTurn: Feature = {
  name: "first-turn",
  async run(context) {
    const { journal, workspace } = context;
    if (!isFreshConversation(context)) return undefined;
    const { last } = findEarlierWork(context, context);
    const workflow = await activeWorkflow(context);
    if (!(last || workflow) || !journal.claim("first-turn", "session")) return undefined;
    const { config } = workspace;
    const role = config["first_turn.role"] ?? DEFAULT_ROLE;
    const locks = config["first_turn.lock"];
    const section = lines(
      "Say in one sentence whether this request continues the earlier work or starts something new.",
      locks &&
        "Writes and commands are locked until you state your intent with acknowledge_context (or `tidemark ack`).",
      workflow &&
        `${withinBytes(workflowTitle(workflow), 260)} is unfinished; its resumption section has the next step.`,
      ...(last ? pointer(last, journal.get(BRIEFING).given) : []),
      role && clip(role, 240),
      "To recall more: session_recall searches past sessions, memory_context the remembered rules.",
    );
    return {
      block: {
        tag: "first-turn",
        budget: 200,
        reason: "the first prompt, with earlier work in this worktree",
        sections: [section],
        delivered: () => void (locks && journal.set(LOCK, { armed: true })),
      },
    };
  },
};
