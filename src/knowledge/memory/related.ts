/** Finds the stored rules that a text repeats or contradicts. */
import { createMatcher } from "./cluster.ts";
import { type Memory, type Placement, plainForm, type Scope, type Status, scopeKey } from "./memory.ts";
import { relate, termWeights } from "./similarity.ts";
import { readStance } from "./stance.ts";
import { memoriesWithHash, textHash, wordingHashes } from "./store/hashes.ts";
import { findMemory, getMemory, termTokens } from "./store/rows.ts";
import type { Store } from "./store/store.ts";

/** Comparing with a whole large store would take longer than an end hook has, so the index picks the nearest. */
const MAX_NEIGHBOURS = 60;

type Rule = Placement & { text: string };
type Neighbour = Pick<Memory, "id" | "text" | "scope" | "status">;

/** The scopes whose rules an agent would be told together with this one. */
function scopesBeside(store: Store, rule: Placement): string[] {
  const isFromHere = rule.scope !== "project" || store.project.keys.includes(rule.project ?? "");
  return [scopeKey(rule), ...(isFromHere ? store.scopeKeys() : ["universal"])];
}

function neighbours(store: Store, rule: Rule): Neighbour[] {
  const terms = termTokens(rule.text).map((token) => `"${token}"`);
  return store.db.all<Neighbour>(
    `SELECT m.id, m.text, m.scope, m.status FROM memory_words w CROSS JOIN memories m ON m.id = w.rowid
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
  const near = neighbours(store, rule).filter(({ scope, status }) => accept(scope, status));
  for (const status of ["approved", "pending", "rejected"]) {
    const match = createMatcher(near.filter((each) => each.status === status))(rule.text);
    if (match?.relation === "repeat") return getMemory(store, match.item.id);
  }
  // An edited memory still answers to its earlier words, unless the edit turned it round.
  const scopes = scopesBeside(store, rule);
  return memoriesWithHash(store, wordingHashes(rule.text))
    .flatMap((id) => findMemory(store, id) ?? [])
    .filter((each) => each.status !== "replaced" && accept(each.scope, each.status) && scopes.includes(scopeKey(each)))
    .find((each) => !contradicts(rule.text, each.text));
}

export function contradicts(a: string, b: string): boolean {
  return createMatcher([{ text: b }])(a)?.relation === "contradiction";
}

/** The approved and pending memories that say the opposite. Worked out when asked, so that it is never stale. */
export function conflictsOf(store: Store, memory: Memory): Memory[] {
  const others = neighbours(store, memory)
    .filter(({ id, status }) => id !== memory.id && status !== "rejected")
    .map(({ id, text }) => ({ id, stance: readStance(text) }));
  const stance = readStance(memory.text);
  const weigh = termWeights(others.map((other) => other.stance));
  return others
    .filter((other) => relate(stance, other.stance, weigh) === "contradiction")
    .map(({ id }) => getMemory(store, id));
}

/** The stored memory with these very words, in the same place. */
export function findTwin(store: Store, text: string, key: string): Memory | undefined {
  return memoriesWithHash(store, [textHash(text)])
    .flatMap((id) => findMemory(store, id) ?? [])
    .find((memory) => scopeKey(memory) === key && plainForm(memory.text) === plainForm(text));
}
