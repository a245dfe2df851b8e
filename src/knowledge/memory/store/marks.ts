/** Hashes of the wordings and sayings that led to each memory. They outlast a forgotten one, and hold none of its words. */
import { fingerprint } from "../../../lib/text.ts";
import { ruleSignature } from "../cluster.ts";
import { plainForm } from "../memory.ts";
import type { Store } from "./store.ts";

/** Raise it when `ruleSignature` changes its results. A rule's exact words are still recognised after that. */
export const SIGNATURE_VERSION = 1;

/** In place of a memory's id. */
export const FORGOTTEN = 0;

export function textMark(text: string): string {
  return `text:${fingerprint(plainForm(text))}`;
}

export function signatureMark(text: string): string {
  return `signature-${SIGNATURE_VERSION}:${fingerprint(ruleSignature(text))}`;
}

export function wordingMarks(text: string): string[] {
  return [textMark(text), signatureMark(text)];
}

export function addMarks({ db }: Store, marks: string[], memory: number): void {
  for (const mark of marks) db.run("INSERT OR IGNORE INTO marks VALUES (?, ?)", mark, memory);
}

/** The ids of the memories that carry any of these marks; `FORGOTTEN` may be among them. */
export function markedBy({ db }: Store, marks: string[]): number[] {
  return db
    .all<{ memory: number }>(
      "SELECT DISTINCT memory FROM marks WHERE mark IN (SELECT value FROM json_each(?))",
      JSON.stringify(marks),
    )
    .map(({ memory }) => memory);
}
