import { messageOf, UserError } from "../../../lib/errors.ts";
import { type Database, isBusy, isUnwritable, withCopyInMemory, withDatabase } from "../../../lib/sqlite.ts";
import { Home } from "../../../workspace/home.ts";
import { identifyProject, type Project, rememberProject } from "../../../workspace/project-identity.ts";
import type { Workspace } from "../../../workspace/workspace.ts";
import { EVERY_PROJECT, writePendingCounts } from "../pending-count.ts";
import { scopeKeysHere } from "../scopes.ts";
import { copyBeforeMigration, listCopies, renewCopy } from "./copies.ts";
import { finishMigration } from "./migrate.ts";
import { redactAgain } from "./redact-again.ts";
import { MIGRATIONS } from "./schema.ts";
import { hasShown, recordDamage, recordLoss, takeShown } from "./side-files.ts";

/** The open store, as seen from one project. */
export interface Store {
  db: Database;
  workspace: Workspace;
  project: Project;
  /** The `scopeKey`s whose memories hold here. */
  scopeKeys(): string[];
  /** Every change goes through this: one transaction, which also renews the count of proposals that hooks read. */
  write<T>(work: () => T): T;
  /** The same store, as seen from another project. */
  at(workspace: Workspace): Store;
}

export interface StoreOptions {
  /** Given by a hook, which cannot wait long. */
  busyMs?: number;
  /** For a command, which may be one of many that a script runs at once. */
  patient?: boolean;
}

/** Each writer flushes to disk, so a queue of them can take a while. */
const PATIENT_MS = 30_000;
const FORMAT = { migrations: MIGRATIONS, finishMigration };

/**
 * Opens the store for one piece of synchronous work, which may run twice: after a damaged store was set aside, or
 * when the disk takes no writes, where it can still read. In a read-only run, `use` sees its own changes and none is kept.
 */
export function withStore<T>(workspace: Workspace, use: (store: Store) => T, options: StoreOptions = {}): T {
  const path = workspace.home.path("memories");
  if (workspace.home.readOnly) return withCopyOfStore(workspace, path, use);
  try {
    return withStoreOnDisk(workspace, use, options);
  } catch (cause) {
    if (!isUnwritable(cause)) throw cause;
    const write = (): never => {
      if (cause instanceof UserError) throw cause;
      throw new UserError(`${path}: cannot be saved (${messageOf(cause)}). Check permissions and free space.`, {
        cause,
      });
    };
    return withCopyOfStore(workspace, path, (store) => use(viewFrom(store.db, store.workspace, write)));
  }
}

/** The store in the file at `path`, of any format. No change is kept. */
export function withCopyOfStore<T>(workspace: Workspace, path: string, use: (store: Store) => T): T {
  const reading = { ...workspace, home: new Home(workspace.home.dir, true) };
  return withCopyInMemory(path, FORMAT, (db) => use(viewFrom(db, reading, writerFor(db, reading))));
}

/** What the files beside a lost store say of its memories must not pass to the new one's. */
function startAnew(home: Home): void {
  if (listCopies(home).length > 0) recordLoss(home);
  writePendingCounts(home, {});
  takeShown(home);
}

function withStoreOnDisk<T>(workspace: Workspace, use: (store: Store) => T, { busyMs, patient }: StoreOptions): T {
  const { home } = workspace;
  const onSetAside = (movedTo: string): void => recordDamage(home, movedTo);
  const beforeMigration = (db: Database, from: number): void => {
    if (from > 0) copyBeforeMigration(home, db, from);
    else startAnew(home);
  };
  return withDatabase(
    home.path("memories"),
    { ...FORMAT, beforeMigration, onSetAside, busyMs: patient ? PATIENT_MS : busyMs, durable: true },
    (db) => {
      const write = writerFor(db, workspace);
      let hasWritten = false;
      const store = viewFrom(db, workspace, (work) => {
        hasWritten = true;
        return write(work);
      });
      redactAgain(home, db);
      foldShown(store);
      const result = use(store);
      try {
        if (hasWritten) renewCopy(home, db, busyMs !== undefined);
      } catch (error) {
        // The change itself is saved, and the next one makes the copy.
        if (!isBusy(error) && !isUnwritable(error)) throw error;
      }
      return result;
    },
  );
}

function writerFor(db: Database, { home }: Workspace): Store["write"] {
  let writing = false;
  return (work) => {
    if (writing) return work();
    writing = true;
    try {
      return db.transaction(() => {
        const result = work();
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
      scopeKeys ??= scopeKeysHere(workspace, project.keys);
      return scopeKeys;
    },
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
