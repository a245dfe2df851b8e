/** Tolerant readers for JSON that another program owns. They stand in for zod on a hook's path, where an import costs. */
import { parseJson } from "./json-parser.ts";

export type Json = Record<string, unknown>;

const QUOTE = 0x22;
const COMMA = 0x2c;
const OPENING_BRACKET = 0x5b;
const BACKSLASH = 0x5c;
const OPENING_BRACE = 0x7b;

export function isObject(value: unknown): value is Json {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function asObject(value: unknown): Json {
  return isObject(value) ? value : {};
}

export function asArray(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

export function asString(value: unknown): string | undefined {
  return typeof value === "string" && value !== "" ? value : undefined;
}

/** A finite number that is not negative. */
export function asCount(value: unknown): number | undefined {
  return typeof value === "number" && Number.isFinite(value) && value >= 0 ? value : undefined;
}

/** Each value costs the parser up to 100 bytes, however short its text. Far above any real payload or record. */
export const MAX_JSON_VALUES = 2_000_000;

/** Counts commas and opening brackets outside strings, which bounds nesting too. */
export function hasTooManyValues(source: string | Uint8Array, max = MAX_JSON_VALUES): boolean {
  if (source.length <= max) return false;
  let [count, inString] = [0, false];
  for (let index = 0; index < source.length && count <= max; index++) {
    const code = typeof source === "string" ? source.charCodeAt(index) : source[index];
    if (code === QUOTE) inString = !inString;
    else if (code === BACKSLASH) index++;
    else if (!inString && (code === COMMA || code === OPENING_BRACKET || code === OPENING_BRACE)) count++;
  }
  return count > max;
}

/** Undefined for anything but one whole JSON object within the limit. Bytes are UTF-8, and may start with a byte order mark. */
export function parseObject(source: string | Uint8Array): Json | undefined {
  try {
    const value = hasTooManyValues(source) ? undefined : parseJson(source);
    return isObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}
