/** Hashes of the wordings and prompts that led to each memory. They outlast a forgotten one, and hold none of its words. */
import type { Database } from "../../../lib/sqlite.ts";
import { fingerprint } from "../../../lib/text.ts";
import { ruleSignature } from "../cluster.ts";
import { plainForm } from "../memory.ts";
import { indexKeys } from "../similarity.ts";
import { readStance } from "../stance.ts";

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

/** A memory has one of these for each uid that it has gone by, and leaves one for its own when it is forgotten. */
export function uidHash(uid: string): string {
  return `uid:${uid}`;
}

export function uidsAmong(hashes: string[]): string[] {
  return hashes.filter((hash) => hash.startsWith("uid:")).map((hash) => hash.slice("uid:".length));
}

/** Before there were uids, a forgotten rule left only the hash of its words: the first part of a `derivedUid`. */
export function forgottenUidsOf(hashes: string[]): string[] {
  return hashes.filter((hash) => hash.startsWith("text:")).map((hash) => uidHash(hash.slice("text:".length)));
}

/** Words under which the full-text index finds every rule that may repeat or contradict this one. */
export function termTokens(text: string): string[] {
  return indexKeys(readStance(text)).map((key) => `${fingerprint(key).slice(0, 8)}0`);
}

export function hashesOf({ db }: { db: Database }, memory: number): string[] {
  return db.all<{ mark: string }>("SELECT mark FROM marks WHERE memory = ? ORDER BY 1", memory).map(({ mark }) => mark);
}

export function addHashes({ db }: { db: Database }, hashes: string[], memory: number): void {
  for (const hash of hashes) db.run("INSERT OR IGNORE INTO marks VALUES (?, ?)", hash, memory);
}

/** The ids of the memories that carry any of these hashes; `FORGOTTEN` may be among them. */
export function memoriesWithHash({ db }: { db: Database }, hashes: string[]): number[] {
  return db
    .all<{ memory: number }>(
      "SELECT DISTINCT memory FROM marks WHERE mark IN (SELECT value FROM json_each(?))",
      JSON.stringify(hashes),
    )
    .map(({ memory }) => memory);
}
