/** Joins what two machines know of one memory. The result is the same whichever of them does it, and however often. */
import { type Memory, SOURCES, type Status } from "./memory.ts";
import {
  type ChangeTimes,
  changeTimes,
  PART_NAMES,
  type Part,
  partOf,
  pickParts,
  saveChangeTimes,
} from "./store/changes.ts";
import { addHashes, hashesOf, textHash, uidHash } from "./store/hashes.ts";
import { addEvidence, cleanQuote, updateMemory } from "./store/rows.ts";
import type { Store } from "./store/store.ts";

export interface Version extends Memory {
  marks: string[];
  changed: ChangeTimes;
}

/** The order in which a memory usually passes through them. */
const PROGRESS: Status[] = ["pending", "approved", "rejected", "replaced"];

export function versionOf(store: Store, memory: Memory): Version {
  return { ...memory, marks: hashesOf(store, memory.id), changed: changeTimes(store, memory.id) };
}

/** The later change wins. 0.1.0 noted no times, so there the one that has gone further does. */
function rank(part: Part, own: Version, other: Version): string {
  const further =
    part === "status"
      ? PROGRESS.indexOf(own.status)
      : Number(part === "text" && own.marks.includes(textHash(other.text)));
  return `${own.changed[part] ?? ""} ${further} ${partOf(own, part).length.toString().padStart(6)} ${partOf(own, part)}`;
}

const earlier = (a: string, b: string): string => (a < b ? a : b);
const later = (a: string, b: string): string => (a < b ? b : a);

export function mergeInto(store: Store, ours: Version, theirs: Version): Memory {
  const won = PART_NAMES.filter((part) => rank(part, theirs, ours) > rank(part, ours, theirs));
  const created_at = earlier(ours.created_at, theirs.created_at);
  const joined: Memory = {
    ...ours,
    ...pickParts(theirs, won),
    uid: earlier(ours.uid, theirs.uid),
    source: SOURCES.find((source) => source === ours.source || source === theirs.source) ?? ours.source,
    confidence: Math.max(ours.confidence, theirs.confidence),
    times_shown: Math.max(ours.times_shown, theirs.times_shown),
    times_repeated: Math.max(ours.times_repeated, theirs.times_repeated),
    created_at,
    said_at: later(ours.said_at, theirs.said_at),
    reworded: ours.reworded || theirs.reworded,
  };
  const times = { ...ours.changed };
  for (const part of won) times[part] = theirs.changed[part];
  // Once the hashes are joined, they no longer show which text is the edited one.
  if (ours.text !== theirs.text) times.text ??= created_at;
  const memory = JSON.stringify(joined) === JSON.stringify(ours) ? ours : updateMemory(store, ours.id, joined);
  saveChangeTimes(store, ours.id, times);
  addHashes(store, [...theirs.marks, ...(ours.uid === theirs.uid ? [] : [ours.uid, theirs.uid].map(uidHash))], ours.id);
  for (const each of theirs.evidence) {
    const isKnown = ours.evidence.some(({ quote, time }) => time === each.time && quote === cleanQuote(each.quote));
    if (!isKnown) addEvidence(store, ours.id, each);
  }
  return memory;
}
