import { detectCorrections } from "./detect/index.ts";
import { type Memory, plainForm } from "./memory.ts";
import { dropCachedSelection } from "./select.ts";
import { FORGOTTEN, memoriesWithHash, wordingHashes } from "./store/hashes.ts";
import { getMemory } from "./store/rows.ts";
import type { Store } from "./store/store.ts";

export interface Erased {
  id: number;
  /** False if another process was reading, so that old pages stay in the database's files until it closes. */
  erased: boolean;
  /** Memories in other scopes or projects that say the same. */
  twins: number[];
}

/** One line can state two rules, so other memories may quote this one. */
function dropQuotesOf(store: Store, { text, evidence }: Memory): void {
  const own = new Set(evidence.map(({ quote }) => quote));
  const marks = wordingHashes(text);
  const words = plainForm(text);
  const statesIt = (quote: string): boolean =>
    detectCorrections(quote).some((found) => wordingHashes(found.text).some((mark) => marks.includes(mark)));
  for (const { rowid, quote } of store.db.all<{ rowid: number; quote: string }>("SELECT rowid, quote FROM evidence")) {
    if (own.has(quote) || quote.toLowerCase().includes(words) || statesIt(quote))
      store.db.run("DELETE FROM evidence WHERE rowid = ?", rowid);
  }
}

/** Removes a memory from the file's bytes. Hashes of its wordings stay, so that it is never proposed again. */
export function eraseMemory(store: Store, id: number): Erased {
  const { db, workspace } = store;
  const forgotten = store.write(() => {
    const memory = getMemory(store, id);
    db.run("DELETE FROM memories WHERE id = ?", id);
    dropQuotesOf(store, memory);
    db.run("UPDATE OR REPLACE marks SET memory = ? WHERE memory = ?", FORGOTTEN, id);
    db.run("DELETE FROM memory_words WHERE rowid = ?", id);
    // Deleting only adds a note to the full-text index; the words go when it is built again.
    db.run("INSERT INTO memory_words (memory_words) VALUES ('rebuild')");
    return {
      id,
      twins: memoriesWithHash(store, wordingHashes(memory.text)).filter((other) => other !== FORGOTTEN),
    };
  });
  db.run("VACUUM");
  dropCachedSelection(workspace.home);
  return { ...forgotten, erased: db.get<{ busy: number }>("PRAGMA wal_checkpoint(TRUNCATE)")?.busy === 0 };
}
