/** Brings the index up to date. The work follows the bytes that were added since the last time. */
import { basename } from "node:path";
import { messageOf } from "../../lib/errors.ts";
import { type Database, isBusy, isDamage } from "../../lib/sqlite.ts";
import { DAY } from "../../lib/text.ts";
import type { Cursor, Entry } from "../../model/transcript.ts";
import type { Runtime } from "../../session/session.ts";
import { identifyProject } from "../../workspace/project-identity.ts";
import { findRoot } from "../../workspace/workspace.ts";
import { activeTranscripts, everyTranscript, type Found, isSweepDue, recordSweep } from "./discover.ts";
import { forgottenIn } from "./forgotten.ts";
import { type Carried, passagesOf } from "./passages.ts";
import {
  addPassage,
  compactWords,
  isInScope,
  removePassages,
  removeTranscript,
  type Scope,
  scopeClause,
  scopeOf,
  type TranscriptRow,
  withIndex,
} from "./store.ts";

/** The longest that one process holds the write lock while it reads a transcript. */
const SLICE_MS = 300;
const MAX_HEAD_READS = 16;
const COMPACT_AFTER_TRANSCRIPTS = 50;

export interface UpdateOptions {
  /** Look at every transcript, however recently that was done. */
  sweep?: boolean;
  /** Given how many transcripts are to be read. */
  progress?: (total: number) => { advance(amount: number): void; finish(): void };
}

interface Progress {
  cursor: Cursor;
  carried: Carried;
  /** Of the last entry that had one. */
  time: number;
}

type Placed = Pick<TranscriptRow, "root" | "project">;

function oldestKept({ workspace }: Runtime): number {
  return Date.now() - workspace.config["recall.retention_days"] * DAY;
}

/** The session's id and folder, from as little of the transcript as it takes. */
function readHead({ host, path }: Found): { id?: string; cwd?: string } {
  const head: { id?: string; cwd?: string } = {};
  const visit = (entry: Entry): void => {
    if (entry.kind !== "session") return;
    head.id ??= entry.id;
    head.cwd ??= entry.cwd;
  };
  let from: (Cursor & { done: boolean }) | undefined;
  for (let reads = 0; reads < MAX_HEAD_READS && !head.cwd && !from?.done; reads++)
    from = host.transcript.read(path, visit, { from, deadline: 0 });
  return head;
}

function placeFinder({ workspace: { home, env } }: Runtime): (cwd: string | undefined) => Placed {
  const known = new Map<string, Placed>();
  return (cwd) => {
    if (cwd === undefined) return { root: null, project: null };
    const root = known.get(cwd)?.root ?? findRoot(cwd, env).root;
    const placed = known.get(cwd) ?? { root, project: identifyProject({ home, root }).key };
    known.set(cwd, placed);
    return placed;
  };
}

/** Gives each transcript since `oldest` a row, and returns those of this project that have something unread. */
export function register(runtime: Runtime, db: Database, scope: Scope, found: Found[], oldest: number): Found[] {
  const isForgotten = forgottenIn(runtime.workspace.home);
  const placeOf = placeFinder(runtime);
  const columns = "root, project, modified, extent";
  const enter = (each: Found): Placed | undefined => {
    if (isForgotten(each.path)) return undefined;
    const head = readHead(each);
    const session = each.session ?? head.id ?? basename(each.path).replace(/\.jsonl?$/, "");
    if (isForgotten(session)) return undefined;
    const { root, project } = placeOf(each.root ?? head.cwd);
    db.run(
      `INSERT INTO transcripts (host, path, session, cwd, ${columns}) VALUES (?, ?, ?, ?, ?, ?, ?, ?)
       ON CONFLICT (path) DO UPDATE SET (session, cwd, ${columns}) =
         (excluded.session, excluded.cwd, excluded.root, excluded.project, excluded.modified, excluded.extent)`,
      ...[each.host.name, each.path, session, head.cwd ?? root, root, project, each.modified],
      root === null ? each.end : -1,
    );
    return { root, project };
  };
  return found.filter((each) => {
    if (each.modified < oldest) return false;
    const row = db.get<TranscriptRow>(`SELECT ${columns} FROM transcripts WHERE path = ?`, each.path);
    const unchanged = row?.extent === each.end && row.modified === each.modified;
    if (row?.root && (!each.root || isInScope(row, scope))) return !unchanged && isInScope(row, scope);
    const placed = unchanged && !each.root ? undefined : tolerating(runtime, () => enter(each));
    return placed !== undefined && isInScope(placed, scope);
  });
}

/** One unreadable transcript must not hide the others. */
function tolerating<T>(runtime: Runtime, work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (isBusy(error) || isDamage(error)) throw error;
    runtime.log(messageOf(error));
    return undefined;
  }
}

/** Returns whether the end was reached. The row is read under the lock, so that two processes never index the same bytes. */
function indexSlice(db: Database, found: Found): boolean {
  const row = db.get<TranscriptRow>("SELECT * FROM transcripts WHERE path = ?", found.path);
  if (!row?.root) return true;
  let stored = row.progress === null ? undefined : (JSON.parse(row.progress) as Progress);
  if (stored && stored.cursor.position > (found.host.transcript.stat(found.path)?.end ?? Infinity)) {
    removePassages(db, row.id);
    stored = undefined;
  }
  const carried = stored?.carried ?? { running: {}, touched: [] };
  const place = { root: row.root, cwd: row.cwd ?? row.root };
  let time = stored?.time ?? Math.floor(found.modified);
  const visit = (entry: Entry): void => {
    time = Date.parse(entry.time ?? "") || time;
    for (const passage of passagesOf(entry, carried, place)) addPassage(db, row.id, time, passage);
  };
  const { done, ...cursor } = found.host.transcript.read(found.path, visit, {
    from: stored?.cursor,
    deadline: Date.now() + SLICE_MS,
  });
  db.run(
    "UPDATE transcripts SET modified = ?, extent = ?, progress = ? WHERE id = ?",
    ...[found.modified, done ? found.end : -1, JSON.stringify({ cursor, carried, time }), row.id],
  );
  return done;
}

/** Drops what is past `recall.retention_days`, in every project. */
function expire(runtime: Runtime, db: Database): void {
  const expired = db.all<{ id: number }>("SELECT id FROM transcripts WHERE modified < ?", oldestKept(runtime));
  if (expired.length === 0) return;
  db.transaction(() => {
    if (expired.reduce((sum, { id }) => sum + removeTranscript(db, id), 0) > 0) compactWords(db);
  });
}

/** A clone joins the project when it gets its remote, which may be after its first session. */
function refile(runtime: Runtime, db: Database, scope: Scope): void {
  for (const row of db.all<Placed>("SELECT DISTINCT root, project FROM transcripts WHERE root = project")) {
    const { key } = identifyProject({ home: runtime.workspace.home, root: row.root ?? scope.root });
    if (key !== row.project) db.run("UPDATE transcripts SET project = ? WHERE root = ?", key, row.root);
  }
}

/** The project's latest transcripts, those that no hook saw included. It indexes none of their text. */
export function projectTranscripts(runtime: Runtime, limit: number): TranscriptRow[] {
  const scope = scopeOf(runtime.workspace);
  const [inScope, ...values] = scopeClause(scope);
  return withIndex(runtime, (db) => {
    register(runtime, db, scope, everyTranscript(runtime), oldestKept(runtime));
    return db.all(`SELECT * FROM transcripts WHERE ${inScope} ORDER BY modified DESC LIMIT ?`, ...values, limit);
  });
}

export function updateIndex(runtime: Runtime, db: Database, scope: Scope, options: UpdateOptions = {}): void {
  const startedAt = Date.now();
  const sweeping = options.sweep || isSweepDue(db, scope);
  const found = sweeping ? everyTranscript(runtime) : activeTranscripts(runtime, db, scope);
  if (sweeping) refile(runtime, db, scope);
  const unread = register(runtime, db, scope, found, oldestKept(runtime));
  const progress = unread.length > 1 ? options.progress?.(unread.length) : undefined;
  for (const each of unread) {
    while (tolerating(runtime, () => db.transaction(() => indexSlice(db, each))) === false);
    progress?.advance(1);
  }
  if (unread.length >= COMPACT_AFTER_TRANSCRIPTS) compactWords(db);
  progress?.finish();
  expire(runtime, db);
  if (sweeping) recordSweep(db, scope, found, startedAt);
}
