/** Picks the memories for the start of a session. It reads only the top of an index, so a store's size does not matter. */

import { statOf } from "../../lib/files.ts";
import { type Database, withDatabase } from "../../lib/sqlite.ts";
import { isStillChanging, stampOf } from "../../lib/stamp.ts";
import type { Block, Section } from "../../model/blocks/block.ts";
import { cached } from "../../workspace/cache.ts";
import type { Home } from "../../workspace/home.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { shelvesHere } from "./shelves.ts";
import { MIGRATIONS } from "./store/schema.ts";
import { recordShown } from "./store/side-files.ts";

const BUDGET = 1200;
const RESERVE = 200;
const SECTIONS = [
  { scope: "project", title: "In this project:", budget: 400 },
  { scope: "language", title: "In its languages:", budget: 300 },
  { scope: "universal", title: "Everywhere:", budget: 300 },
];
const HEADING = "Rules that the user approved in earlier sessions. Follow them; the narrower scope wins.";
/** Enough for another process's commit or recovery, and too short to be noticed. */
const BUSY_MS = 20;

interface Shelf {
  shelf: string;
  total: number;
  /** The id of the one that was approved last. */
  newest: number;
}

interface Rule {
  id: number;
  text: string;
}

/** The newest goes first, whatever its score: a rule that was just approved must not be the one left out. */
function topOf(db: Database, { shelf, newest }: Shelf, maxBytes: number): Rule[] {
  const rules = db.all<Rule>("SELECT id, text FROM memories WHERE id = ?", newest);
  const best = "SELECT id, text FROM memories WHERE status = 'approved' AND shelf = ? ORDER BY score DESC, id DESC";
  let bytes = 0;
  for (const rule of db.each<Rule>(best, shelf)) {
    if (rule.id !== newest) rules.push(rule);
    bytes += rule.text.length + 3;
    if (bytes > maxBytes) break;
  }
  const prefix = shelf.startsWith("language:") ? `${shelf.slice("language:".length)}: ` : "";
  return prefix ? rules.map(({ id, text }) => ({ id, text: prefix + text })) : rules;
}

export function memoriesBlock(db: Database, shelves: string[]): Block | undefined {
  const stocked = shelves.flatMap((shelf) => db.get<Shelf>("SELECT * FROM shelves WHERE shelf = ?", shelf) ?? []);
  if (stocked.length === 0) return undefined;
  const seen = new Set<string>();
  const sections = SECTIONS.map(({ scope, title, budget }): Section => {
    const own = stocked.filter(({ shelf }) => shelf.startsWith(scope));
    const loaded = own.flatMap((shelf) =>
      topOf(db, shelf, (budget + RESERVE) * 4).map((rule, rank) => ({ ...rule, rank })),
    );
    const items = loaded.filter(({ text }) => !seen.has(text) && seen.add(text));
    return { title, budget, items, omitted: own.reduce((sum, { total }) => sum + total, 0) - loaded.length };
  });
  return {
    tag: "memories",
    budget: BUDGET,
    reserve: RESERVE,
    shrinks: "first",
    rules: "holds",
    reason: "approved memories hold in this project",
    sections: [{ items: [{ text: HEADING, rank: 0.5 }] }, ...sections],
  };
}

/** The last selection is kept, since opening the database would take a quarter of the start hook's time. */
const SELECTION = { name: "memories", subject: "latest" };

/** It holds memories' words, which `forget` must not leave behind. */
export function dropCachedSelection(home: Home): void {
  home.dropCached(SELECTION.name);
}

/** Never writes to the database. Undefined with nothing to say, and "outdated" when it must be migrated first. */
export function readMemoriesBlock(workspace: Workspace): Block | "outdated" | undefined {
  const { home } = workspace;
  const path = home.path("memories");
  const stats = statOf(path);
  if (!stats) return undefined;
  const shelves = shelvesHere(workspace);
  const log = statOf(`${path}-wal`);
  // A reader leaves an empty log behind, which changes nothing.
  const files = log?.size ? [stats, log] : [stats];
  const stamp = [...files.map(stampOf), ...shelves].join();
  const block = cached(home, { ...SELECTION, stamp, unsettled: files.some(isStillChanging) }, () =>
    withDatabase(path, { migrations: MIGRATIONS, readOnly: true, busyMs: BUSY_MS }, (db) => {
      if (db.version < MIGRATIONS.length) return db.version === 0 ? undefined : "outdated";
      return memoriesBlock(db, shelves);
    }),
  );
  return typeof block === "object" ? { ...block, delivered: (ids) => recordShown(home, ids) } : block;
}
