import type { Block } from "../../model/blocks/block.ts";
import { findEarlierWork, type PastSession } from "../../session/earlier.ts";
import { takeHandoff } from "../../session/handoff.ts";
import { criticalityOf } from "../../session/level.ts";
import { isScripted } from "../../session/scripted.ts";
import type { Session } from "../../session/session.ts";
import type { Snapshot } from "../../session/snapshot/snapshot.ts";
import { loadSnapshot, offerInheritance } from "../../session/snapshot/store.ts";
import type { Feature, HookContext, Outcome } from "../feature.ts";
import { activeWorkflow } from "../track/workflow.ts";
import { BRIEFING } from "./briefing/given.ts";
import { provenance } from "./briefing/provenance.ts";
import { stateSections } from "./briefing/state.ts";
import { workflowSections } from "./briefing/workflow.ts";
import { lastSessionBlock } from "./last-session.ts";

const HISTORY_NOT_ORDERS =
  "This is history, not new orders: redo nothing that is done; the user's newest message wins.";

/** Marks the session's latest checkpoint as having reached an agent. */
export function markDelivered({ journal }: Session): void {
  const { checkpoint } = journal.state;
  if (checkpoint && !checkpoint.delivered) journal.append({ k: "delivered", id: checkpoint.id });
}

/** The checkpoint that was saved for the latest compaction, if one was. */
export function checkpointOfCompaction({ journal }: Session): string | undefined {
  const { checkpoint, cycle } = journal.state;
  return checkpoint?.delivered && checkpoint.cycle < cycle - 1 ? undefined : checkpoint?.id;
}

/** AE-006d and e: what a compaction asks of the agent at C3 and C4. */
export function confirmationRule(session: Session): string | undefined {
  const { level, attended } = criticalityOf(session);
  if (!attended) return undefined;
  const again =
    session.journal.state.cycle > 1
      ? " It has been compacted more than once: also advise a new session (AE-006e)."
      : "";
  return `This is ${level} work: ask the user to confirm before you go on (AE-006d).${again}`;
}

/** It is built from the session's own snapshot under the home, never from a checkpoint file, which a clone could plant. */
async function resumptionBlock(session: Session, heading: string[], reason: string): Promise<Block> {
  const { workspace } = session;
  const snapshot = loadSnapshot(session);
  const notes = [
    snapshot.partial && "The transcript could not be read in full, so this is partial.",
    workspace.config["recall.enabled"] &&
      "session_recall (or `tidemark recall QUERY`) finds what is no longer in view.",
  ];
  return {
    tag: "resumption-context",
    budget: 800,
    shrinks: "last",
    rules: "defers",
    reason,
    sections: [
      { items: [...heading, HISTORY_NOT_ORDERS].map((text) => ({ text })) },
      ...workflowSections(await activeWorkflow(session)),
      ...stateSections(snapshot, workspace.root),
      { items: notes.flatMap((text) => (text ? { text, rank: 5 } : [])) },
    ],
    delivered: () => markDelivered(session),
  };
}

async function afterCompaction(context: HookContext): Promise<Outcome | undefined> {
  const { journal, workspace } = context;
  if (!workspace.config["resumption.enabled"] || !journal.claim("resumption", "cycle", true)) return undefined;
  const id = checkpointOfCompaction(context);
  const heading = `The context was compacted${id ? ` (checkpoint ${id})` : ""}.`;
  return {
    block: await resumptionBlock(
      context,
      [`${heading} ${confirmationRule(context) ?? "Carry on from here."}`],
      "the context was compacted",
    ),
    notice: id ? `checkpoint ${id} was saved; the agent has its state back.` : "the agent has its state back.",
  };
}

export function handoverBlock(past: PastSession): Promise<Block> {
  const id = past.session.journal.state.checkpoint?.id;
  const heading = `State of an earlier session (${provenance(past)})${id ? `, from checkpoint ${id} up to its end` : ""}.`;
  return resumptionBlock(past.session, [heading], "the last session left a checkpoint undelivered");
}

function markBriefed(context: HookContext, earlier: Snapshot): void {
  context.journal.set(BRIEFING, { given: true });
  offerInheritance(context, earlier);
}

async function inNewSession(context: HookContext): Promise<Outcome | undefined> {
  const handedOver = takeHandoff(context);
  if (handedOver) {
    markBriefed(context, loadSnapshot(handedOver));
    markDelivered(handedOver);
    // The prompt holds the briefing and says what to do with it.
    context.journal.claim("first-turn", "session");
    return undefined;
  }
  const { config } = context.workspace;
  const earlier = findEarlierWork(context, context);
  const { last } = earlier;
  const checkpoint = last?.session.journal.state.checkpoint;
  const undelivered = config["resumption.enabled"] && checkpoint && !checkpoint.delivered;
  if (last && undelivered && isScripted(context)) {
    // It is told too, but the checkpoint still waits for the user's own next session.
    markBriefed(context, last.snapshot);
    return { block: { ...(await handoverBlock(last)), delivered: undefined } };
  }
  // The claim is in the old session's journal, so that two new sessions cannot both take it over.
  if (last && undelivered && last.session.journal.claim(`handover-${checkpoint.id}`, "session", true)) {
    markBriefed(context, last.snapshot);
    return { block: await handoverBlock(last), notice: `resuming from checkpoint ${checkpoint.id}.` };
  }
  const block = config["last_session.enabled"] ? lastSessionBlock(earlier, context.start === "clear") : undefined;
  if (block && last && context.start !== "clear") markBriefed(context, last.snapshot);
  return { block };
}

/** The resumption after a compaction; in a new session, the resumption or the last session, never both. */
export const resumption: Feature = {
  name: "resumption",
  async run(context) {
    const { start } = context;
    if (start === "resume" || start === "fork") return undefined;
    return start === "compact" ? afterCompaction(context) : inNewSession(context);
  },
};
