import type { WindowFacts, WorkingWindow } from "../../model/host.ts";

const ASSUMED_WINDOW = 128_000;
const DEFAULT_THRESHOLD = 0.8;

/** Each reply's record states the model's limit for a prompt. At a share of it the host starts to compact, in the background. */
export function workingWindow({ configured, size, peak, env }: WindowFacts): WorkingWindow {
  const limit = size ?? configured ?? ASSUMED_WINDOW * Math.max(1, Math.ceil(peak / ASSUMED_WINDOW));
  const share = Number(env.COPILOT_BACKGROUND_COMPACTION_THRESHOLD);
  return {
    window: configured ?? limit,
    compactsAt: Math.floor(limit * (share > 0 && share <= 1 ? share : DEFAULT_THRESHOLD)),
    source: configured ? "config" : size ? "host" : "assumed",
  };
}
