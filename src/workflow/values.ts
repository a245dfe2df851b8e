/** Readers for values as people write them. None goes deeper than a fixed level: aliases can make a document endless. */

import { excerpt } from "../lib/excerpt.ts";
import { isObject, type Json } from "../lib/json.ts";
import { LEVELS, type Level } from "../model/criticality.ts";

export const MAX_ITEMS = 50;
const MAX_KEYS = 500;

export function isMapping(value: unknown): value is Json {
  return isObject(value) && !(value instanceof Date);
}

/** `Next-Step`, `nextStep` and `next step` are `next_step`. */
export function fields(value: unknown): Json {
  const entries = isMapping(value) ? Object.entries(value).slice(0, MAX_KEYS) : [];
  const plain = (key: string): string => key.replace(/(?<=[a-z])(?=[A-Z])|[ -]/g, "_").toLowerCase();
  return Object.fromEntries(entries.map(([key, each]) => [plain(key.slice(0, 100).trim()), each]));
}

/** Redacted, on one line. A list or a mapping is spelt out, two levels deep. */
export function textOf(value: unknown, max = 300, depth = 2): string | null {
  if (value === null || value === undefined) return null;
  if (value instanceof Date) return Number.isNaN(value.getTime()) ? null : value.toISOString().replace(".000Z", "Z");
  if (typeof value !== "object") return excerpt(String(value), max) || null;
  const parts: string[] = [];
  let length = 0;
  for (const [key, each] of depth > 0 ? entriesOf(value).slice(0, MAX_ITEMS) : []) {
    const text = textOf(each, max, depth - 1);
    if (text !== null) parts.push(key === undefined ? text : `${key}: ${text}`);
    length += text?.length ?? 0;
    if (length > max) break;
  }
  return excerpt(parts.join(", "), max) || null;
}

/** A mapping's entries, a list's items without keys, or a lone value as a list of one. */
export function entriesOf(value: unknown): [key: string | undefined, value: unknown][] {
  if (isMapping(value)) return Object.entries(value);
  const items: unknown[] = Array.isArray(value) ? value : [value];
  return items.flatMap((item): [undefined, unknown][] =>
    item === null || item === undefined ? [] : [[undefined, item]],
  );
}

export function countOf(value: unknown): number | null {
  const number = typeof value === "string" ? Number.parseFloat(value) : value;
  return typeof number === "number" && Number.isFinite(number) ? number : null;
}

/** "C3", "c3 (significant)", 3, or a mapping that holds one. */
export function levelOf(value: unknown): Level | null {
  const { level, workflow_level } = fields(value);
  const digit = /^(?:c[ -]?)?([1-4])\b/i.exec(textOf(level ?? workflow_level ?? value, 40, 0) ?? "")?.[1];
  return LEVELS[Number(digit) - 1] ?? null;
}

const ISO_TIME =
  /^(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:[T _]+(\d\d?):(\d\d)(?::(\d\d)(?:[.,]\d+)?)? ?([AP]M)?)? ?(Z|UTC|GMT|[+-]\d\d?(?::?\d\d)?)?$/i;

/**
 * The latest moment that a stamp can mean, in epoch milliseconds: a date alone lasts all day, and a time without a zone
 * may be local or UTC. Undefined for what is no time, or is ambiguous, as 01/02/2026 is.
 */
export function latestTimeOf(stamp: string): number | undefined {
  if (/^\d{10}(?:\d{3})?$/.test(stamp)) return Number(stamp.padEnd(13, "0"));
  const [, year, month = "", day = "", hour, minute = "59", second = "59", half, zone] = ISO_TIME.exec(stamp) ?? [];
  if (year === undefined) {
    const hasMonthName = /\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec).{1,20}\d{4}/i.test(stamp);
    return (hasMonthName && Date.parse(stamp.includes(":") ? stamp : `${stamp} 23:59:59`)) || undefined;
  }
  const hours = half ? (Number(hour) % 12) + (half.toUpperCase() === "PM" ? 12 : 0) : (hour ?? 23);
  const two = (digits: string | number): string => String(digits).padStart(2, "0");
  const plain = `${year}-${two(month)}-${two(day)}T${two(hours)}:${minute}:${second}`;
  const [, sign, offsetHours = "", offsetMinutes = "00"] = /^([+-])(\d\d?):?(\d\d)?$/.exec(zone ?? "") ?? [];
  const zoned = Date.parse(plain + (sign ? `${sign}${two(offsetHours)}:${offsetMinutes}` : "Z"));
  return (zone ? zoned : Math.max(zoned, Date.parse(plain))) || undefined;
}
