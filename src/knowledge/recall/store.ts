import { removeFile } from "../../lib/files.ts";
import { type Database, withDatabase } from "../../lib/sqlite.ts";
import type { HostName } from "../../model/event.ts";
import type { Runtime } from "../../session/session.ts";
import { projectKeys } from "../../workspace/project-identity.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { Passage } from "./passages.ts";
import { indexable } from "./terms.ts";

export const RECALL_MIGRATIONS = [
  `CREATE TABLE transcripts (
     id INTEGER PRIMARY KEY, host TEXT NOT NULL, path TEXT NOT NULL UNIQUE,
     session TEXT NOT NULL, cwd TEXT, root TEXT, project TEXT,
     modified REAL NOT NULL, extent INTEGER NOT NULL, progress TEXT
   );
   CREATE INDEX transcripts_by_age ON transcripts (modified);
   CREATE TABLE passages (
     id INTEGER PRIMARY KEY, transcript INTEGER NOT NULL, kind TEXT NOT NULL, time INTEGER NOT NULL, text TEXT NOT NULL
   );
   CREATE INDEX passages_by_transcript ON passages (transcript);
   CREATE VIRTUAL TABLE words USING fts5 (text, content = '', columnsize = 0, tokenize = 'porter unicode61 remove_diacritics 2');
   CREATE TABLE sweeps (root TEXT PRIMARY KEY, time INTEGER NOT NULL, folders TEXT NOT NULL);`,
];

/** Other projects' transcripts get a row too, so that each is opened only once, but no passages. */
export interface TranscriptRow {
  id: number;
  host: HostName;
  path: string;
  session: string;
  /** These three are null while the transcript has not said where it ran. */
  cwd: string | null;
  root: string | null;
  project: string | null;
  modified: number;
  /** Its end when it was last read that far, or -1. */
  extent: number;
  /** Where indexing stopped, as JSON. */
  progress: string | null;
}

/** A project's sessions are those filed under one of its names, and whatever ran in this folder. */
export interface Scope {
  root: string;
  keys: string[];
}

export function scopeOf(workspace: Workspace): Scope {
  return { root: workspace.root, keys: projectKeys(workspace) };
}

export function isInScope({ root, project }: Pick<TranscriptRow, "root" | "project">, scope: Scope): boolean {
  return root === scope.root || (project !== null && scope.keys.includes(project));
}

/** `isInScope` as SQL, with its values. */
export function scopeClause({ root, keys }: Scope): [sql: string, ...values: string[]] {
  return [`(root = ? OR project IN (${keys.map(() => "?").join(", ")}))`, root, ...keys];
}

export function withIndex<T>({ workspace, log }: Runtime, use: (db: Database) => T): T {
  const path = workspace.home.path("recall");
  const onSetAside = (movedTo: string): void => {
    // A copy would keep text that the user may later ask us to forget.
    for (const ending of ["", "-wal", "-shm"]) removeFile(movedTo + ending);
    log(`${path}: damaged, so it is being built again from the transcripts.`);
  };
  return withDatabase(path, { migrations: RECALL_MIGRATIONS, onSetAside }, use);
}

export function addPassage(db: Database, transcript: number, time: number, { kind, text }: Passage): void {
  const sql = "INSERT INTO passages (transcript, kind, time, text) VALUES (?, ?, ?, ?)";
  db.run(
    "INSERT INTO words (rowid, text) VALUES (?, ?)",
    db.run(sql, transcript, kind, time, text).id,
    indexable(text),
  );
}

/** Returns how many there were. Their words stay in the file until `compactWords`. */
export function removePassages(db: Database, transcript: number): number {
  const passages = db.all<{ id: number; text: string }>(
    "SELECT id, text FROM passages WHERE transcript = ?",
    transcript,
  );
  for (const { id, text } of passages)
    db.run("INSERT INTO words (words, rowid, text) VALUES ('delete', ?, ?)", id, indexable(text));
  db.run("DELETE FROM passages WHERE transcript = ?", transcript);
  return passages.length;
}

export function removeTranscript(db: Database, transcript: number): number {
  db.run("DELETE FROM transcripts WHERE id = ?", transcript);
  return removePassages(db, transcript);
}

/** Merges the word index into one piece, which is quicker to search and holds no removed word. */
export function compactWords(db: Database): void {
  db.run("INSERT INTO words (words) VALUES ('optimize')");
}
