/** Automatic copies of the store. They are written and removed only under its write lock. */
import { renameSync } from "node:fs";
import { listDir, statOf } from "../../../lib/files.ts";
import { type Database, isDamage, wipeDeleted, withDatabase } from "../../../lib/sqlite.ts";
import type { Home } from "../../../workspace/home.ts";

const DAYS_KEPT = 5;
/** Up to this size, the day's copy follows every change. */
const SMALL_BYTES = 4 * 1024 * 1024;
const NAME = /^(\d{4}-\d\d-\d\d)T\d{9}Z-(?:format-\d+|store-([0-9a-f]+))\.db$/;

export interface Copy {
  path: string;
  day: string;
  /** The identity of the store that it is of. The copy from before a migration has none. */
  of?: string;
}

/** Newest first. */
export function listCopies(home: Home): Copy[] {
  const copies = listDir(home.path("memoryCopies")).flatMap(({ name }) => {
    const [, day, of] = NAME.exec(name) ?? [];
    return day ? { path: home.path("memoryCopies", name), day, of } : [];
  });
  return copies.sort((a, b) => (a.path < b.path ? 1 : -1));
}

export function identityOf(db: Database): string {
  return db.get<{ name: string }>("SELECT identity AS name FROM about")?.name ?? "";
}

/** The newest copy of each store that came before this one, and was lost. Nothing removes those until they are restored. */
export function copiesOfLostStores(home: Home, identity: string | undefined): Copy[] {
  const lost = listCopies(home).filter(({ of }) => of !== undefined && of !== identity);
  return lost.filter((copy) => copy === lost.find(({ of }) => of === copy.of));
}

/** After a restore, the lost store's copies count as this one's. */
export function adoptCopies(home: Home, db: Database, lost: string): void {
  for (const { path } of listCopies(home).filter(({ of }) => of === lost))
    renameSync(path, path.replace(/[0-9a-f]+\.db$/, `${identityOf(db)}.db`));
}

function removeCopy(home: Home, path: string): void {
  for (const ending of ["", "-wal", "-shm"]) home.remove(path + ending);
}

/** What a killed process left half written. */
function removeUnfinishedCopies(home: Home): void {
  for (const { name } of listDir(home.path("memoryCopies")))
    if (name.endsWith(".tmp")) home.remove(home.path("memoryCopies", name));
}

/** Leaves no old byte in a copy for which `change` returns true. A damaged copy cannot be changed, and is removed. */
export function changeCopies(home: Home, change: (copy: Database) => boolean): void {
  removeUnfinishedCopies(home);
  for (const { path } of home.readOnly ? [] : listCopies(home)) {
    try {
      withDatabase(path, { durable: true }, (copy) => {
        if (copy.version > 0 && copy.transaction(() => change(copy))) wipeDeleted(copy);
      });
    } catch (error) {
      if (!isDamage(error)) throw error;
      removeCopy(home, path);
    }
  }
}

function writeCopy(home: Home, db: Database, label: string): string {
  const path = home.path("memoryCopies", `${new Date().toISOString().replace(/[:.]/g, "")}-${label}.db`);
  removeUnfinishedCopies(home);
  home.write(path, db.bytes(), { durable: true });
  return path;
}

export function copyBeforeMigration(home: Home, db: Database, format: number): void {
  writeCopy(home, db, `format-${format}`);
}

/** Keeps one copy for each of the last few days with a change. A large store is copied once a day, and by no hook. */
export function renewCopy(home: Home, db: Database, isHurried: boolean): void {
  const identity = identityOf(db);
  const today = new Date().toISOString().slice(0, 10);
  const own = (): Copy[] => listCopies(home).filter(({ of }) => of === identity);
  const isLarge = (statOf(db.path)?.size ?? 0) > SMALL_BYTES;
  if (isLarge && (isHurried || own().some(({ day }) => day === today))) return;
  db.transaction(() => {
    const written = writeCopy(home, db, `store-${identity}`);
    const others = own().filter(({ path }) => path !== written);
    const kept = others.filter(({ day }) => day < today).slice(0, DAYS_KEPT - 1);
    for (const copy of others) if (!kept.includes(copy)) removeCopy(home, copy.path);
  });
}
