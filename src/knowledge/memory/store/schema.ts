/**
 * Times are ISO 8601 in UTC, and an id is never used again.
 *
 * - `memories`: `shelf` holds the `scopeKey`, `paths` a JSON array, and `changed` the times of `changes.ts`.
 *   A `migrated` one may have guards that name it by id alone.
 * - `marks`: the hashes of `hashes.ts`.
 * - `earlier_texts`: what a memory said before it was edited, so that forgetting can look for those words too.
 * - `memory_guards`: its guards, also while they are off. `own_guards`: hashes of the guards that have no memory.
 * - `mentions`: hashes of faint rules, which are proposed once a second session says them.
 * - `about`: `identity` tells this store's copies from a lost store's, and `redaction` is the version that it has had.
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
  ALTER TABLE memories ADD COLUMN changed TEXT NOT NULL DEFAULT '{}';
  DROP TABLE shelves;
  CREATE UNIQUE INDEX by_uid ON memories (uid);
  CREATE INDEX marks_of ON marks (memory);
  CREATE TABLE earlier_texts (
    memory INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE,
    text TEXT NOT NULL,
    PRIMARY KEY (memory, text)
  ) WITHOUT ROWID;
  CREATE TABLE memory_guards (
    memory INTEGER PRIMARY KEY REFERENCES memories ON DELETE CASCADE,
    tables TEXT NOT NULL,
    tallies TEXT NOT NULL,
    changed_at TEXT NOT NULL
  );
  CREATE TABLE own_guards (hash TEXT PRIMARY KEY, present INTEGER NOT NULL, changed_at TEXT NOT NULL) WITHOUT ROWID;
  CREATE TABLE mentions (
    rule TEXT NOT NULL,
    statement TEXT NOT NULL,
    session TEXT NOT NULL,
    PRIMARY KEY (rule, statement)
  ) WITHOUT ROWID;
  CREATE TABLE about AS SELECT lower(hex(randomblob(4))) AS identity, 1 AS redaction;`,
];
