import type { WindowFacts, WorkingWindow } from "../../model/host.ts";
import { contextSetting } from "./paths.ts";

/** The host's own guess for a model that it does not know. Each reply then states the window. */
const ASSUMED_WINDOW = 200_000;
const DEFAULT_THRESHOLD = 0.85;
/** What the host keeps free for the summary, and a margin. */
const RESERVE = 33_000;

export function workingWindow({ size, configured, env, root }: WindowFacts): WorkingWindow {
  const window = size ?? ASSUMED_WINDOW;
  const setting = contextSetting("autoCompactThreshold", env, root);
  const share = window * (typeof setting === "number" && setting > 0 ? Math.min(setting, 1) : DEFAULT_THRESHOLD);
  const compactsAt = Math.ceil(window > RESERVE ? Math.min(share, window - RESERVE) : share);
  if (configured) return { window: configured, compactsAt: size ? compactsAt : null, source: "config" };
  return { window, compactsAt, source: size ? "host" : "assumed" };
}
