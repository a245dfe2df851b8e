import { removeFile } from "../../lib/files.ts";
import { type Database, wipeDeleted, withDatabase } from "../../lib/sqlite.ts";
import type { HostName } from "../../model/event.ts";
import type { Cursor } from "../../model/transcript.ts";
import type { Runtime } from "../../session/session.ts";
import { projectKeys } from "../../workspace/project-identity.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { idRange, passageId } from "./passage-id.ts";
import type { Carried, Passage } from "./passages.ts";
import type { Peak } from "./peak.ts";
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
  // `movePassages` finishes this one. Transcripts that still exist are then read again, since long messages were clipped.
  `ALTER TABLE passages RENAME TO former_passages;
   CREATE TABLE passages (id INTEGER PRIMARY KEY, time INTEGER NOT NULL, text TEXT NOT NULL);
   INSERT INTO words (words) VALUES ('delete-all');
   ALTER TABLE transcripts ADD passages INTEGER NOT NULL DEFAULT 0;
   ALTER TABLE transcripts ADD size INTEGER NOT NULL DEFAULT 0;
   ALTER TABLE transcripts ADD started INTEGER;
   ALTER TABLE transcripts ADD ended INTEGER;
   ALTER TABLE transcripts ADD redaction TEXT NOT NULL DEFAULT '';
   CREATE INDEX transcripts_for_ranking ON transcripts (passages, root, project, size, started, ended, redaction);
   CREATE INDEX transcripts_by_session ON transcripts (session);
   UPDATE transcripts SET extent = -1, progress = NULL WHERE root IS NOT NULL;
   DELETE FROM sweeps;`,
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
  /** Where indexing stopped, as a `Progress` in JSON. Without one, the transcript is read from its start. */
  progress: string | null;
  /** How many it has, and the times of the first and the last. */
  passages: number;
  started: number | null;
  ended: number | null;
  /** Names the redaction rules that its passages have been through. */
  redaction: string;
}

export interface Progress {
  cursor: Cursor;
  carried: Carried;
  /** Of the last entry that had one. */
  time: number;
  peak: Peak;
}

export interface StoredPassage {
  /** See passage-id.ts. */
  id: number;
  time: number;
  text: string;
}

/** A project's sessions are those filed under one of its names, and whatever ran in this folder. */
export interface Scope {
  root: string;
  keys: string[];
}

export const ALL_PROJECTS: Scope = { root: "*", keys: [] };

export function scopeOf(workspace: Workspace): Scope {
  return { root: workspace.root, keys: projectKeys(workspace) };
}

export function isInScope({ root, project }: Pick<TranscriptRow, "root" | "project">, scope: Scope): boolean {
  if (scope === ALL_PROJECTS) return root !== null;
  return root === scope.root || (project !== null && scope.keys.includes(project));
}

/** `isInScope` as SQL, with its values. */
export function scopeClause(scope: Scope): [sql: string, ...values: string[]] {
  if (scope === ALL_PROJECTS) return ["root IS NOT NULL"];
  const { root, keys } = scope;
  return [`(root = ? OR project IN (${keys.map(() => "?").join(", ")}))`, root, ...keys];
}

export function withIndex<T>({ workspace, log }: Pick<Runtime, "workspace" | "log">, use: (db: Database) => T): T {
  const path = workspace.home.path("recall");
  const onSetAside = (movedTo: string): void => {
    // A copy would keep text that the user may later ask us to forget.
    for (const ending of ["", "-wal", "-shm"]) removeFile(movedTo + ending);
    log(`${path}: damaged, so it is being built again from the transcripts.`);
  };
  return withDatabase(path, { migrations: RECALL_MIGRATIONS, finishMigration: movePassages, onSetAside }, use);
}

/** Format 1 numbered passages across transcripts. They may be all that is left of a session, so each is carried over. */
function movePassages(db: Database, from: number): void {
  if (from >= 2) return;
  const sql = "SELECT kind, time, text FROM former_passages WHERE transcript = ? ORDER BY id";
  for (const { id } of db.all<{ id: number }>("SELECT id FROM transcripts ORDER BY id"))
    addPassages(db, id, db.all(sql, id));
  db.run("DROP TABLE former_passages");
}

function insert(db: Database, { id, time, text }: StoredPassage): void {
  db.run("REPLACE INTO passages (id, time, text) VALUES (?, ?, ?)", id, time, text);
  db.run("INSERT INTO words (rowid, text) VALUES (?, ?)", id, indexable(text));
}

function removeWords(db: Database, { id, text }: StoredPassage): void {
  db.run("INSERT INTO words (words, rowid, text) VALUES ('delete', ?, ?)", id, indexable(text));
}

/** Appends to what the transcript has. */
export function addPassages(db: Database, transcript: number, added: (Passage & { time: number })[]): void {
  if (added.length === 0) return;
  const row = db.get<TranscriptRow>("SELECT passages, started, ended FROM transcripts WHERE id = ?", transcript);
  let [count, size, started, ended] = [row?.passages ?? 0, 0, row?.started ?? Infinity, row?.ended ?? 0];
  for (const { kind, time, text } of added) {
    insert(db, { id: passageId(transcript, count++, kind, text.length), time, text });
    size += text.length;
    started = Math.min(started, time);
    ended = Math.max(ended, time);
  }
  const sql = "UPDATE transcripts SET passages = ?, size = size + ?, started = ?, ended = ? WHERE id = ?";
  db.run(sql, count, size, started, ended, transcript);
}

export function storedPassage(db: Database, id: number): StoredPassage | undefined {
  return db.get("SELECT id, time, text FROM passages WHERE id = ?", id);
}

export function passagesIn(db: Database, transcript: number): StoredPassage[] {
  return db.all("SELECT id, time, text FROM passages WHERE id BETWEEN ? AND ? ORDER BY id", ...idRange(transcript));
}

/** Returns how many changed. Their former words stay in the file until `compactWords`. */
export function rewritePassages(db: Database, transcript: number, rewrite: (passage: StoredPassage) => string): number {
  let changed = 0;
  for (const passage of passagesIn(db, transcript)) {
    const text = rewrite(passage);
    if (text === passage.text) continue;
    removeWords(db, passage);
    insert(db, { ...passage, text });
    changed++;
  }
  return changed;
}

/** Returns how many there were. Their words stay in the file until `compactWords`. */
export function removePassages(db: Database, transcript: number): number {
  const passages = passagesIn(db, transcript);
  for (const passage of passages) removeWords(db, passage);
  db.run("DELETE FROM passages WHERE id BETWEEN ? AND ?", ...idRange(transcript));
  db.run("UPDATE transcripts SET passages = 0, size = 0, started = NULL, ended = NULL WHERE id = ?", transcript);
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

/** Removed text would otherwise live on in free pages, the word index and the log. False if a reader kept the log. */
export function wipeTraces(db: Database): boolean {
  compactWords(db);
  return wipeDeleted(db);
}
