/** A feature's own part of a session's state. The feature declares it, so the journal need not know any feature. */
import type { Json } from "../lib/json.ts";
import type { Fields, InferFields } from "../lib/shape.ts";

/** A `cycle` lasts from one compaction to the next. */
export type Lifetime = "session" | "cycle";

export interface Slice<F extends Fields> {
  /** It is stored under this name, and its fields under theirs. */
  name: string;
  lasts: Lifetime;
  fields: F;
}

export function slice<F extends Fields>(name: string, lasts: Lifetime, fields: F): Slice<F> {
  return { name, lasts, fields };
}

/** The fields that can be added to: counts and lists. */
export type Additions<F extends Fields, T = InferFields<F>> = {
  [K in keyof T as T[K] extends number | unknown[] ? K : never]?: T[K];
};

/** `set` replaces fields. `add` raises counts and extends lists, which loses nothing when two hooks race. */
export type SliceRecord = { k: "set" | "add"; slice: string; values: Json };

function sum(held: unknown, added: unknown): unknown {
  if (Array.isArray(added)) return [...new Set([...(Array.isArray(held) ? held : []), ...added])];
  return (typeof held === "number" ? held : 0) + Number(added);
}

export function applySliceRecord(slices: Record<string, Json>, { k, slice, values }: SliceRecord): void {
  const held = { ...slices[slice] };
  for (const [field, value] of Object.entries(values)) held[field] = k === "set" ? value : sum(held[field], value);
  slices[slice] = held;
}

/** A field that is missing or of the wrong type reads as empty. */
export function readSlice<F extends Fields>({ fields }: Slice<F>, held: Json | undefined): InferFields<F> {
  const values: Json = {};
  for (const name in fields) values[name] = fields[name]?.is(held?.[name]) ? held?.[name] : fields[name]?.empty();
  return values as InferFields<F>;
}

/** The journals of 0.1.0 kept all of this in counters: each one's slice and field, and whether it stood for a flag. */
const OLD_COUNTERS: Record<string, [slice: string, field: string, isFlag?: true]> = {
  "lock-armed": ["first-turn-lock", "armed", true],
  acknowledged: ["first-turn-lock", "acknowledged", true],
  "lock-refusals": ["first-turn-lock", "refusals"],
  "ack-commands": ["first-turn-lock", "ackCommands"],
  briefed: ["briefing", "given", true],
  "memory-proposals": ["proposed", "rules"],
  "memory-queries": ["allowance", "queries"],
  "memory-starts": ["allowance", "starts"],
  "memory-tokens": ["allowance", "tokens"],
  "memory-subagent-queries": ["subagent-allowance", "queries"],
  "memory-subagent-starts": ["subagent-allowance", "starts"],
  "memory-subagent-tokens": ["subagent-allowance", "tokens"],
};

export function applyOldCount(slices: Record<string, Json>, name: string, by: unknown): void {
  const [slice, field = "", isFlag] = OLD_COUNTERS[name] ?? [];
  if (slice) applySliceRecord(slices, { k: isFlag ? "set" : "add", slice, values: { [field]: isFlag ?? by } });
}
