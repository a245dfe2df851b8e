import { recordFill } from "../../session/fill.ts";
import type { Feature, HookContext } from "../feature.ts";

/** Whether it is worth reading the transcript for a compaction: one was announced, one is at its end, or the fill fell. */
function mayHaveCompacted({ journal: { state }, tail }: HookContext): boolean {
  const latest = tail();
  if (state.expected || (latest?.compacted && latest.position >= state.checkedAt)) return true;
  return latest?.usage !== undefined && latest.usage.tokens < (state.fill?.tokens ?? 0) && latest.end > state.checkedAt;
}

export function hasFillFallen({ event, journal, reading }: HookContext): boolean {
  return !event.subagent && (reading().tokens ?? Infinity) < (journal.state.fill?.tokens ?? 0);
}

/** Journals the fill, and any compaction that no event told of. */
export const trackFill: Feature = {
  name: "track-fill",
  async run(context) {
    if (mayHaveCompacted(context)) {
      const { findCompaction } = await import("../../session/compaction.ts");
      findCompaction(context, context.tail(), context.event.kind === "prompt");
    }
    recordFill(context, context.reading(), context.tail());
    return undefined;
  },
};
