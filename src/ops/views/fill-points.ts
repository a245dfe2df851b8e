/** A session's fill over time, in few enough points to plot. */
import type { Reading } from "../../session/fill.ts";
import type { Cycle, Step } from "../calibrate/trajectory.ts";

const MAX_POINTS = 600;

export interface Point {
  /** Epoch milliseconds. */
  time: number;
  tokens: number;
  fill: number;
  /** A compaction followed this reply. */
  compacted?: true;
}

export type PlacedPoint = Point & { position: number };

/** The first and the last step, and the highest of every `stride`. */
function thinned(steps: Step[], stride: number): Step[] {
  const kept = new Set([steps[0], steps.at(-1)]);
  for (let start = 0; start < steps.length; start += stride)
    kept.add(steps.slice(start, start + stride).reduce((high, step) => (step.tokens > high.tokens ? step : high)));
  return steps.filter((step) => kept.has(step));
}

/** The reading knows what the hooks reported, which no transcript shows. It holds for every cycle on the same model. */
function windowOf(cycle: Cycle, cycles: Cycle[], reading: Reading): number {
  const latest = cycles.at(-1);
  const isStated = cycle.window.source === "host" && cycle.window.window !== latest?.window.window;
  return cycle.model !== latest?.model || isStated ? cycle.window.window : reading.window;
}

/** It ends on the figure that `status` gives. */
export function pointsOf(cycles: Cycle[], reading: Reading, activeAt: number): PlacedPoint[] {
  const stride = Math.ceil(cycles.reduce((sum, { steps }) => sum + steps.length, 0) / MAX_POINTS);
  const points = cycles.flatMap((cycle): PlacedPoint[] => {
    const window = windowOf(cycle, cycles, reading);
    return thinned(cycle.steps, stride).map(({ time = activeAt, tokens, position }, index, { length }) => {
      const compacted = cycle.compaction && index === length - 1 ? true : undefined;
      return { time, tokens, fill: Math.min(1, tokens / window), position, compacted };
    });
  });
  const { tokens, fill } = reading;
  if (tokens !== null && fill !== null && tokens !== points.at(-1)?.tokens)
    points.push({ time: activeAt, tokens, fill, position: Infinity });
  return points;
}
