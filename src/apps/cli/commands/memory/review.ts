import type { Memory } from "../../../../knowledge/memory/memory.ts";
import { listMemories } from "../../../../knowledge/memory/queries.ts";
import { rewordProposals } from "../../../../knowledge/memory/reword.ts";
import type { Store } from "../../../../knowledge/memory/store/store.ts";
import { reviewItems } from "../../../../knowledge/rules/review.ts";
import { plural } from "../../../../lib/text.ts";
import type { Runtime } from "../../../../session/session.ts";
import { action, JSON_FLAG } from "../../command.ts";
import { isTerminal, report, warn } from "../../output.ts";
import { progressBar } from "../../progress.ts";
import { openRuntime } from "../../runtime.ts";
import { ALL_FLAG, memoryLines, useStore } from "./shared.ts";

export function canReview(): boolean {
  return isTerminal(0) && isTerminal(1) && process.env.TERM !== "dumb";
}

/** Runs the user's rewording command, if there is one, on those that are pending. */
export function reword(store: Store, memories: Memory[]): void {
  const pending = memories.filter(({ status }) => status === "pending");
  const { failure, dropped } = rewordProposals(store, pending, (total) => progressBar("Rewording", total));
  if (failure) warn(failure);
  if (dropped > 0)
    warn(
      `memory.reword_command rejected ${plural(dropped, "proposal")}: see "tidemark memory list --status rejected".`,
    );
}

export async function reviewInTerminal(runtime: Runtime, proposals: Memory[]): Promise<void> {
  const { runReview } = await import("./review-dialog.ts");
  await runReview(
    runtime,
    proposals.map(({ id }) => id),
  );
}

export const review = action({
  description: "Approve, edit or reject the proposals that wait",
  args: { ...ALL_FLAG, ...JSON_FLAG },
  examples: ["tidemark memory review", "tidemark memory review --all"],
  async run({ all, json }) {
    const runtime = openRuntime();
    const isAsking = !json && canReview();
    const { queue, elsewhere } = useStore(runtime, (store) => {
      const waiting = (): Memory[] => listMemories(store, { statuses: ["pending"], reach: all ? "all" : "visible" });
      reword(store, waiting());
      // The dialog looks into each proposal when its turn comes.
      const queue = isAsking ? waiting() : reviewItems(store, waiting(), runtime.hosts);
      return { queue, elsewhere: listMemories(store, { statuses: ["pending"], reach: "all" }).length - queue.length };
    });
    if (queue.length > 0 && isAsking) return reviewInTerminal(runtime, queue);
    report(json, queue, () => [
      ...memoryLines(queue, all),
      queue.length > 0
        ? 'There is no terminal to ask in. Use "tidemark memory approve ID" or "tidemark memory reject ID".'
        : "Nothing waits for review here.",
      ...(elsewhere > 0 ? [`Other projects have ${elsewhere}: run "tidemark memory review --all".`] : []),
    ]);
  },
});
