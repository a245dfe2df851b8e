/** The one door to SQLite. Importing this file loads nothing: `bun:sqlite` is required at the first open. */

import type { Database as Connection } from "bun:sqlite";
import { closeSync, openSync, readFileSync, renameSync } from "node:fs";
import { dirname } from "node:path";
import { codeOf, messageOf, UserError } from "./errors.ts";
import { makePrivateDir, statOf } from "./files.ts";
import { pause } from "./pause.ts";

const DEFAULT_BUSY_MS = 5000;
const RETRY_PAUSE_MS = 4;

export type SqlValue = string | number | null | Uint8Array;

export interface Database {
  readonly path: string;
  /** How many migrations it has had. Only a read-only one can be behind. */
  readonly version: number;
  all<Row>(sql: string, ...values: SqlValue[]): Row[];
  get<Row>(sql: string, ...values: SqlValue[]): Row | undefined;
  /** Row by row, in flat memory. */
  each<Row>(sql: string, ...values: SqlValue[]): Iterable<Row>;
  /** `id` is the last inserted row's. */
  run(sql: string, ...values: SqlValue[]): { changes: number; id: number };
  /** Takes the write lock first, and undoes everything if `work` throws. One inside another joins it. */
  transaction<T>(work: () => T): T;
  /** The whole database, as a file would hold it. */
  bytes(): Uint8Array;
  close(): void;
}

export interface DatabaseOptions {
  /** SQL scripts, oldest first; only ever add to the end. Left out for a database that another program owns. */
  migrations?: readonly string[];
  /** Runs under the write lock, before the scripts. `from` is 0 for a new database. */
  beforeMigration?: (db: Database, from: number) => void;
  /** Does what SQL cannot, after the scripts and in their transaction. */
  finishMigration?: (db: Database, from: number) => void;
  /** Never creates, migrates or moves the file, which must exist. */
  readOnly?: boolean;
  /** A commit is flushed to disk, for data that cannot be made again. */
  durable?: boolean;
  /** How long to wait for another process's lock. */
  busyMs?: number;
  /** Told where a damaged file went. A new, empty database takes its place. */
  onSetAside?: (movedTo: string) => void;
}

function sqliteCode(error: unknown): string {
  return codeOf(error) ?? codeOf((error as Error | undefined)?.cause) ?? "";
}

export function isBusy(error: unknown): boolean {
  return /^SQLITE_(?:BUSY|LOCKED|PROTOCOL)/.test(sqliteCode(error));
}

export function isDamage(error: unknown): boolean {
  return /^SQLITE_(?:CORRUPT|NOTADB)/.test(sqliteCode(error));
}

/** A full disk, or a place that may only be read. */
export function isUnwritable(error: unknown): boolean {
  return /^(?:SQLITE_(?:FULL|READONLY|CANTOPEN|PERM|IOERR)|E(?:ACCES|PERM|ROFS|NOSPC|DQUOT|FBIG)$)/.test(
    sqliteCode(error),
  );
}

function remedyFor(error: unknown): string | undefined {
  if (isBusy(error)) return "Another process holds it; try again.";
  if (isDamage(error)) return "The file is damaged.";
  if (sqliteCode(error) === "SQLITE_FULL") return "Free some space.";
  return /^SQLITE_(?:READONLY|CANTOPEN|PERM|IOERR)/.test(sqliteCode(error))
    ? "Check its permissions and free space."
    : undefined;
}

/** Gives a fault that the user can fix the file's name and a remedy. */
function explaining<T>(path: string, work: () => T): T {
  try {
    return work();
  } catch (cause) {
    const remedy = cause instanceof UserError ? undefined : remedyFor(cause);
    throw remedy ? new UserError(`${path}: ${messageOf(cause)}. ${remedy}`, { cause }) : cause;
  }
}

/** SQLite's own timeout does not cover the switch to WAL, nor a lock whose wait could deadlock. */
function retrying<T>(busyMs: number, work: () => T): T {
  const started = performance.now();
  for (;;) {
    try {
      return work();
    } catch (error) {
      if (!isBusy(error) || performance.now() - started >= busyMs) throw error;
      pause(RETRY_PAUSE_MS * (1 + Math.random()));
    }
  }
}

function wrap(connection: Connection, path: string, busyMs: number): Database & { version: number } {
  const statements = new Map<string, ReturnType<Connection["prepare"]>>();
  const prepared = (sql: string): ReturnType<Connection["prepare"]> => {
    const statement = statements.get(sql) ?? connection.prepare(sql);
    statements.set(sql, statement);
    return statement;
  };
  return {
    path,
    version: 0,
    all: <Row>(sql: string, ...values: SqlValue[]) => explaining(path, () => prepared(sql).all(...values) as Row[]),
    get: <Row>(sql: string, ...values: SqlValue[]) =>
      explaining(path, () => (prepared(sql).get(...values) ?? undefined) as Row | undefined),
    each: <Row>(sql: string, ...values: SqlValue[]) =>
      explaining(path, () => prepared(sql).iterate(...values) as Iterable<Row>),
    run(sql, ...values) {
      const { changes, lastInsertRowid } = explaining(path, () => prepared(sql).run(...values));
      return { changes, id: Number(lastInsertRowid) };
    },
    transaction(work) {
      if (connection.inTransaction) return work();
      explaining(path, () => retrying(busyMs, () => connection.run("BEGIN IMMEDIATE")));
      try {
        const result = work();
        explaining(path, () => connection.run("COMMIT"));
        return result;
      } catch (error) {
        if (connection.inTransaction) connection.run("ROLLBACK");
        throw error;
      }
    },
    bytes: () => explaining(path, () => connection.serialize()),
    close() {
      for (const statement of statements.values()) statement.finalize();
      statements.clear();
      connection.close();
    },
  };
}

/** SQLite gives the WAL and its index the mode of the main file. */
function createPrivate(path: string): void {
  makePrivateDir(dirname(path));
  closeSync(openSync(path, "a", 0o600));
}

/** A static import would be hoisted to the start of every binary that can reach this file. */
function driver(): typeof Connection {
  return (require("bun:sqlite") as typeof import("bun:sqlite")).Database;
}

function openFile(path: string, readOnly = false): Connection {
  const stats = statOf(path);
  if (stats && !stats.isFile()) throw new UserError(`${path}: not a regular file. Remove it.`);
  if (!stats && !readOnly) createPrivate(path);
  return new (driver())(path, readOnly ? { readonly: true } : { readwrite: true, create: true });
}

/** Even a reader must write the WAL's index. Where it cannot, the main file alone has to do. */
function bytesOf(path: string): Uint8Array {
  try {
    return withDatabase(path, { readOnly: true }, (db) => (db.version > 0 ? db.bytes() : new Uint8Array()));
  } catch (error) {
    if (!isUnwritable(error)) throw error;
    return readFileSync(path);
  }
}

function openInMemory(path: string): Connection {
  const bytes = statOf(path) && bytesOf(path);
  // Two bytes of the header ask for a WAL, which a database in memory cannot have.
  return bytes?.length ? driver().deserialize(bytes.fill(1, 18, 20)) : new (driver())(":memory:");
}

function prepare(connection: Connection, path: string, options: DatabaseOptions): Database {
  const { migrations, readOnly, busyMs = DEFAULT_BUSY_MS } = options;
  const db = wrap(connection, path, busyMs);
  const readVersion = (): number => {
    const version = db.get<{ user_version: number }>("PRAGMA user_version")?.user_version ?? 0;
    if (migrations && version > migrations.length)
      throw new UserError(
        `${path}: written by a newer tidemark (format ${version}; this one reads up to ${migrations.length}). Upgrade tidemark.`,
      );
    return version;
  };
  try {
    if (busyMs > 0) connection.run(`PRAGMA busy_timeout = ${Math.ceil(busyMs)}`);
    db.version = retrying(busyMs, readVersion);
    if (readOnly) return db;
    retrying(busyMs, () => connection.run("PRAGMA journal_mode = WAL"));
    connection.run(`PRAGMA synchronous = ${options.durable ? "FULL; PRAGMA fullfsync = ON" : "NORMAL"}`);
    connection.run("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON");
    if (migrations && db.version < migrations.length) {
      db.transaction(() => {
        // Another process may have migrated while this one waited for the lock.
        const from = readVersion();
        if (from === migrations.length) return;
        options.beforeMigration?.(db, from);
        for (const script of migrations.slice(from)) connection.run(script);
        options.finishMigration?.(db, from);
        connection.run(`PRAGMA user_version = ${migrations.length}`);
      });
      db.version = migrations.length;
    }
    return db;
  } catch (error) {
    db.close();
    throw error;
  }
}

/** Moves the file and its WAL to a new name, unless another process has replaced the one with this inode already. */
function setAside(path: string, inode: number | undefined): string | undefined {
  const movedTo = `${path}.damaged-${new Date().toISOString().replace(/[-:.]/g, "")}-${process.pid}`;
  for (const ending of ["-wal", "-shm", ""]) {
    if (statOf(path)?.ino !== inode) return undefined;
    try {
      renameSync(path + ending, movedTo + ending);
    } catch (error) {
      if (codeOf(error) !== "ENOENT") throw error;
      if (ending === "") return undefined;
    }
  }
  return movedTo;
}

function recovering<T>(path: string, options: DatabaseOptions, work: () => T): T {
  const inode = statOf(path)?.ino;
  try {
    return work();
  } catch (error) {
    if (!isDamage(error) || options.readOnly || !options.migrations) throw error;
    const movedTo = setAside(path, inode);
    if (movedTo) options.onSetAside?.(movedTo);
    return work();
  }
}

/**
 * Opens in WAL mode, creating and migrating as needed, runs `use` and closes. A newer format is refused.
 * A damaged file is set aside, and since damage may show only in a query, `use` may run again.
 */
export function withDatabase<T>(path: string, options: DatabaseOptions, use: (db: Database) => T): T {
  return recovering(path, options, () => using(() => openFile(path, options.readOnly), path, options, use));
}

/** As `withDatabase`, on a copy in memory, which is migrated too. The file need not exist, and stays as it is. */
export function withCopyInMemory<T>(path: string, options: DatabaseOptions, use: (db: Database) => T): T {
  return using(() => openInMemory(path), path, options, use);
}

function using<T>(open: () => Connection, path: string, options: DatabaseOptions, use: (db: Database) => T): T {
  return explaining(path, () => {
    const db = prepare(open(), path, options);
    try {
      return use(db);
    } finally {
      db.close();
    }
  });
}

/** Removes what deleted rows left in free pages and the WAL. False if a reader keeps the WAL for now. */
export function wipeDeleted(db: Database): boolean {
  db.run("VACUUM");
  return db.get<{ busy: number }>("PRAGMA wal_checkpoint(TRUNCATE)")?.busy === 0;
}

/** Any text as an FTS5 query for any or all of its words, so that none of it is read as syntax. Empty without words. */
export function ftsQuery(text: string, join: "AND" | "OR", suffix: "" | "*" = ""): string {
  const words = new Set(text.toLowerCase().match(/[\p{L}\p{N}\p{M}]+/gu));
  return [...words]
    .slice(0, 64)
    .map((word) => `"${word}"${suffix}`)
    .join(` ${join} `);
}
