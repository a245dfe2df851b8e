/** When each part of a memory was last changed, so that two machines can keep the later change of each. */
import { fingerprint } from "../../../lib/text.ts";
import type { Memory } from "../memory.ts";
import type { Store } from "./store.ts";

/** The fields that a user decides, in the groups that change together. */
export const PARTS = {
  text: ["text"],
  place: ["scope", "language", "project"],
  status: ["status", "approved_at"],
  pinned: ["pinned"],
  paths: ["paths"],
} as const;

export type Part = keyof typeof PARTS;
export const PART_NAMES = Object.keys(PARTS) as Part[];

export type Decided = Pick<Memory, (typeof PARTS)[Part][number]>;

/** A part that is as it was first stored has none. */
export type ChangeTimes = Partial<Record<Part, string>>;

export function pickParts(memory: Decided, parts: Part[]): Partial<Decided> {
  return Object.fromEntries(parts.flatMap((part) => PARTS[part].map((field) => [field, memory[field]])));
}

/** Equal for two memories that agree in this part. */
export function partOf(memory: Decided, part: Part): string {
  return JSON.stringify(pickParts(memory, [part]));
}

/** Changes with every decision or edit, and not with counts or quotes. */
export function revisionOf(memory: Decided): string {
  return fingerprint(JSON.stringify(pickParts(memory, PART_NAMES)));
}

/** `now`, or just after `previous` where another machine's clock was ahead. */
export function timeAfter(previous: string | undefined, now = Date.now()): string {
  return new Date(Math.max(now, previous ? Date.parse(previous) + 1 : 0)).toISOString();
}

export function stampChanges(times: ChangeTimes, before: Decided, after: Decided): ChangeTimes {
  const changed = PART_NAMES.filter((part) => partOf(before, part) !== partOf(after, part));
  return { ...times, ...Object.fromEntries(changed.map((part) => [part, timeAfter(times[part])])) };
}

export function changeTimes({ db }: Store, id: number): ChangeTimes {
  return JSON.parse(db.get<{ changed: string }>("SELECT changed FROM memories WHERE id = ?", id)?.changed ?? "{}");
}

export function saveChangeTimes({ db }: Store, id: number, times: ChangeTimes): void {
  db.run("UPDATE memories SET changed = ? WHERE id = ?", JSON.stringify(times, PART_NAMES), id);
}
