/** Times are ISO 8601 in UTC. Ids are never used again, since guards refer to them. */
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
];
