import { statOf } from "../../../lib/files.ts";
import { type Database, IN_MEMORY, isBusy, withDatabase } from "../../../lib/sqlite.ts";
import { identifyProject, type Project, rememberProject } from "../../../workspace/project-identity.ts";
import type { Workspace } from "../../../workspace/workspace.ts";
import { EVERY_PROJECT, writePendingCounts } from "../pending-count.ts";
import { shelvesHere } from "../shelves.ts";
import { finishMigration, MIGRATIONS } from "./schema.ts";
import { hasShown, recordDamage, takeShown } from "./side-files.ts";

/** The open store, as seen from one project. */
export interface Store {
  db: Database;
  workspace: Workspace;
  project: Project;
  /** The `scopeKey`s whose memories hold here. */
  scopeKeys(): string[];
  shelves(): string[];
  /** Every change goes through this: one transaction, which also renews the totals that hooks read. */
  write<T>(work: () => T): T;
  /** The same store, as seen from another project. */
  at(workspace: Workspace): Store;
}

export interface StoreOptions {
  busyMs?: number;
}

class Undo extends Error {}

/**
 * Opens the store for one piece of synchronous work. If it turns out to be damaged it is set aside and `use` runs again.
 * With a read-only home, `use` sees its own changes and none is kept.
 */
export function withStore<T>(workspace: Workspace, use: (store: Store) => T, { busyMs }: StoreOptions = {}): T {
  const { home } = workspace;
  const path = home.readOnly && !statOf(home.path("memories")) ? IN_MEMORY : home.path("memories");
  const onSetAside = (movedTo: string): void => {
    recordDamage(home, movedTo);
    writePendingCounts(home, {});
    takeShown(home);
  };
  return withDatabase(path, { migrations: MIGRATIONS, finishMigration, busyMs, onSetAside }, (db) => {
    const store = viewFrom(db, workspace, writerFor(db, workspace));
    if (home.readOnly) return undoing(db, () => use(store));
    foldShown(store);
    return use(store);
  });
}

function undoing<T>(db: Database, work: () => T): T {
  const results: T[] = [];
  try {
    db.transaction(() => {
      results.push(work());
      throw new Undo();
    });
  } catch (error) {
    if (!(error instanceof Undo)) throw error;
  }
  return results[0] as T;
}

function writerFor(db: Database, { home }: Workspace): Store["write"] {
  let writing = false;
  return (work) => {
    if (writing) return work();
    writing = true;
    try {
      return db.transaction(() => {
        const result = work();
        db.run("DELETE FROM shelves");
        db.run(`INSERT INTO shelves SELECT shelf, total, id FROM
          (SELECT shelf, count(*) AS total, id, max(approved_at) FROM memories WHERE status = 'approved' GROUP BY shelf)`);
        // Written under the lock, so that an older count never lands on a newer one.
        writePendingCounts(home, pendingCounts(db));
        return result;
      });
    } finally {
      writing = false;
    }
  };
}

function pendingCounts(db: Database): Record<string, number> {
  const rows = db.all<{ key: string; total: number }>(
    `SELECT CASE scope WHEN 'project' THEN project ELSE ? END AS key, count(*) AS total
     FROM memories WHERE status = 'pending' GROUP BY key`,
    EVERY_PROJECT,
  );
  return Object.fromEntries(rows.map(({ key, total }) => [key, total]));
}

function viewFrom(db: Database, workspace: Workspace, write: Store["write"]): Store {
  const project = identifyProject(workspace);
  let scopeKeys: string[] | undefined;
  const store: Store = {
    db,
    workspace,
    project,
    write,
    scopeKeys() {
      scopeKeys ??= shelvesHere(workspace, project.keys);
      return scopeKeys;
    },
    shelves: () => store.scopeKeys(),
    at: (other) => viewFrom(db, other, write),
  };
  if (!workspace.home.readOnly) followRemote(store);
  return store;
}

/** Memories from before the project had a remote move under it, where its other clones find them. */
function followRemote({ db, workspace, project, write }: Store): void {
  const { key, keys, folder } = project;
  rememberProject(workspace.home, project);
  if (key === folder || !keys.includes(folder)) return;
  const filed = "status IN ('approved', 'pending', 'rejected', 'replaced') AND shelf = ?";
  if (db.get(`SELECT 1 FROM memories WHERE ${filed}`, `project:${folder}`))
    write(() =>
      db.run(`UPDATE memories SET project = ?, shelf = ? WHERE ${filed}`, key, `project:${key}`, `project:${folder}`),
    );
}

function foldShown({ db, workspace: { home } }: Store): void {
  if (!hasShown(home)) return;
  try {
    db.transaction(() => {
      for (const [id, times] of takeShown(home))
        db.run("UPDATE memories SET times_shown = times_shown + ? WHERE id = ?", times, id);
    });
  } catch (error) {
    // The counts can wait, and a reader need not fail for them.
    if (!isBusy(error)) throw error;
  }
}
