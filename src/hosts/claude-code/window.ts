import { peekText } from "../../lib/files.ts";
import { asCount, asObject, asString, type Json, parseObject } from "../../lib/json.ts";
import type { WindowFacts, WorkingWindow } from "../../model/host.ts";
import { parseBoolean } from "../../workspace/config/values.ts";
import { settingsFiles } from "./paths.ts";

const SMALL = 200_000;
const LARGE = 1_000_000;
const DEFAULT_AUTO_COMPACT_WINDOW = 400_000;
const MIN_AUTO_COMPACT_WINDOW = 100_000;
/** The host compacts this far below its window. */
const HEADROOM = 33_000;
const PERCENT_OVERRIDE_HEADROOM = 20_000;

interface ModelFacts {
  size: number;
  /** The host compacts it at 400k unless told otherwise. */
  capped?: boolean;
  /** The host compacts it only once the API says that the prompt is too long. */
  reactive?: boolean;
}

const ALIASES = ["default", "opus", "sonnet", "haiku", "fable", "opusplan"];
const LARGE_MODELS = ["opus-4-7", "opus-4-8", "opus-5", "sonnet-5", "haiku-5", "fable"];
const SMALL_MODELS = ["opus-4", "sonnet-4", "haiku-4", "claude-3"];
const REACTIVE_MODELS = ["sonnet-4-5", "haiku-4-5"];

/** `us.anthropic.claude-opus-4-5-20251101-v1:0`, `claude-opus-4-5@20251101` and `anthropic/claude-opus-4.5` are all `opus-4-5`. */
function plainName(model: string): string | undefined {
  return /(?:opus|sonnet|haiku|fable)(?:-\d{1,2}(?!\d)){1,2}|claude-3/.exec(
    model.toLowerCase().replaceAll(".", "-"),
  )?.[0];
}

/** A name that is no known model's is a provider's own for the reported one. Only a transcript may leave out `[1m]`. */
export function hasSwitched(reported: string, replied: string): boolean {
  if (replied.endsWith("[1m]") && !reported.endsWith("[1m]")) return true;
  const [before, now] = [plainName(reported), plainName(replied)];
  return before !== undefined && now !== undefined && before !== now;
}

function modelFacts(model: string): ModelFacts | undefined {
  const isOneOf = (names: string[]): boolean => names.some((name) => plainName(model)?.startsWith(name));
  if (ALIASES.includes(model.replace("[1m]", "")) || isOneOf(LARGE_MODELS)) return { size: LARGE, capped: true };
  if (model.endsWith("[1m]")) return { size: LARGE, reactive: true };
  return isOneOf(SMALL_MODELS) ? { size: SMALL, reactive: isOneOf(REACTIVE_MODELS) } : undefined;
}

/** Older transcripts leave out the `[1m]` that the user chose, by a full name or by an alias such as `opus[1m]`. */
function modelInUse(seen: string | undefined, chosen: string | undefined): string | undefined {
  if (seen === undefined || seen.endsWith("[1m]") || !chosen?.endsWith("[1m]")) return seen ?? chosen;
  const name = chosen.slice(0, -"[1m]".length);
  if (seen.startsWith(name)) return chosen;
  return seen.includes(`-${name}-`) ? `${seen}[1m]` : seen;
}

/** Settings with none of these say nothing about the window, and are not worth parsing. */
const WINDOW_WORDS = ["autoCompact", "[1m]", '"model"', "_COMPACT", "COMPACT_", "_CONTEXT", "_MODEL"];

function readSettings({ env, root }: WindowFacts): Json {
  const merged: Json = {};
  for (const path of settingsFiles(env, root)) {
    const text = peekText(path);
    const settings =
      text !== undefined && WINDOW_WORDS.some((word) => text.includes(word)) ? parseObject(text) : undefined;
    if (settings) Object.assign(merged, settings, { env: { ...asObject(merged.env), ...asObject(settings.env) } });
  }
  return merged;
}

export function workingWindow(facts: WindowFacts): WorkingWindow {
  const settings = readSettings(facts);
  const variable = (name: string): string | undefined => facts.env[name] ?? asString(asObject(settings.env)[name]);
  const automatic = settings.autoCompactEnabled !== false && !parseBoolean(variable("DISABLE_AUTO_COMPACT"));
  if (facts.configured) {
    const compactsAt = facts.configured - Math.min(HEADROOM, Math.round((facts.configured * HEADROOM) / SMALL));
    return { window: facts.configured, compactsAt: automatic ? compactsAt : null, source: "config" };
  }

  const model = modelInUse(facts.model, variable("ANTHROPIC_MODEL") ?? asString(settings.model));
  const known = modelFacts(model ?? "default");
  const listed = known?.size ?? (Number(variable("CLAUDE_CODE_MAX_CONTEXT_TOKENS")) || LARGE);
  const inferred = known && parseBoolean(variable("CLAUDE_CODE_DISABLE_1M_CONTEXT")) ? SMALL : listed;
  const size = facts.size ?? (facts.peak <= inferred ? inferred : Math.ceil(facts.peak / LARGE) * LARGE);
  const disproved = size !== (facts.size ?? inferred);
  const source = facts.size ? "host" : known && model && !disproved ? "model" : "assumed";

  const set =
    Number(variable("CLAUDE_CODE_AUTO_COMPACT_WINDOW")) ||
    asCount(asObject(asObject(settings.modelSettings)[model ?? ""]).autoCompactWindow) ||
    asCount(settings.autoCompactWindow) ||
    facts.window;
  const window = set ? Math.min(Math.max(set, MIN_AUTO_COMPACT_WINDOW), size) : size;
  if (!automatic) return { window: size, compactsAt: null, source };
  const percent = Number(variable("CLAUDE_AUTOCOMPACT_PCT_OVERRIDE"));
  if (percent > 0 && percent <= 100) {
    const compactsAt = Math.floor((percent / 100) * (window - PERCENT_OVERRIDE_HEADROOM));
    return { window, compactsAt: Math.min(compactsAt, window - HEADROOM), source };
  }
  if (set || !known?.capped || size <= DEFAULT_AUTO_COMPACT_WINDOW) {
    return { window, compactsAt: known?.reactive && !set ? window : Math.max(window - HEADROOM, window / 2), source };
  }

  // The host can widen its default window. One reply above it may just be about to compact; two in a row prove it wider.
  const highest = facts.size ? Math.min(facts.previous ?? 0, facts.peak) : facts.peak;
  if (highest > DEFAULT_AUTO_COMPACT_WINDOW) return { window: size, compactsAt: size - HEADROOM, source: "assumed" };
  return { window: DEFAULT_AUTO_COMPACT_WINDOW, compactsAt: DEFAULT_AUTO_COMPACT_WINDOW - HEADROOM, source };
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
