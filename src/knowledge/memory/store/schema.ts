import type { Database } from "../../../lib/sqlite.ts";
import { derivedUid } from "./uid.ts";

/**
 * Times are ISO 8601 in UTC. An id is never used again. The column `shelf` holds a memory's `scopeKey`, the table
 * `marks` its hashes, and `paths` a JSON array. `migrated` memories may have guards that name them by id alone.
 */
export const MIGRATIONS = [
  `CREATE TABLE memories (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    text TEXT NOT NULL,
    scope TEXT NOT NULL,
    language TEXT,
    project TEXT,
    status TEXT NOT NULL,
    confidence REAL NOT NULL,
    source TEXT NOT NULL,
    times_shown INTEGER NOT NULL,
    times_repeated INTEGER NOT NULL,
    created_at TEXT NOT NULL,
    approved_at TEXT,
    said_at TEXT NOT NULL,
    reworded INTEGER NOT NULL,
    shelf TEXT NOT NULL,
    score REAL NOT NULL
  );
  CREATE INDEX best_first ON memories (status, shelf, score DESC, id DESC, text, approved_at);
  CREATE TABLE shelves (shelf TEXT PRIMARY KEY, total INTEGER NOT NULL, newest INTEGER NOT NULL) WITHOUT ROWID;
  CREATE VIRTUAL TABLE memory_words USING fts5 (text, terms, tokenize = 'porter unicode61 remove_diacritics 2');
  CREATE TABLE evidence (
    memory INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE,
    quote TEXT NOT NULL,
    time TEXT NOT NULL,
    host TEXT,
    session TEXT,
    reported INTEGER NOT NULL
  );
  CREATE INDEX evidence_of ON evidence (memory);
  CREATE TABLE marks (mark TEXT NOT NULL, memory INTEGER NOT NULL, PRIMARY KEY (mark, memory)) WITHOUT ROWID;
  CREATE TABLE mined (transcript TEXT PRIMARY KEY, bookmark TEXT NOT NULL) WITHOUT ROWID;`,
  `ALTER TABLE memories ADD COLUMN uid TEXT;
  ALTER TABLE memories ADD COLUMN pinned INTEGER NOT NULL DEFAULT 0;
  ALTER TABLE memories ADD COLUMN paths TEXT NOT NULL DEFAULT '[]';
  ALTER TABLE memories ADD COLUMN migrated INTEGER NOT NULL DEFAULT 0;
  CREATE UNIQUE INDEX by_uid ON memories (uid);`,
];

export function finishMigration(db: Database, from: number): void {
  if (from === 1) giveUids(db);
}

function giveUids(db: Database): void {
  const given = new Set<string>();
  const rows = db.all<{ id: number; text: string; shelf: string }>(
    "SELECT id, text, shelf FROM memories ORDER BY status != 'approved', created_at, id",
  );
  for (const { id, text, shelf } of rows) {
    const uid = derivedUid(text, shelf, (each) => given.has(each));
    given.add(uid);
    db.run("UPDATE memories SET uid = ?, migrated = 1 WHERE id = ?", uid, id);
  }
}
