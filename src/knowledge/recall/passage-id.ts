/**
 * A passage's id holds all that ranking needs of it, so that a word's matches are scored without reading a row.
 * From the top: its transcript's id, its number in that transcript (22 bits), its kind (3) and its length (7).
 */

export const KINDS = ["prompt", "answer", "command", "edit", "read"] as const;
export type PassageKind = (typeof KINDS)[number];

const LENGTH_STEP = 16;
const PER_KIND = 2 ** 7;
const PER_PASSAGE = 2 ** 10;
const PER_TRANSCRIPT = 2 ** 32;

/** The lowest id that passage `number` of a transcript can have. */
export function firstId(transcript: number, number = 0): number {
  return transcript * PER_TRANSCRIPT + number * PER_PASSAGE;
}

/** For `BETWEEN`. */
export function idRange(transcript: number): [first: number, last: number] {
  return [firstId(transcript), firstId(transcript + 1) - 1];
}

export function passageId(transcript: number, number: number, kind: PassageKind, length: number): number {
  const steps = Math.min(Math.round(length / LENGTH_STEP), PER_KIND - 1);
  return firstId(transcript, number) + KINDS.indexOf(kind) * PER_KIND + steps;
}

export function transcriptOf(id: number): number {
  return Math.floor(id / PER_TRANSCRIPT);
}

export function numberOf(id: number): number {
  return (id >>> 0) >>> 10;
}

export function kindOf(id: number): PassageKind {
  return KINDS[(id & (PER_PASSAGE - 1)) >> 7] ?? "read";
}

export function lengthOf(id: number): number {
  return (id & (PER_KIND - 1)) * LENGTH_STEP;
}
