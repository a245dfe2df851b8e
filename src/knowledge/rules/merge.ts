/** Brings another machine's memories into the store. Done both ways, it leaves the two with the same. */
import { hashesStatedBy } from "../memory/forget.ts";
import { type Memory, plainForm, scopeKey } from "../memory/memory.ts";
import { mergeInto, type Version, versionOf } from "../memory/merge.ts";
import { revisionOf, saveChangeTimes } from "../memory/store/changes.ts";
import {
  addHashes,
  FORGOTTEN,
  hashesOf,
  memoriesWithHash,
  textHash,
  uidHash,
  uidsAmong,
} from "../memory/store/hashes.ts";
import { getMemory, insertMemory } from "../memory/store/rows.ts";
import type { Store } from "../memory/store/store.ts";
import { forgetMemories } from "./forget.ts";
import {
  essenceOfAll,
  following,
  guardsOf,
  type KeptGuards,
  keptGuards,
  readPersonalGuards,
  setGuards,
} from "./linked-guards.ts";

export interface Incoming extends Version {
  guards?: KeptGuards;
  /** It only adds: where the store has the rule, that stays as it is. */
  onlyIfNew: boolean;
}

export interface Merged {
  added: Memory[];
  updated: number;
  /** Forgotten here, and so left out. */
  refused: number;
}

const uidsOf = ({ uid, marks }: Pick<Version, "uid" | "marks">): string[] => [uid, ...uidsAmong(marks)];

/** A `derivedUid` also answers to its first part, which is all that 0.1.0 kept of a forgotten rule. */
function isAmong(gone: Set<string>, uids: string[]): boolean {
  return uids.some((uid) => gone.has(uid) || gone.has(uid.split("-")[0] ?? ""));
}

/** Forgets here what was forgotten there, whatever was done to it since. Returns how many went. */
export function forgetAsThey(store: Store, incoming: Incoming[], forgotten: string[]): number {
  const gone = new Set(uidsAmong([...forgotten, ...hashesOf(store, FORGOTTEN)]));
  if (gone.size === 0) return 0;
  for (const uids of incoming.map(uidsOf)) if (isAmong(gone, uids)) for (const uid of uids) gone.add(uid);
  const names = store.db.all<{ id: number; uid: string }>(
    "SELECT id, uid FROM memories UNION SELECT memory, substr(mark, 5) FROM marks WHERE mark GLOB 'uid:*' AND memory > 0",
  );
  const doomed = new Set(names.filter(({ uid }) => isAmong(gone, [uid])).map(({ id }) => id));
  return forgetMemories(store, [...doomed]).length;
}

function idsByUid(store: Store, theirs: Incoming): number[] {
  const uids = uidsOf(theirs);
  const named = uids.flatMap(
    (uid) => store.db.get<{ id: number }>("SELECT id FROM memories WHERE uid = ?", uid)?.id ?? [],
  );
  return [...new Set([...named, ...memoriesWithHash(store, uids.map(uidHash))])].filter((id) => id !== FORGOTTEN);
}

/** The same words in the same place, or one rule that 0.1.0 copied and that was then changed on one side. */
function findUnderOtherUid(store: Store, theirs: Incoming, isFree: (id: number) => boolean): Memory | undefined {
  const hashes = [textHash(theirs.text), ...theirs.marks.filter((hash) => hash.startsWith("text:"))];
  const near = memoriesWithHash(store, hashes).flatMap((id) =>
    id !== FORGOTTEN && isFree(id) ? getMemory(store, id) : [],
  );
  const isTwin = (ours: Memory): boolean =>
    scopeKey(ours) === scopeKey(theirs) && plainForm(ours.text) === plainForm(theirs.text);
  return near.find(isTwin) ?? near.find((ours) => theirs.id > 0 && ours.created_at === theirs.created_at);
}

const rankOf = ({ changed_at, tables }: KeptGuards): string => `${changed_at} ${essenceOfAll(tables)}`;

/** Call it inside `store.write`, after `forgetAsThey`. */
export function mergeMemories(store: Store, incoming: Incoming[], forgotten: string[]): Merged {
  const erased = new Set(hashesOf(store, FORGOTTEN));
  addHashes(store, forgotten, FORGOTTEN);
  const gone = new Set(uidsAmong([...erased, ...forgotten]));
  const merged: Merged = { added: [], updated: 0, refused: 0 };
  // An export may hold the same words twice, such as a replaced rule and its return. Each gets a memory of its own.
  const claimed = new Set(incoming.flatMap((theirs) => (theirs.id > 0 ? idsByUid(store, theirs) : [])));
  let file = readPersonalGuards(store);

  const join = (before: Memory, theirs: Incoming, isNew: boolean): void => {
    const [ours, live] = [keptGuards(store, before, file), guardsOf(store, before, file.guards)];
    const memory = isNew ? before : mergeInto(store, versionOf(store, before), theirs);
    const guards =
      theirs.guards && rankOf(theirs.guards) > rankOf(ours)
        ? following(store, theirs.guards, theirs, memory)
        : following(store, ours, before, memory);
    const hasOtherGuards = essenceOfAll(guards.tables) !== essenceOfAll(ours.tables);
    if (!isNew && (hasOtherGuards || revisionOf(memory) !== revisionOf(before))) merged.updated++;
    if (guards.changed_at === "") return;
    setGuards(store, memory, guards, live);
    file = readPersonalGuards(store);
  };

  for (const each of incoming) {
    const isKept = ({ quote }: { quote: string }): boolean =>
      !hashesStatedBy(quote).some((hash) => erased.has(hash) && !each.marks.includes(hash));
    const theirs = erased.size > 0 ? { ...each, evidence: each.evidence.filter(isKept) } : each;
    const [id] = idsByUid(store, theirs);
    const isGone = isAmong(gone, uidsOf(theirs));
    const isFree = (other: number): boolean => theirs.id === 0 || !claimed.has(other);
    const ours = id ? getMemory(store, id) : findUnderOtherUid(store, theirs, isFree);
    if (ours && theirs.onlyIfNew) continue;
    if (isGone) {
      if (!theirs.onlyIfNew) addHashes(store, [uidHash(theirs.uid), ...theirs.marks], FORGOTTEN);
      merged.refused++;
      continue;
    }
    const memory = ours ?? insertMemory(store, theirs);
    claimed.add(memory.id);
    if (!ours) {
      addHashes(store, theirs.marks, memory.id);
      saveChangeTimes(store, memory.id, theirs.changed);
      merged.added.push(memory);
    }
    join(memory, theirs, !ours);
  }
  return merged;
}
