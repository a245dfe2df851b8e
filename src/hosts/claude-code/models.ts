/** What the host takes each model's window to be. */

export const SMALL = 200_000;
export const LARGE = 1_000_000;
const LARGE_MARK = "[1m]";

export interface ModelFacts {
  size: number;
  /** The host compacts it at 400k unless told otherwise. */
  capped?: boolean;
  /** The host compacts it only once the API says that the prompt is too long. */
  reactive?: boolean;
}

const ALIASES = ["default", "opus", "sonnet", "haiku", "fable", "opusplan"];
const LARGE_MODELS = ["opus-4-7", "opus-4-8", "opus-5", "sonnet-5", "haiku-5", "fable"];
const SMALL_MODELS = ["opus-4", "sonnet-4", "haiku-4", "claude-3"];
/** The other small models are reactive. */
const SMALL_WITH_THRESHOLD = ["opus-4-6", "sonnet-4-6"];

/** `us.anthropic.claude-opus-4-5-20251101-v1:0`, `claude-opus-4-5@20251101` and `anthropic/claude-opus-4.5` are all `opus-4-5`. */
function plainName(model: string): string | undefined {
  const name = /(?:opus|sonnet|haiku|fable)(?:-\d{1,2}(?!\d)){1,2}|claude-3/;
  return name.exec(model.toLowerCase().replaceAll(".", "-"))?.[0];
}

export function modelFacts(model: string): ModelFacts | undefined {
  const name = plainName(model);
  const isOneOf = (names: string[]): boolean => names.some((each) => name?.startsWith(each));
  if (ALIASES.includes(model.replace(LARGE_MARK, "")) || isOneOf(LARGE_MODELS)) return { size: LARGE, capped: true };
  if (model.endsWith(LARGE_MARK)) return { size: LARGE, reactive: true };
  return isOneOf(SMALL_MODELS) ? { size: SMALL, reactive: !isOneOf(SMALL_WITH_THRESHOLD) } : undefined;
}

/** A name that is no known model's is a provider's own for the reported one. Only a transcript may leave out `[1m]`. */
export function hasSwitched(reported: string, replied: string): boolean {
  if (replied.endsWith(LARGE_MARK) && !reported.endsWith(LARGE_MARK)) return true;
  const [before, now] = [plainName(reported), plainName(replied)];
  return before !== undefined && now !== undefined && before !== now;
}

/** Older transcripts leave out the `[1m]` that the user chose, by a full name or by an alias such as `opus[1m]`. */
export function modelInUse(seen: string | undefined, chosen: string | undefined): string | undefined {
  if (seen === undefined || seen.endsWith(LARGE_MARK) || !chosen?.endsWith(LARGE_MARK)) return seen ?? chosen;
  const name = chosen.slice(0, -LARGE_MARK.length);
  if (seen.startsWith(name)) return chosen;
  return seen.includes(`-${name}-`) ? seen + LARGE_MARK : seen;
}
