/** Places each tier so that it comes a useful number of replies before the compaction, nine times in ten. */
import type { Thresholds } from "../../session/tiers.ts";
import { quantile } from "./spread.ts";
import type { Cycle } from "./trajectory.ts";

/** The replies of warning that LOW, WARNING, CRITICAL and EMERGENCY should give. */
export const WANTED_STEPS = [30, 15, 5, 1] as const;

/** A session's start is all reading, and grows faster than the stretch in which the tiers lie. */
const RELEVANT_FILL = 0.5;
export const MIN_RELEVANT_REPLIES = 100;
/** A compaction with no stated trigger, this near to where one was expected, was the host's own doing. */
const NEAR_EXPECTED = 0.8;
const LOWEST_PERCENT = 20;

export function fillsOf({ steps, window }: Cycle): number[] {
  return steps.map(({ tokens }) => tokens / window.window);
}

export function endedAutomatically({ compaction, steps, window }: Cycle): boolean {
  if (compaction?.trigger) return compaction.trigger === "auto";
  return compaction !== undefined && (steps.at(-1)?.tokens ?? 0) >= NEAR_EXPECTED * (window.compactsAt ?? Infinity);
}

/** How many replies came at or above each threshold before the cycle ended. */
export function stepsOfWarning(cycle: Cycle, thresholds: Thresholds): number[] {
  const fills = fillsOf(cycle);
  return thresholds.map((threshold) => fills.length - 1 - fills.findLastIndex((fill) => fill < threshold));
}

function growthOver(count: number, cycles: Cycle[]): number[] {
  return cycles.map(fillsOf).flatMap((fills) =>
    fills.flatMap((fill, index) => {
      const before = fills[index - count];
      return before === undefined || fill < RELEVANT_FILL ? [] : Math.max(0, fill - before);
    }),
  );
}

/** The fill at which compaction comes early: as seen where it was seen, else as the hosts are known to do. */
function compactionPoint(cycles: Cycle[]): number {
  const seen = cycles.filter(endedAutomatically).map((cycle) => fillsOf(cycle).at(-1) ?? 0);
  const expected = cycles.map(({ window: { window, compactsAt } }) => (compactsAt ?? window) / window);
  return Math.min(1, quantile(seen.length > 0 ? seen : expected, 0.1));
}

/** Undefined when too little of the work was done in a context that was at least half full. */
export function recommendThresholds(cycles: Cycle[]): Thresholds | undefined {
  if (growthOver(1, cycles).length < MIN_RELEVANT_REPLIES) return undefined;
  const point = compactionPoint(cycles);
  let floor = LOWEST_PERCENT - 1;
  return WANTED_STEPS.map((count, index) => {
    const percent = Math.floor(100 * (point - quantile(growthOver(count, cycles), 0.9)) + 1e-9);
    floor = Math.max(floor + 1, Math.min(percent, 96 + index));
    return floor / 100;
  }) as Thresholds;
}
