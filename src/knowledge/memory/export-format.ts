/** The JSON that `memory import` reads: an export, or an array of rules that somebody wrote. */
import { z } from "zod";
import { messageOf, UserError } from "../../lib/errors.ts";
import { hasTooManyValues, isObject } from "../../lib/json.ts";
import { SCOPES, SOURCES, STATUSES } from "./memory.ts";
import { PART_NAMES } from "./store/changes.ts";

/** What 0.2.0 added is optional, so that 0.1.0 still reads an export. */
export const EXPORT_VERSION = 1;
/** More than an export of the largest size that is read can hold. */
const MAX_VALUES = 5_000_000;

const YEAR_FIRST = /^(\d{4})[-./](\d\d?)[-./](\d\d?)(?!\d)/;
const YEAR_LAST = /^(\d\d?)[-./](\d\d?)[-./](\d{4})/;
const NAMED_MONTH = /^(?=.*\b\d{4}\b).*\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)/i;

function isAmbiguous(date: string): boolean {
  const [, first, second] = (YEAR_LAST.exec(date) ?? []).map(Number);
  return first !== second && Math.max(first ?? 0, second ?? 0) <= 12;
}

function inIsoOrder(date: string): string {
  return date
    .replace(YEAR_LAST, (_, a, b, year) => (Number(a) > 12 ? `${year}-${b}-${a}` : `${year}-${a}-${b}`))
    .replace(YEAR_FIRST, (_, year, month, day) => `${year}-${month.padStart(2, "0")}-${day.padStart(2, "0")}`)
    .replace(/^(\d{4}-\d\d-\d\d)[ t]/, "$1T")
    .replace(/ ?(?:z|UTC)$/, "Z")
    .replace(
      /(:\d\d(?:\.\d+)?) ?([+-]\d\d):?(\d\d)?$/,
      (_, time, hours, minutes = "00") => `${time}${hours}:${minutes}`,
    );
}

const NO_DATE = { error: "expected a date such as 2026-03-02T14:05:00Z" };
const Time = z
  .string(NO_DATE)
  .trim()
  .max(100, NO_DATE)
  .refine((date) => !isAmbiguous(date), {
    error: ({ input }) => `the date "${input}" is ambiguous: is the day first, or the month? Write it as YYYY-MM-DD`,
  })
  .transform(inIsoOrder)
  .pipe(
    z.union(
      [z.iso.datetime({ offset: true, local: true }), z.iso.date(), z.string().regex(NAMED_MONTH, NO_DATE)],
      NO_DATE,
    ),
  )
  .pipe(z.coerce.date<string>(NO_DATE))
  .transform((date) => date.toISOString());

const Name = z.string().max(4096).nullable().default(null);
const Count = z.int().min(0);
const Hash = z.string().max(120);
const GuardTable = z.record(z.string(), z.unknown());
const word = <const T extends readonly string[]>(words: T) => z.string().trim().toLowerCase().pipe(z.enum(words));

export const Entry = z.object({
  id: z.int().min(1).max(1e12).optional(),
  uid: z
    .string()
    .regex(/^[\w-]{1,100}$/)
    .optional(),
  text: z.string(),
  pinned: z.boolean().default(false),
  paths: z.union([z.array(z.string()), z.string().transform((path) => [path])]).default([]),
  scope: word(SCOPES).optional(),
  language: Name,
  project: Name,
  status: word(STATUSES).default("approved"),
  confidence: z.number().min(0).max(1).optional(),
  source: word(SOURCES).default("import"),
  times_shown: Count.optional(),
  times_repeated: Count.optional(),
  created_at: Time.optional(),
  approved_at: Time.nullable().optional(),
  said_at: Time.optional(),
  reworded: z.boolean().optional(),
  evidence: z
    .array(z.object({ quote: z.string(), time: Time, host: Name, session: Name, reported: z.boolean().default(false) }))
    .default([]),
  /** The hashes of `hashes.ts`. */
  marks: z.array(Hash).default([]),
  changed: z.partialRecord(z.enum(PART_NAMES), Time).default({}),
  guards: z.object({ tables: z.array(GuardTable).max(100), changed_at: Time }).optional(),
});
export type Entry = z.infer<typeof Entry>;

const Export = z.object({
  memories: z.array(Entry),
  /** The hashes that forgotten memories left. */
  forgotten: z.array(Hash).default([]),
  /** The personal guards that belong to no memory. One that was removed has no table. */
  guards: z.array(z.object({ hash: Hash, changed_at: Time, table: GuardTable.optional() })).default([]),
});
export type Export = z.infer<typeof Export>;

export function parseExport(name: string, text: string): Export {
  if (hasTooManyValues(text, MAX_VALUES))
    throw new UserError(`${name}: over the limit of ${MAX_VALUES} values. Split the file.`);
  let data: unknown;
  try {
    data = JSON.parse(text);
  } catch (cause) {
    throw new UserError(`${name}: invalid JSON (${messageOf(cause)}). Nothing was imported.`, { cause });
  }
  if (isObject(data) && Number(data.version) > EXPORT_VERSION)
    throw new UserError(`${name}: exported by a newer tidemark (format ${data.version}). Upgrade tidemark.`);
  const { data: file, error } = Export.safeParse(Array.isArray(data) ? { memories: data } : data);
  if (file) return file;
  const [issue] = error.issues;
  throw new UserError(`${name}: ${z.core.toDotPath(issue?.path ?? [])}: ${issue?.message}. Nothing was imported.`);
}
