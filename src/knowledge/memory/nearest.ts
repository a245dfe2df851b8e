/** Finds the rules that share the most terms with each of many others, from one reading of the store's index. */
import type { Store } from "./store/store.ts";

/** For one rule. Its rarest terms are followed first, so what is left out says the least. */
const MAX_VISITS = 30_000;

type Finder = (id: number, scopeKeys: string[], count: number) => number[];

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
  const scores = new Float32Array(rows.length);

  return (id, scopeKeys, count) => {
    const lists = (termsOf.get(id) ?? []).map((term) => rowsWith.get(term) ?? []).sort((a, b) => a.length - b.length);
    const touched: number[] = [];
    let visits = 0;
    for (const list of lists) {
      if (visits > 0 && visits + list.length > MAX_VISITS) break;
      // The rule itself is in each of its lists.
      visits += list.length - 1;
      const weight = Math.log(1 + rows.length / list.length);
      for (const index of list) {
        if (scores[index] === 0) touched.push(index);
        scores[index] = (scores[index] as number) + weight;
      }
    }
    const best: { id: number; score: number }[] = [];
    let floor = 0;
    for (const index of touched) {
      const score = (scores[index] as number) / (lengths[index] as number);
      scores[index] = 0;
      const row = score > floor ? rows[index] : undefined;
      if (!row || row.id === id || !scopeKeys.includes(row.shelf)) continue;
      best.splice(best.findLastIndex((other) => other.score >= score) + 1, 0, { id: row.id, score });
      if (best.length > count) best.pop();
      if (best.length === count) floor = best.at(-1)?.score ?? 0;
    }
    return best.map((each) => each.id);
  };
}
