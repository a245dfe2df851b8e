/** Finds the stored rules that a text repeats or contradicts. */
import { createMatcher } from "./cluster.ts";
import { type Memory, type Placement, plainForm, type Scope, type Status, scopeKey } from "./memory.ts";
import { nearestFinder } from "./nearest.ts";
import { relate, termWeights } from "./similarity.ts";
import { readStance, type Stance } from "./stance.ts";
import { memoriesWithHash, termTokens, textHash, wordingHashes } from "./store/hashes.ts";
import { findMemory, getMemory } from "./store/rows.ts";
import type { Store } from "./store/store.ts";

/** Comparing with a whole large store would take longer than an end hook has, so the index picks the nearest. */
const MAX_NEIGHBOURS = 60;
const MIN_NEIGHBOURS = 6;
const MAX_COMPARISONS = 12_000;
const SHORT_QUEUE = 10;

type Rule = Placement & { text: string };
type Neighbour = Pick<Memory, "id" | "text" | "scope" | "language" | "status">;

function isForOtherLanguage(a: Pick<Memory, "language">, b: Pick<Memory, "language">): boolean {
  return a.language !== null && b.language !== null && a.language !== b.language;
}

/** The scopes whose rules an agent would be told together with this one. */
function scopesBeside(store: Store, rule: Placement): string[] {
  const isFromHere = rule.scope !== "project" || store.project.keys.includes(rule.project ?? "");
  return [scopeKey(rule), ...(isFromHere ? store.scopeKeys() : ["universal"])];
}

function neighbours(store: Store, rule: Rule): Neighbour[] {
  const terms = termTokens(rule.text).map((token) => `"${token}"`);
  return store.db.all<Neighbour>(
    `SELECT m.id, m.text, m.scope, m.language, m.status FROM memory_words w CROSS JOIN memories m ON m.id = w.rowid
     WHERE memory_words MATCH ? AND m.status != 'replaced' AND m.shelf IN (SELECT value FROM json_each(?))
     ORDER BY bm25(memory_words) LIMIT ?`,
    `terms: (${terms.join(" OR ")})`,
    JSON.stringify(scopesBeside(store, rule)),
    MAX_NEIGHBOURS,
  );
}

/** The memory that this rule says again, one that is approved before one that waits or was rejected. */
export function findRepeat(
  store: Store,
  rule: Rule,
  accept: (scope: Scope, status: Status) => boolean,
): Memory | undefined {
  const near = neighbours(store, rule).filter(
    (each) => accept(each.scope, each.status) && !isForOtherLanguage(rule, each),
  );
  for (const status of ["approved", "pending", "rejected"]) {
    const match = createMatcher(near.filter((each) => each.status === status))(rule.text);
    if (match?.relation === "repeat") return getMemory(store, match.item.id);
  }
  // An edited memory still answers to its earlier words, unless the edit turned it round.
  const scopes = scopesBeside(store, rule);
  return memoriesWithHash(store, wordingHashes(rule.text))
    .flatMap((id) => findMemory(store, id) ?? [])
    .filter((each) => each.status !== "replaced" && accept(each.scope, each.status) && scopes.includes(scopeKey(each)))
    .find((each) => !isForOtherLanguage(rule, each) && !contradicts(rule.text, each.text));
}

export function contradicts(a: string, b: string): boolean {
  return createMatcher([{ text: b }])(a)?.relation === "contradiction";
}

/** Those of `others` that say the opposite. */
function opposing(store: Store, memory: Memory, others: Neighbour[], stanceOf = readStance): Memory[] {
  const rivals = others
    .filter((other) => other.id !== memory.id && other.status !== "rejected" && !isForOtherLanguage(memory, other))
    .map(({ id, text }) => ({ id, stance: stanceOf(text) }));
  const stance = stanceOf(memory.text);
  const weigh = termWeights(rivals.map((other) => other.stance));
  return rivals
    .filter((other) => relate(stance, other.stance, weigh) === "contradiction")
    .map(({ id }) => getMemory(store, id));
}

/** The approved and pending memories that say the opposite. Worked out when asked, so that it is never stale. */
export function conflictsOf(store: Store, memory: Memory): Memory[] {
  return opposing(store, memory, neighbours(store, memory));
}

/** `conflictsOf` for a whole queue. A long one reads the index once, and compares each rule with fewer neighbours. */
export function conflictsOfEach(store: Store, memories: Memory[]): Memory[][] {
  if (memories.length <= SHORT_QUEUE) return memories.map((memory) => conflictsOf(store, memory));
  const count = Math.max(MIN_NEIGHBOURS, Math.min(MAX_NEIGHBOURS, Math.floor(MAX_COMPARISONS / memories.length)));
  const nearest = nearestFinder(
    store,
    memories.map(({ id }) => id),
  );
  const stances = new Map<string, Stance>();
  const stanceOf = (text: string): Stance =>
    stances.get(text) ?? (stances.set(text, readStance(text)).get(text) as Stance);
  return memories.map((memory) => {
    const others = store.db.all<Neighbour>(
      "SELECT id, text, scope, language, status FROM memories WHERE id IN (SELECT value FROM json_each(?))",
      JSON.stringify(nearest(memory.id, scopesBeside(store, memory), count)),
    );
    return opposing(store, memory, others, stanceOf);
  });
}

/** The stored memory with these very words, in the same place. */
export function findTwin(store: Store, text: string, key: string): Memory | undefined {
  return memoriesWithHash(store, [textHash(text)])
    .flatMap((id) => findMemory(store, id) ?? [])
    .find((memory) => scopeKey(memory) === key && plainForm(memory.text) === plainForm(text));
}
