/** Carries between machines the personal guards that belong to no memory. An edit travels as a removal and an addition. */
import { fingerprint } from "../../lib/text.ts";
import { guardFrom } from "../guards/file.ts";
import type { Guard } from "../guards/guard.ts";
import { removeGuard } from "../guards/store.ts";
import type { Export } from "../memory/export-format.ts";
import { timeAfter } from "../memory/store/changes.ts";
import type { Store } from "../memory/store/store.ts";
import { addTable, essenceOf, readPersonalGuards, unlinkedTable } from "./linked-guards.ts";

interface Known {
  present: number;
  changed_at: string;
  guard?: Guard;
}

const hashOf = (guard: Guard): string => fingerprint(essenceOf(unlinkedTable(guard)));

function save({ db }: Store, hash: string, { present, changed_at }: Known): void {
  db.run("INSERT OR REPLACE INTO own_guards VALUES (?, ?, ?)", hash, present, changed_at);
}

/** Compares guards.toml with how it was when last seen, and notes what came and went. */
function survey(store: Store): Map<string, Known> {
  const { guards, modified } = readPersonalGuards(store);
  const own = new Map(
    guards.filter((guard) => !guard.memory && !guard.memory_uid).map((guard) => [hashOf(guard), guard]),
  );
  const rows = store.db.all<Known & { hash: string }>("SELECT * FROM own_guards");
  const known = new Map<string, Known>(rows.map((row) => [row.hash, row]));
  for (const hash of new Set([...own.keys(), ...known.keys()])) {
    const [seen, guard] = [known.get(hash), own.get(hash)];
    const present = Number(guard !== undefined);
    if (seen?.present === present) seen.guard = guard;
    else if (!guard && modified === undefined) known.delete(hash);
    else {
      const state = { present, guard, changed_at: timeAfter(seen?.changed_at, modified) };
      known.set(hash, state);
      save(store, hash, state);
    }
  }
  return known;
}

export function exportOwnGuards(store: Store): Export["guards"] {
  return [...survey(store)]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([hash, { changed_at, guard }]) => ({ hash, changed_at, table: guard && unlinkedTable(guard) }));
}

/** The later change wins. Returns how many guards came or went. */
export function mergeOwnGuards(store: Store, theirs: Export["guards"]): number {
  const known = survey(store);
  let changes = 0;
  // Removals go first, so that an edited guard keeps its id.
  for (const { table, changed_at, ...entry } of theirs.toSorted((a, b) => Number(!!a.table) - Number(!!b.table))) {
    const hash = table ? hashOf(guardFrom(table, "personal")) : entry.hash;
    const [ours, present] = [known.get(hash), Number(table !== undefined)];
    if (ours && `${ours.changed_at}${ours.present}` >= `${changed_at}${present}`) continue;
    if (table && !ours?.guard) addTable(store, table);
    if (!table && ours?.guard) removeGuard(store.workspace, ours.guard.id, "personal");
    changes += Number(present !== (ours?.present ?? 0));
    save(store, hash, { present, changed_at });
  }
  return changes;
}
