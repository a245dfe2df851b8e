/** Forgetting a rule: in the store, its copies, its guards and every record of ours. */
import { wipeDeleted } from "../../lib/sqlite.ts";
import { doom, eraseMemories, wordingsOf } from "../memory/forget.ts";
import type { Memory } from "../memory/memory.ts";
import { FORGOTTEN, memoriesWithHash, wordingHashes } from "../memory/store/hashes.ts";
import { getMemory } from "../memory/store/rows.ts";
import type { Store } from "../memory/store/store.ts";
import { eraseWords } from "../recall/privacy.ts";
import { removeGuardsOf } from "./linked-guards.ts";
import { eraserFor, eraseTraces } from "./traces.ts";

export interface Forgotten {
  id: number;
  removed_guards: string[];
  /** False if another process was reading, so that old pages stay in a database's files until it closes. */
  erased: boolean;
  /** Memories in other scopes or projects that say the same, and stay. */
  twins: number[];
  /** Files that could not be changed, and may still hold its words. */
  unchanged_files: string[];
}

/** The other memories that say the same, in any scope, project or status. */
export function twinsOf(store: Store, { id, text }: Memory): number[] {
  const hashes = wordingHashes(text);
  // A memory keeps the hashes of what it said before an edit.
  const stillSaysIt = (other: number): boolean =>
    wordingHashes(getMemory(store, other).text).some((hash) => hashes.includes(hash));
  return memoriesWithHash(store, hashes).filter((other) => other !== FORGOTTEN && other !== id && stillSaysIt(other));
}

/** All or none. The rows go last, so that a run that is cut short can be repeated. */
export function forgetMemories(store: Store, ids: number[], { twins = false } = {}): Forgotten[] {
  if (ids.length === 0) return [];
  const forgotten = store.write(() => {
    const chosen = new Set([...ids, ...(twins ? ids.flatMap((id) => twinsOf(store, getMemory(store, id))) : [])]);
    const doomed = [...chosen].map((id) => doom(store, getMemory(store, id)));
    const phrases = doomed.flatMap(wordingsOf);
    const results = doomed.map((memory) => ({
      id: memory.id,
      twins: twinsOf(store, memory).filter((other) => !chosen.has(other)),
      removed_guards: removeGuardsOf(store, memory),
    }));
    const unchanged_files = eraseTraces(store.workspace, phrases);
    const erased = store.workspace.home.readOnly || eraseWords(store.workspace, eraserFor(phrases).erase);
    eraseMemories(store, doomed);
    return results.map((result) => ({ ...result, erased, unchanged_files }));
  });
  const isWiped = wipeDeleted(store.db);
  return forgotten.map((each) => ({ ...each, erased: each.erased && isWiped }));
}

export function forgetMemory(store: Store, id: number, options?: { twins?: boolean }): Forgotten {
  return forgetMemories(store, [id], options)[0] as Forgotten;
}
