/** Finds the rules that share the most terms with each of many others, from one reading of the store's index. */
import type { Store } from "./store/store.ts";

/** A rule's candidates are those that have one of its rarest terms, up to about this many. */
const MAX_CANDIDATES = 4000;

type Finder = (id: number, scopeKeys: string[], wanted: number) => number[];

/** The finder answers for the memories in `ids`, with approved and pending ones of the given scopes. */
export function nearestFinder({ db }: Store, ids: number[]): Finder {
  const asked = db.all<{ id: number; terms: string }>(
    "SELECT rowid AS id, terms FROM memory_words WHERE rowid IN (SELECT value FROM json_each(?))",
    JSON.stringify(ids),
  );
  const termsOf = new Map(asked.map(({ id, terms }) => [id, terms.split(" ")]));
  const rows = db.all<{ id: number; shelf: string; terms: string }>(
    `SELECT m.id, m.shelf, w.c1 AS terms FROM memories m NOT INDEXED JOIN memory_words_content w ON w.id = m.id
     WHERE m.status IN ('approved', 'pending')`,
  );
  const rowsWith = new Map<string, number[]>([...termsOf.values()].flat().map((term) => [term, []]));
  const lengths = new Float32Array(rows.length);
  for (const [index, row] of rows.entries()) {
    const terms = row.terms.split(" ");
    lengths[index] = Math.sqrt(terms.length);
    for (const term of terms) rowsWith.get(term)?.push(index);
  }
  const candidates = new Int32Array(rows.length);
  const scores = new Float32Array(rows.length);

  const members = new Map<number[], Uint8Array>();
  const membersOf = (list: number[]): Uint8Array => {
    const isIn = members.get(list) ?? new Uint8Array(rows.length);
    if (!members.has(list)) for (const index of list) isIn[index] = 1;
    members.set(list, isIn);
    return isIn;
  };

  return (id, scopeKeys, wanted) => {
    const lists = (termsOf.get(id) ?? []).map((term) => rowsWith.get(term) ?? []).sort((a, b) => a.length - b.length);
    let count = 0;
    for (const list of lists) {
      const weight = Math.log(1 + rows.length / list.length);
      // The rule itself is in each of its lists.
      if (count <= 1 || count + list.length <= MAX_CANDIDATES) {
        for (const index of list) {
          if (scores[index] === 0) candidates[count++] = index;
          scores[index] = (scores[index] as number) + weight;
        }
      } else {
        const isIn = membersOf(list);
        for (let at = 0; at < count; at++) {
          const index = candidates[at] as number;
          scores[index] = (scores[index] as number) + weight * (isIn[index] as number);
        }
      }
    }
    const best: { id: number; score: number }[] = [];
    let floor = 0;
    for (const index of candidates.subarray(0, count)) {
      const score = (scores[index] as number) / (lengths[index] as number);
      scores[index] = 0;
      const row = score > floor ? rows[index] : undefined;
      if (!row || row.id === id || !scopeKeys.includes(row.shelf)) continue;
      best.splice(best.findLastIndex((other) => other.score >= score) + 1, 0, { id: row.id, score });
      if (best.length > wanted) best.pop();
      if (best.length === wanted) floor = best.at(-1)?.score ?? 0;
    }
    return best.map((each) => each.id);
  };
}
