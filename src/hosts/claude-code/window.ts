import { type OpenFile, peekText, withFile } from "../../lib/files.ts";
import { asObject, asString, type Json, parseObject } from "../../lib/json.ts";
import type { Env } from "../../model/event.ts";
import type { WindowFacts, WorkingWindow } from "../../model/host.ts";
import { parseBoolean } from "../../workspace/config/values.ts";
import { scalarText } from "../shared/payload.ts";
import { LARGE, modelFacts, modelInUse, SMALL } from "./models.ts";
import { managedSettings, settingsFiles, stateFile } from "./paths.ts";

const DEFAULT_AUTO_COMPACT_WINDOW = 400_000;
const MIN_AUTO_COMPACT_WINDOW = 100_000;
/** The host compacts below its window by the room for one reply, and by a margin. */
const MAX_REPLY = 20_000;
const MARGIN = 13_000;
/** Enough for the settings at either end of `.claude.json`, whose middle can hold megabytes of history. */
const STATE_FILE_EDGE = 32 * 1024;

/** Settings with none of these say nothing about the window, and are not worth parsing. Our own hook names `${model}`. */
const WINDOW_WORDS = /autoCompact|\[1m\]|"model"(?!: "\$\{)|_COMPACT|COMPACT_|_CONTEXT|_MODEL|_OUTPUT/;

function readSettings({ env, root }: WindowFacts): Json {
  const merged: Json = {};
  // In a worktree that it has entered, the host keeps the settings of the folder that it started in.
  for (const path of [...settingsFiles(env, env.CLAUDE_PROJECT_DIR || root), managedSettings()]) {
    const text = peekText(path) ?? "";
    const settings = WINDOW_WORDS.test(text) ? parseObject(text) : undefined;
    if (settings) Object.assign(merged, settings, { env: { ...asObject(merged.env), ...asObject(settings.env) } });
  }
  return merged;
}

/** Older versions of `/config` put the switch in the host's own state file, where it still counts. */
function isOffInStateFile(env: Env): boolean {
  const saysOff = (part: Buffer): boolean =>
    part.includes("autoCompactEnabled") && /"autoCompactEnabled"\s*:\s*false/.test(part.toString("latin1"));
  const search = ({ size, read }: OpenFile): boolean =>
    saysOff(read(0, Math.min(size, STATE_FILE_EDGE))) ||
    (size > STATE_FILE_EDGE && saysOff(read(size - STATE_FILE_EDGE, size)));
  try {
    return withFile(stateFile(env), search) ?? false;
  } catch {
    return false;
  }
}

/** The host takes `200000`, `200,000`, `200k` and `0.2m` alike. */
function tokenCount(value: unknown): number | undefined {
  const [, digits, unit] = /^\s*([\d.]+)\s*([km])?\s*$/i.exec(scalarText(value).replace(/[,_]/g, "")) ?? [];
  return Math.round(Number(digits) * (unit ? (unit.toLowerCase() === "k" ? 1e3 : 1e6) : 1)) || undefined;
}

export function workingWindow(facts: WindowFacts): WorkingWindow {
  const settings = readSettings(facts);
  const variable = (name: string): string | undefined =>
    facts.env[name] ?? asString(scalarText(asObject(settings.env)[name]));
  const isEnabled = (settings.autoCompactEnabled ?? !isOffInStateFile(facts.env)) !== false;
  const automatic =
    isEnabled && !["DISABLE_AUTO_COMPACT", "DISABLE_COMPACT"].some((name) => parseBoolean(variable(name)));
  const reply = Math.min(tokenCount(variable("CLAUDE_CODE_MAX_OUTPUT_TOKENS")) ?? MAX_REPLY, MAX_REPLY);
  const headroom = reply + MARGIN;
  if (facts.configured) {
    const compactsAt = facts.configured - Math.min(headroom, Math.round((facts.configured * headroom) / SMALL));
    return { window: facts.configured, compactsAt: automatic ? compactsAt : null, source: "config" };
  }

  const model = modelInUse(facts.model, variable("ANTHROPIC_MODEL") ?? asString(settings.model));
  const known = modelFacts(model ?? "default");
  const listed = known?.size ?? (tokenCount(variable("CLAUDE_CODE_MAX_CONTEXT_TOKENS")) || LARGE);
  const inferred = known && parseBoolean(variable("CLAUDE_CODE_DISABLE_1M_CONTEXT")) ? SMALL : listed;
  const size = facts.size ?? (facts.peak <= inferred ? inferred : Math.ceil(facts.peak / LARGE) * LARGE);
  const disproved = size !== (facts.size ?? inferred);
  const source = facts.size ? "host" : known && model && !disproved ? "model" : "assumed";

  const set =
    tokenCount(variable("CLAUDE_CODE_AUTO_COMPACT_WINDOW")) ||
    tokenCount(asObject(asObject(settings.modelSettings)[model ?? ""]).autoCompactWindow) ||
    tokenCount(settings.autoCompactWindow) ||
    facts.window;
  const window = set ? Math.min(Math.max(set, MIN_AUTO_COMPACT_WINDOW), size) : size;
  if (!automatic) return { window: size, compactsAt: null, source };
  const percent = Number(variable("CLAUDE_AUTOCOMPACT_PCT_OVERRIDE"));
  if (percent > 0 && percent <= 100) {
    const compactsAt = Math.floor((percent / 100) * (window - reply));
    return { window, compactsAt: Math.min(compactsAt, window - headroom), source };
  }
  if (set || !known?.capped || size <= DEFAULT_AUTO_COMPACT_WINDOW) {
    return { window, compactsAt: known?.reactive && !set ? window : Math.max(window - headroom, window / 2), source };
  }

  // The host can widen its default window. One reply above it may just be about to compact; two in a row prove it wider.
  const highest = facts.size ? Math.min(facts.previous ?? 0, facts.peak) : facts.peak;
  if (highest > DEFAULT_AUTO_COMPACT_WINDOW) return { window: size, compactsAt: size - headroom, source: "assumed" };
  return { window: DEFAULT_AUTO_COMPACT_WINDOW, compactsAt: DEFAULT_AUTO_COMPACT_WINDOW - headroom, source };
}

/** Below this, a whole percentage is too coarse to divide by. */
const LEAST_TELLING_PERCENT = 20;

/** The status line's percentage is the only trace of `--autocompact N`. Undefined where it points at a window that we would find anyway. */
export function impliedWindow(
  tokens: number | undefined,
  percent: number | undefined,
  size: number | undefined,
): number | undefined {
  if (!tokens || !percent || percent < LEAST_TELLING_PERCENT || percent >= 100) return undefined;
  const implied = (tokens / percent) * 100;
  const isUsual = [size ?? LARGE, DEFAULT_AUTO_COMPACT_WINDOW].some((usual) => Math.abs(implied / usual - 1) < 0.06);
  return isUsual ? undefined : Math.round(implied / 10_000) * 10_000;
}
