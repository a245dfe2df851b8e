import { join } from "node:path";
import { listDir, peekText } from "../../lib/files.ts";
import type { Env } from "../../model/event.ts";
import type { WindowFacts, WorkingWindow } from "../../model/host.ts";
import { parentCommand } from "../shared/parent.ts";
import { configDir, configFiles } from "./paths.ts";

const SYSTEM_CONFIG = "/etc/codex/config.toml";
const PROFILE_ENDING = ".config.toml";
const LIMIT_KEY = "model_auto_compact_token_limit";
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

/** The limit in the file of the profile that the host was started with. Only its command line names the profile. */
export function profileLimit(env: Env): number | undefined {
  const profiles = listDir(configDir(env)).filter(({ name }) => name.endsWith(PROFILE_ENDING));
  if (profiles.length === 0) return undefined;
  const [, chosen] = /\0(?:-p\0?|--profile[\0=])([^\0]+)/.exec(parentCommand().join("\0")) ?? [];
  const file = profiles.find(({ name }) => name === chosen + PROFILE_ENDING);
  return file && setting([peekText(join(configDir(env), file.name)) ?? ""], LIMIT_KEY);
}

export function workingWindow({ configured, compactsAt, size, peak, env, root }: WindowFacts): WorkingWindow {
  const configs = [SYSTEM_CONFIG, ...configFiles(env, root)].map((path) => peekText(path) ?? "");
  const assumed = (): number => {
    const model = setting(configs, "model_context_window") ?? DEFAULT_MODEL_WINDOW;
    const reported = Math.floor((model * REPORTED_PERCENT) / 100);
    return reported * Math.max(1, Math.ceil(peak / reported));
  };
  const window = configured ?? size ?? assumed();
  const limit = compactsAt ?? setting(configs, LIMIT_KEY) ?? Infinity;
  return {
    window,
    compactsAt: Math.min(Math.floor((Math.min(window, size ?? window) * COMPACTS_PERCENT) / REPORTED_PERCENT), limit),
    source: configured ? "config" : size ? "host" : "assumed",
  };
}
