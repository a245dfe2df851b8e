/** A token is four UTF-8 bytes. */
export function countTokens(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / 4);
}

export function oneLine(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}

/** Shortens to at most `max` UTF-16 units, at a word where one is near, and marks the cut. */
export function clip(text: string, max: number): string {
  if (text.length <= max) return text;
  const space = text.lastIndexOf(" ", max - 1);
  let end = space > max * 0.8 ? space : max - 1;
  const last = text.charCodeAt(end - 1);
  if (last >= 0xd800 && last <= 0xdbff) end--;
  return `${text.slice(0, Math.max(end, 0))}…`;
}

/** `plural(2, "memory", "memories")` is "2 memories". */
export function plural(count: number, one: string, many = `${one}s`): string {
  return `${count} ${count === 1 ? one : many}`;
}

/** 148900 is "149k". */
export function shortCount(count: number): string {
  if (count >= 999_500) return `${Math.round(count / 10_000) / 100}M`;
  return count >= 1000 ? `${Math.round(count / 1000)}k` : String(Math.round(count));
}

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

export function ago(milliseconds: number): string {
  if (milliseconds < MINUTE) return "just now";
  if (milliseconds < HOUR) return `${plural(Math.floor(milliseconds / MINUTE), "minute")} ago`;
  if (milliseconds < 2 * DAY) return `${plural(Math.floor(milliseconds / HOUR), "hour")} ago`;
  return `${Math.floor(milliseconds / DAY)} days ago`;
}

/** A stable 64-bit name for a string. Not cryptographic: `node:crypto` would cost a hook milliseconds. */
export function fingerprint(text: string): string {
  let low = 0x811c9dc5;
  let high = 0x9e3779b9;
  for (let index = 0; index < text.length; index++) {
    const unit = text.charCodeAt(index);
    low = Math.imul(low ^ unit, 0x01000193);
    high = Math.imul(high ^ unit, 0x85ebca6b) ^ (high >>> 15);
  }
  return (high >>> 0).toString(16).padStart(8, "0") + (low >>> 0).toString(16).padStart(8, "0");
}

/** The candidate that `word` most likely misspells, if any is near. */
export function nearest<T extends string>(word: string, candidates: readonly T[]): T | undefined {
  let best: T | undefined;
  let bestDistance = Math.max(3, Math.floor(word.length / 3));
  for (const candidate of candidates) {
    const distance = candidate.endsWith(`.${word}`) ? 1 : editDistance(word.slice(0, 100), candidate);
    if (distance < bestDistance) [best, bestDistance] = [candidate, distance];
  }
  return best;
}

function editDistance(from: string, to: string): number {
  let row = Array.from({ length: to.length + 1 }, (_, index) => index);
  for (let i = 1; i <= from.length; i++) {
    const next = [i];
    for (let j = 1; j <= to.length; j++) {
      const replace = (row[j - 1] ?? 0) + (from[i - 1] === to[j - 1] ? 0 : 1);
      next.push(Math.min(replace, (row[j] ?? 0) + 1, (next[j - 1] ?? 0) + 1));
    }
    row = next;
  }
  return row[to.length] ?? 0;
}

/**
 * A static import would cost every hook a millisecond. Deno has no `require`; the bundler drops that branch, which would
 * otherwise keep the runtime from being trimmed.
 */
function nodeUtil(): typeof import("node:util") {
  return typeof require === "function" ? require("node:util") : process.getBuiltinModule("node:util");
}

export function stripColour(text: string): string {
  return text.includes("\u001b") ? nodeUtil().stripVTControlCharacters(text) : text;
}
