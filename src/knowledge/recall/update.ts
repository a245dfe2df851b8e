/** Brings the index up to date. The work follows the bytes that were added since the last time. */

import { UserError } from "../../lib/errors.ts";
import { type Database, isBusy } from "../../lib/sqlite.ts";
import { follow } from "../../session/follow.ts";
import type { Runtime } from "../../session/session.ts";
import { identifyProject, rememberProject } from "../../workspace/project-identity.ts";
import { expiredBefore, removeExpired } from "../../workspace/retention.ts";
import { activeTranscripts, everyTranscript, type Found, isSweepDue, recordSweep } from "./discover.ts";
import { type Passage, passagesOf } from "./passages.ts";
import { notePeak } from "./peak.ts";
import { redactAgain, redactingAs, rulesName, settingsFinder } from "./privacy.ts";
import { refile, register, tolerating } from "./register.ts";
import {
  addPassages,
  compactWords,
  type Progress,
  removePassages,
  removeTranscript,
  type Scope,
  type TranscriptRow,
  wipeTraces,
  withIndex,
} from "./store.ts";

/** About how long one process holds the write lock while it reads a transcript. */
const SLICE_MS = 200;
const PRUNE_MS = 20;
const COMPACT_AFTER_TRANSCRIPTS = 50;

export interface UpdateOptions {
  /** Given how many transcripts are to be read. */
  progress?: (total: number) => { advance(amount: number): void; finish(): void };
}

function oldestKept({ workspace }: Runtime): number {
  return expiredBefore(workspace, workspace.config["recall.retention_days"]);
}

function rowAt(db: Database, path: string): TranscriptRow | undefined {
  return db.get("SELECT * FROM transcripts WHERE path = ?", path);
}

/** The row is read under the lock, so that two processes never index the same bytes. */
function indexSlice(db: Database, found: Found, rules: string): { done: boolean; removed: number } {
  const { host, path } = found;
  const row = rowAt(db, path);
  // The passages of a transcript that is gone are all that is left of it.
  if (!row?.root || !host.transcript.stat(path)) return { done: true, removed: 0 };
  const stored = row.progress === null ? undefined : (JSON.parse(row.progress) as Progress);
  const place = { root: row.root, cwd: row.cwd ?? row.root };
  const added: (Passage & { time: number })[] = [];
  let removed = 0;
  const startOver = (): Omit<Progress, "cursor"> => {
    removed += removePassages(db, row.id);
    for (const earlier of host.transcript.replaces?.(path) ?? []) {
      const replaced = rowAt(db, earlier);
      if (replaced) removed += removeTranscript(db, replaced.id);
    }
    db.run("UPDATE transcripts SET redaction = ? WHERE id = ?", rules, row.id);
    return { carried: { running: {}, touched: [] }, time: Math.floor(found.modified), peak: {} };
  };
  let state = stored ?? startOver();
  const { done, cursor } = follow(host, path, {
    from: stored?.cursor,
    deadline: Date.now() + SLICE_MS,
    restart() {
      state = startOver();
    },
    visit(entry) {
      state.time = Date.parse(entry.time ?? "") || state.time;
      notePeak(state.peak, entry);
      for (const passage of passagesOf(entry, state.carried, place)) added.push({ ...passage, time: state.time });
    },
  });
  addPassages(db, row.id, added);
  db.run(
    "UPDATE transcripts SET modified = ?, extent = ?, progress = ? WHERE id = ?",
    ...[found.modified, done ? found.end : -1, JSON.stringify({ ...state, cursor }), row.id],
  );
  return { done, removed };
}

/** Returns how many passages no longer held. */
function indexTranscript(runtime: Runtime, db: Database, found: Found, rules: string): number {
  let removed = 0;
  for (;;) {
    const slice = tolerating(runtime, () => db.transaction(() => indexSlice(db, found, rules)));
    removed += slice?.removed ?? 0;
    if (slice?.done !== false) return removed;
  }
}

/** Drops what is past `recall.retention_days`, in every project. Returns how many passages that was. */
function expire(db: Database, oldest: number): number {
  const expired = db.all<{ id: number }>("SELECT id FROM transcripts WHERE modified < ?", oldest);
  if (expired.length === 0) return 0;
  return db.transaction(() => expired.reduce((sum, { id }) => sum + removeTranscript(db, id), 0));
}

function updateIndex(runtime: Runtime, db: Database, scope: Scope, options: UpdateOptions): void {
  const { workspace } = runtime;
  const startedAt = Date.now();
  const oldest = oldestKept(runtime);
  const settingsAt = settingsFinder(workspace);
  const isDue = isSweepDue(db, scope);
  // Between sweeps, only this folder's settings are looked at.
  const redacted = redactAgain(workspace, db, isDue ? scope : { root: workspace.root, keys: [] }, settingsAt);
  const sweeping = isDue || redacted;
  const found = sweeping ? everyTranscript(runtime) : activeTranscripts(runtime, db, scope);
  if (sweeping) {
    rememberProject(workspace.home, identifyProject(workspace));
    refile(runtime, db, scope);
    // It notes the day, by which a clock that jumps is noticed, and without hooks nothing else would.
    removeExpired(workspace, Date.now() + PRUNE_MS);
  }
  const unread = register(runtime, db, scope, found, oldest);
  const progress = unread.length > 1 ? options.progress?.(unread.length) : undefined;
  let removed = 0;
  for (const each of unread) {
    const settings = settingsAt(rowAt(db, each.path)?.root ?? workspace.root);
    if (settings.config["recall.enabled"])
      removed += redactingAs(workspace, settings, () => indexTranscript(runtime, db, each, rulesName(settings)));
    progress?.advance(1);
  }
  removed += expire(db, oldest);
  if (redacted) wipeTraces(db);
  else if (removed > 0 || unread.length >= COMPACT_AFTER_TRANSCRIPTS) compactWords(db);
  progress?.finish();
  if (sweeping) recordSweep(db, scope, found, startedAt);
}

/** Opens the index, reads what the transcripts in `scope` have gained, and runs `use`. */
export function withFreshIndex<T>(runtime: Runtime, scope: Scope, options: UpdateOptions, use: (db: Database) => T): T {
  const { config, unsure } = runtime.workspace;
  if (!config["recall.enabled"])
    throw new UserError(
      unsure
        ? 'recall is off, and a config file has a fault. "tidemark doctor" names it.'
        : 'recall is turned off. "tidemark config set recall.enabled true" turns it on.',
    );
  return withIndex(runtime, (db) => {
    try {
      updateIndex(runtime, db, scope, options);
    } catch (error) {
      if (!isBusy(error)) throw error;
      runtime.log("another process is writing the recall index, so the latest messages may be missing.");
    }
    return use(db);
  });
}
