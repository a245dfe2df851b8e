/** Dates as people write them, in a question or after `--since`. Days begin at local midnight. */

import { UserError } from "../../lib/errors.ts";
import { DAY, HOUR, MINUTE } from "../../lib/text.ts";

/** Epoch milliseconds. `end` is the first moment after it. */
export interface Period {
  start: number;
  end: number;
}

/** A date without a year may be in any of this many. */
const YEARS_BACK = 10;
const MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec";
const WEEKDAYS = "sun mon tue wed thu fri sat";
const COUNTS = ["a", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];
const FIRST_MONTHS: Record<string, number> = { spring: 3, summer: 6, autumn: 9, fall: 9, winter: 12 };

const MONTH =
  "(jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)(?![a-z])\\.?";
const DAY_NUMBER = "(\\d\\d?)(?:st|nd|rd|th)?";
const YEAR = "((?:19|20)\\d\\d)";
const THEN_YEAR = `(?:[ ,-]{1,3}(?:of )?${YEAR})`;
/** Without such a word before it, "May" may be a verb and 2048 a size. */
const IN = "(?:in|of|during|since|from|around|by|before|after|until|early|late|mid|last|this)[ -]";

/** Whether a text can hold a date at all. Most queries do not, and are spared the patterns. */
const CUE =
  /\b\d|day\b|\bago\b|(?:last|this) (?:week|month|year)|\b(?:jan|feb|mar(?:ch)?\b|apr|may\b|ju[nl]|aug|sep(?:t|\b)|oct|nov|dec(?:emb|\b))/i;

type Parts = (string | undefined)[];

function midnight(year: number, month: number, day: number): number {
  return new Date(year, month - 1, day).getTime();
}

function monthNumber(name = ""): number {
  return MONTHS.indexOf(name.slice(0, 3)) / 4 + 1;
}

function days(year: number, month: number, day: number, count = 1): Period {
  return { start: midnight(year, month, day), end: midnight(year, month, day + count) };
}

function months(year: number, month: number, count = 1): Period {
  return { start: midnight(year, month, 1), end: midnight(year, month + count, 1) };
}

/** Nothing for a day that no calendar has. */
function calendarDay(year: number, month: number, day: number): Period[] {
  return month >= 1 && month <= 12 && new Date(year, month - 1, day).getDate() === day ? [days(year, month, day)] : [];
}

/** Each spelling with its readings, newest first. Longer spellings come before those that they contain. */
function spellings(now: Date): [pattern: string, read: (parts: Parts) => Period[]][] {
  const [year, month, today] = [now.getFullYear(), now.getMonth() + 1, now.getDate()];
  const inYear = (given: string | undefined, read: (year: number) => Period | Period[]): Period[] =>
    (given ? [Number(given)] : Array.from({ length: YEARS_BACK }, (_, back) => year - back)).flatMap(read);
  const back = (unit: string | undefined, count: number): Period => {
    if (unit === "day") return days(year, month, today - count);
    if (unit === "week") return days(year, month, today - ((now.getDay() + 6) % 7) - 7 * count, 7);
    return unit === "month" ? months(year, month - count) : months(year - count, 1, 12);
  };
  const eitherOrder = ([a, b, y]: Parts): Period[] =>
    [[a, b], ...(Number(a) === Number(b) ? [] : [[b, a]])].flatMap(([m, d]) =>
      calendarDay(Number(y), Number(m), Number(d)),
    );
  return [
    [`${YEAR}[-/.](\\d\\d?)[-/.](\\d\\d?)`, ([y, m, d]) => calendarDay(Number(y), Number(m), Number(d))],
    [`(\\d\\d?)[-/.](\\d\\d?)[-/.]${YEAR}`, eitherOrder],
    [
      `${DAY_NUMBER}(?: of |\\. |[ -])?${MONTH}${THEN_YEAR}?`,
      ([d, m, y]) => inYear(y, (each) => calendarDay(each, monthNumber(m), Number(d))),
    ],
    [
      `${MONTH} ?(?:the )?${DAY_NUMBER}${THEN_YEAR}?`,
      ([m, d, y]) => inYear(y, (each) => calendarDay(each, monthNumber(m), Number(d))),
    ],
    [
      `(first|second|third|last) week(?:end)? (?:of|in) ${MONTH}${THEN_YEAR}?`,
      ([which = "", m, y]) =>
        inYear(y, (each) => days(each, monthNumber(m), { second: 8, third: 15, last: 23 }[which] ?? 1, 8)),
    ],
    [`${MONTH}${THEN_YEAR}`, ([m, y]) => [months(Number(y), monthNumber(m))]],
    [`${YEAR}-(0[1-9]|1[0-2])(?!-)`, ([y, m]) => [months(Number(y), Number(m))]],
    [`${IN}${MONTH}`, ([m]) => inYear(undefined, (each) => months(each, monthNumber(m)))],
    [
      `(spring|summer|autumn|fall|winter)${THEN_YEAR}`,
      ([season = "", y]) =>
        (season === "winter" ? [0, 1] : [0]).map((less) => months(Number(y) - less, FIRST_MONTHS[season] ?? 1, 3)),
    ],
    [`${IN}${YEAR}`, ([y]) => [months(Number(y), 1, 12)]],
    ["(today|yesterday)", ([word]) => [back("day", word === "today" ? 0 : 1)]],
    ["(this|last) (week|month|year)", ([which, unit]) => [back(unit, which === "this" ? 0 : 1)]],
    [
      `(\\d{1,3}|${COUNTS.join("|")}) (day|week|month|year)s? ago`,
      ([count = "", unit]) => [back(unit, /\d/.test(count) ? Number(count) : Math.max(1, COUNTS.indexOf(count)))],
    ],
    [
      "(?:on|last|since) (sun|mon|tue|wed|thu|fri|sat)(?:s|nes|rs|ur)?day",
      ([name = ""]) => [back("day", (now.getDay() - WEEKDAYS.indexOf(name) / 4 + 7) % 7 || 7)],
    ],
  ];
}

export interface NamedDates {
  /** The text without them. */
  rest: string;
  /** Each date as it was written, with all that it may mean. */
  dates: { text: string; periods: Period[] }[];
}

/** A date inside a path or an identifier is left alone. */
export function datesIn(text: string, now = new Date()): NamedDates {
  const named: NamedDates = { rest: text, dates: [] };
  if (!CUE.test(text)) return named;
  for (const [pattern, read] of spellings(now)) {
    const whole = new RegExp(`(^|[\\s(]|mid-)(?:${pattern})(?=$|[\\s,;?!)']|[.:](?:$|\\s))`, "gi");
    named.rest = named.rest.replace(whole, (written: string, _before: string, ...parts: unknown[]) => {
      const periods = read(parts.map((part) => (typeof part === "string" ? part.toLowerCase() : undefined)));
      if (periods.length === 0) return written;
      named.dates.push({ text: written.trim(), periods });
      return " ";
    });
    if (!CUE.test(named.rest)) break;
  }
  return named;
}

/** The value of `since` or `until`: a date, a moment such as `2026-03-02T14:05Z`, or an age such as `7d`. */
export function parsePeriod(name: string, value: string, now = new Date()): Period {
  const typed = value.trim().replace(/\s+/g, " ");
  const [, count, unit = ""] = /^(\d+) ?(m|min|minute|h|hour|d|day|w|week)s?(?: ago)?$/i.exec(typed) ?? [];
  const age = Number(count) * ({ m: MINUTE, h: HOUR, d: DAY, w: 7 * DAY }[unit.toLowerCase().charAt(0)] ?? Number.NaN);
  const isMoment = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d/i.test(typed);
  const moment = isMoment ? Date.parse(typed) : now.getTime() - age;
  if (Number.isFinite(moment)) return { start: moment, end: moment + (isMoment && !/:\d\d:/.test(typed) ? MINUTE : 1) };

  const { rest, dates } = datesIn(`since ${typed}`, now);
  const periods = dates.length === 1 && /^(?:since)?\s*$/.test(rest) ? (dates[0]?.periods ?? []) : [];
  if (periods.length === 2 && /^[\d./-]+$/.test(typed))
    throw new UserError(`${name} is "${value}", where either number may be the month. Write it as YYYY-MM-DD.`);
  const period = periods.find(({ start }) => start <= now.getTime()) ?? periods[0];
  if (period) return period;
  throw new UserError(`${name} is "${value}", which is no date. Use one like 2026-03-02, "2 March", yesterday or 7d.`);
}
