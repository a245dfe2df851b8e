/** Finds the transcripts that may have changed since the last query, without looking at every old one each time. */

import { dirname } from "node:path";
import { statOf } from "../../lib/files.ts";
import type { Database } from "../../lib/sqlite.ts";
import { MINUTE } from "../../lib/text.ts";
import type { Host } from "../../model/host.ts";
import type { TranscriptRef } from "../../model/transcript.ts";
import { recentSessions } from "../../session/recent.ts";
import { findHost, type Runtime } from "../../session/session.ts";
import { listTranscripts } from "../../session/transcripts.ts";
import { type Scope, scopeClause, type TranscriptRow } from "./store.ts";

/** Up to this many transcripts, looking at them all is cheap enough for every query. */
const FEW_TRANSCRIPTS = 150;
const SWEEP_EVERY_MS = 10 * MINUTE;
const WATCHED_TRANSCRIPTS = 24;
const WATCHED_FOLDERS = 48;
const JOURNALS = { quick: 6, sweep: 200 };

export interface Found extends TranscriptRef {
  host: Host;
  /** Known from a journal, for a session that the hooks saw. */
  session?: string;
  root?: string;
}

function journalled(runtime: Runtime, limit: number): Found[] {
  return recentSessions(runtime, limit).flatMap(({ host, id, transcript }) => {
    const ref = transcript === undefined ? undefined : host.transcript.stat(transcript);
    return ref ? { ...ref, host, session: id, root: runtime.workspace.root } : [];
  });
}

function distinct(found: Found[]): Found[] {
  const byPath = new Map(found.map((each) => [each.path, each]));
  for (const { replaces = [] } of found) for (const path of replaces) byPath.delete(path);
  return [...byPath.values()].sort((a, b) => a.modified - b.modified);
}

/** Every transcript of every project, oldest first. */
export function everyTranscript(runtime: Runtime): Found[] {
  return distinct([...listTranscripts(runtime), ...journalled(runtime, JOURNALS.sweep)]);
}

function latestRows(db: Database, scope: Scope): TranscriptRow[] {
  const [inScope, ...values] = scopeClause(scope);
  const sql = `SELECT host, path FROM transcripts WHERE ${inScope} OR root IS NULL ORDER BY modified DESC LIMIT ?`;
  return db.all<TranscriptRow>(sql, ...values, WATCHED_TRANSCRIPTS);
}

/** The project's latest transcripts and those that the hooks saw last, oldest first. */
export function activeTranscripts(runtime: Runtime, db: Database, scope: Scope): Found[] {
  const latest = latestRows(db, scope).flatMap((row) => {
    const host = findHost(runtime, row.host);
    const ref = host?.transcript.stat(row.path);
    return host && ref ? { ...ref, host } : [];
  });
  return distinct([...latest, ...journalled(runtime, JOURNALS.quick)]);
}

function changeTime(folder: string): number {
  return statOf(folder)?.mtimeMs ?? 0;
}

/** A new transcript changes its folder's time, or that of the folder above. */
export function isSweepDue(db: Database, scope: Scope): boolean {
  const last = db.get<{ time: number; folders: string }>("SELECT time, folders FROM sweeps WHERE root = ?", scope.root);
  if (!last || Math.abs(Date.now() - last.time) > SWEEP_EVERY_MS) return true;
  return (JSON.parse(last.folders) as [string, number][]).some(([folder, time]) => changeTime(folder) !== time);
}

export function recordSweep(db: Database, scope: Scope, found: Found[], startedAt: number): void {
  if (found.length <= FEW_TRANSCRIPTS) return;
  const newestOfEachHost = new Map(found.map((each) => [each.host, each])).values();
  const paths = [...newestOfEachHost, ...latestRows(db, scope)].map(({ path }) => dirname(path));
  const folders = [...new Set(paths.flatMap((folder) => [folder, dirname(folder)]))].slice(0, WATCHED_FOLDERS);
  // A folder that changed while it was being listed may hold a transcript that this sweep missed.
  const times = folders.map((folder) => [folder, Math.min(changeTime(folder), startedAt)]);
  db.run("REPLACE INTO sweeps (root, time, folders) VALUES (?, ?, ?)", scope.root, startedAt, JSON.stringify(times));
}
