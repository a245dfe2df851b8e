/** Takes memories out of the store and its copies. Hashes of their wordings stay, so that they are not proposed again. */
import type { Database } from "../../lib/sqlite.ts";
import { detectCorrections } from "./detect/index.ts";
import { type Memory, plainForm, scopeKey } from "./memory.ts";
import { changeCopies } from "./store/copies.ts";
import { addHashes, FORGOTTEN, hashesOf, uidHash, uidsAmong, wordingHashes } from "./store/hashes.ts";
import type { Store } from "./store/store.ts";

/** All that is known of a memory that is about to go. */
export interface Doomed extends Memory {
  /** Its text, and what it said before any edit. */
  texts: string[];
  hashes: string[];
}

export function doom(store: Store, memory: Memory): Doomed {
  const earlier = store.db.all<{ text: string }>("SELECT text FROM earlier_texts WHERE memory = ?", memory.id);
  const texts = [memory.text, ...earlier.map(({ text }) => text)];
  return { ...memory, texts, hashes: [uidHash(memory.uid), ...hashesOf(store, memory.id)] };
}

/** The hashes of the rules that a quote states. */
export function hashesStatedBy(quote: string): string[] {
  return detectCorrections(quote).flatMap(({ text }) => wordingHashes(text));
}

/** The ways in which it was put. A quote may also hold a request, so where one sentence states the rule, that is taken. */
export function wordingsOf({ texts, evidence, hashes }: Doomed): string[] {
  const statesIt = (sentence: string): boolean => hashesStatedBy(sentence).some((hash) => hashes.includes(hash));
  const quoted = evidence.flatMap(({ quote }) => {
    const sentences = quote.split(/(?<=[.!?]) /).filter(statesIt);
    return sentences.length > 0 ? sentences : quote;
  });
  return [...texts, ...quoted];
}

/** One line can state two rules, so other memories may quote these. */
function dropQuotes(db: Database, doomed: Doomed[]): void {
  const own = new Set(doomed.flatMap(({ evidence }) => evidence.map(({ quote }) => quote)));
  const words = doomed.flatMap(({ texts }) => texts.map(plainForm));
  const hashes = new Set(doomed.flatMap(({ texts }) => texts.flatMap(wordingHashes)));
  for (const { quote } of db.all<{ quote: string }>("SELECT DISTINCT quote FROM evidence")) {
    const lower = quote.toLowerCase();
    if (words.some((each) => lower.includes(each)) || hashesStatedBy(quote).some((hash) => hashes.has(hash)))
      own.add(quote);
  }
  db.run("DELETE FROM evidence WHERE quote IN (SELECT value FROM json_each(?))", JSON.stringify([...own]));
}

/** Works on a store of any format. */
function deleteRows(db: Database, ids: number[], doomed: Doomed[]): void {
  for (const id of ids) {
    db.run("DELETE FROM memories WHERE id = ?", id);
    db.run("UPDATE OR REPLACE marks SET memory = ? WHERE memory = ?", FORGOTTEN, id);
    db.run("DELETE FROM memory_words WHERE rowid = ?", id);
  }
  for (const { hashes } of doomed) addHashes({ db }, hashes, FORGOTTEN);
  dropQuotes(db, doomed);
  // Deleting only adds a note to the full-text index; the words go when it is built again.
  if (ids.length > 0) db.run("INSERT INTO memory_words (memory_words) VALUES ('rebuild')");
}

/** In a copy, a memory may have had other words, or no uid yet. */
function idsInCopy(db: Database, memory: Doomed): number[] {
  const among = "IN (SELECT value FROM json_each(?))";
  const worded = db.all<{ id: number }>(
    `SELECT id FROM memories WHERE (id = ? OR shelf = ?) AND id IN (SELECT memory FROM marks WHERE mark ${among})
     AND (id = ?1 OR text ${among})`,
    memory.id,
    scopeKey(memory),
    JSON.stringify(memory.hashes),
    JSON.stringify(memory.texts),
  );
  const uids = JSON.stringify(uidsAmong(memory.hashes));
  const named = db.version > 1 ? db.all<{ id: number }>(`SELECT id FROM memories WHERE uid ${among}`, uids) : [];
  return [...worded, ...named].map(({ id }) => id);
}

/** Call it inside `store.write`, and `wipeDeleted` after that. */
export function eraseMemories({ db, workspace: { home } }: Store, doomed: Doomed[]): void {
  changeCopies(home, (copy) => {
    const ids = doomed.flatMap((memory) => idsInCopy(copy, memory));
    deleteRows(copy, ids, doomed);
    return true;
  });
  const ids = doomed.map(({ id }) => id);
  deleteRows(db, ids, doomed);
}
