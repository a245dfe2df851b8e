/** Comparing hundreds of rules takes too long to do at every poll, so a view is made again only when its sources change. */

import { guardProblems } from "../../../knowledge/guards/store.ts";
import type { Store } from "../../../knowledge/memory/store/store.ts";
import { readRepositoryRules } from "../../../knowledge/team/read.ts";
import { guardViews } from "./guards.ts";

/** For the sources that are not watched, such as CLAUDE.md and package.json. */
const MAX_AGE_MS = 15_000;

/** It keeps the latest view of each `name`. `asked` is the input that the view depends on. */
export type ViewCache = <T>(name: string, asked: unknown, store: Store, make: () => T) => T;

function sourcesOf(store: Store): unknown[] {
  const { db, workspace } = store;
  return [
    db.all("SELECT * FROM memories"),
    db.all("SELECT count(*), max(rowid) FROM evidence"),
    guardViews(store),
    guardProblems(workspace),
    readRepositoryRules(workspace.root),
    workspace.config,
  ];
}

export function createViewCache(): ViewCache {
  const kept = new Map<string, { stamp: unknown; time: number; view: unknown }>();
  return <T>(name: string, asked: unknown, store: Store, make: () => T): T => {
    const stamp = Bun.hash(JSON.stringify([asked, sourcesOf(store)]));
    const last = kept.get(name);
    if (last?.stamp === stamp && Math.abs(Date.now() - last.time) < MAX_AGE_MS) return last.view as T;
    const view = make();
    kept.set(name, { stamp, time: Date.now(), view });
    return view;
  };
}
