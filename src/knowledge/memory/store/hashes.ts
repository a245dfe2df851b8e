/** Hashes of the wordings and prompts that led to each memory. They outlast a forgotten one, and hold none of its words. */
import { fingerprint } from "../../../lib/text.ts";
import { ruleSignature } from "../cluster.ts";
import { plainForm } from "../memory.ts";
import type { Store } from "./store.ts";

/** Raise it when `ruleSignature` changes its results. A rule's exact words are still recognised after that. */
export const SIGNATURE_VERSION = 1;

/** In place of a memory's id. */
export const FORGOTTEN = 0;

export function textHash(text: string): string {
  return `text:${fingerprint(plainForm(text))}`;
}

export function signatureHash(text: string): string {
  return `signature-${SIGNATURE_VERSION}:${fingerprint(ruleSignature(text))}`;
}

export function wordingHashes(text: string): string[] {
  return [textHash(text), signatureHash(text)];
}

export function addHashes({ db }: Store, hashes: string[], memory: number): void {
  for (const hash of hashes) db.run("INSERT OR IGNORE INTO marks VALUES (?, ?)", hash, memory);
}

/** The ids of the memories that carry any of these hashes; `FORGOTTEN` may be among them. */
export function memoriesWithHash({ db }: Store, hashes: string[]): number[] {
  return db
    .all<{ memory: number }>(
      "SELECT DISTINCT memory FROM marks WHERE mark IN (SELECT value FROM json_each(?))",
      JSON.stringify(hashes),
    )
    .map(({ memory }) => memory);
}
