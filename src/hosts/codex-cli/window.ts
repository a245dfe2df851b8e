import { peekText } from "../../lib/files.ts";
import type { WindowFacts, WorkingWindow } from "../../model/host.ts";
import { configFiles } from "./paths.ts";

const DEFAULT_MODEL_WINDOW = 272_000;
/** Of the model's window: the part that the host reports, and the point where it compacts. */
const REPORTED_PERCENT = 95;
const COMPACTS_PERCENT = 90;

/** A top-level integer of the strongest file that sets it. A TOML parser would cost a hook more than all its other work. */
function setting(configs: string[], key: string): number | undefined {
  for (const text of configs.toReversed()) {
    if (!text.includes(key)) continue;
    for (const line of text.split("\n")) {
      if (line.trimStart().startsWith("[")) break;
      const [, name, digits] = /^\s*["']?(\w+)["']?\s*=\s*\+?([\d_]+)/.exec(line) ?? [];
      if (name === key) return Number(digits?.replaceAll("_", "")) || undefined;
    }
  }
  return undefined;
}

export function workingWindow({ configured, size, peak, env, root }: WindowFacts): WorkingWindow {
  const configs = configFiles(env, root).map((path) => peekText(path) ?? "");
  const assumed = (): number => {
    const model = setting(configs, "model_context_window") ?? DEFAULT_MODEL_WINDOW;
    const reported = Math.floor((model * REPORTED_PERCENT) / 100);
    return reported * Math.max(1, Math.ceil(peak / reported));
  };
  const window = configured ?? size ?? assumed();
  const limit = setting(configs, "model_auto_compact_token_limit") ?? Infinity;
  return {
    window,
    compactsAt: Math.min(Math.floor((Math.min(window, size ?? window) * COMPACTS_PERCENT) / REPORTED_PERCENT), limit),
    source: configured ? "config" : size ? "host" : "assumed",
  };
}
