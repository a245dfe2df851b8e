/** Runs the proposal pipeline over the transcripts that are already on disk. */
import { messageOf } from "../../lib/errors.ts";
import { parseObject } from "../../lib/json.ts";
import type { Host } from "../../model/host.ts";
import type { TranscriptRef } from "../../model/transcript.ts";
import { hasChanged } from "../../session/follow.ts";
import { openSession } from "../../session/session.ts";
import { openWorkspace, type Workspace } from "../../workspace/workspace.ts";
import { teachesRules } from "./progress.ts";
import { type IsWrittenDown, queueStatements } from "./propose.ts";
import { type Bookmark, readStatements, type StatementsRead } from "./statements.ts";
import { findMemory } from "./store/rows.ts";
import type { Store } from "./store/store.ts";
import { withdrawRewound } from "./withdraw.ts";

/** A read pauses this often, so that progress shows and an interrupted run loses little. */
const SLICE_MS = 100;
const SAVE_EVERY_MS = 1000;

export type ShowProgress = (total: number) => { advance(amount: number): void; finish(): void };

export interface MineOptions {
  hosts: readonly Host[];
  /** Given how much there is to read, in the transcripts' own units. */
  progress?: ShowProgress;
  warn(message: string): void;
  writtenDown(workspace: Workspace, hosts: Host[]): IsWrittenDown;
}

export interface Mined {
  transcripts: number;
  unchanged: number;
  prompts: number;
  candidates: number;
  added: number;
  strengthened: number;
  /** The ids of the pending memories that this run added or strengthened. */
  pending: number[];
}

interface Job extends TranscriptRef {
  host: Host;
  key: string;
  from?: Bookmark;
}

/** Undefined for a transcript that has not changed since it was read to its end. */
function jobFor({ db }: Store, host: Host, ref: TranscriptRef): Job | undefined {
  const key = `${host.name} ${ref.path}`;
  const row = db.get<{ bookmark: string }>("SELECT bookmark FROM mined WHERE transcript = ?", key);
  const from = row && (parseObject(row.bookmark) as Bookmark | undefined);
  return hasChanged(ref, from?.cursor) ? { ...ref, host, key, from } : undefined;
}

/** Each rule is filed under the project that its session ran in. */
export function mineTranscripts(store: Store, { hosts, progress, warn, writtenDown }: MineOptions): Mined {
  const { env, home, config } = store.workspace;
  const found = hosts.flatMap((host) => {
    try {
      return host.transcript
        .list(env)
        .map((ref) => jobFor(store, host, ref))
        .filter((job) => !job || config["memory.from_scripts"] || !host.transcript.isScripted(job.path));
    } catch (error) {
      warn(messageOf(error));
      return [];
    }
  });
  const jobs = found.flatMap((job) => job ?? []).sort((a, b) => a.modified - b.modified);
  const totals = { prompts: 0, candidates: 0, added: 0, strengthened: 0 };
  const pending = new Set<number>();
  const projects = new Map<string, Store>();
  const unsaved: (StatementsRead & { job: Job })[] = [];
  let savedAt = Date.now();

  function file({ host, path }: Job, { statements, bookmark: { cwd, session = "" } }: StatementsRead): void {
    if (statements.length === 0) return;
    const there = cwd === undefined ? store : (projects.get(cwd) ?? store.at(openWorkspace(cwd, env, home)));
    if (cwd !== undefined) projects.set(cwd, there);
    const { workspace } = there;
    const runtime = { workspace, hosts, deadline: Infinity, log: warn };
    if (!workspace.config.enabled || !teachesRules(openSession(runtime, host, session, path))) return;
    // With no folder on record, a project's rule has no project to go to.
    const queued = queueStatements(
      there,
      cwd === undefined ? statements.filter(({ scope }) => scope !== "project") : statements,
      writtenDown(workspace, [host]),
    );
    totals.candidates += queued.candidates;
    totals.added += queued.added;
    totals.strengthened += queued.strengthened;
    for (const id of queued.pending) pending.add(id);
  }

  function save(): void {
    store.write(() => {
      for (const { job, ...read } of unsaved.splice(0)) {
        file(job, read);
        const bookmark = read.done ? withdrawRewound(store, job.host, job.path, read.bookmark) : read.bookmark;
        store.db.run("INSERT OR REPLACE INTO mined VALUES (?, ?)", job.key, JSON.stringify(bookmark));
      }
    });
    savedAt = Date.now();
  }

  const bar = progress?.(jobs.reduce((sum, { end, from }) => sum + Math.max(0, end - (from?.cursor.position ?? 0)), 0));
  function readSlice({ host, path }: Job, from: Bookmark | undefined): StatementsRead | undefined {
    try {
      return readStatements(host, path, from, Date.now() + SLICE_MS);
    } catch (error) {
      warn(messageOf(error));
      return undefined;
    }
  }
  try {
    for (const job of jobs) {
      let { from } = job;
      for (let read = readSlice(job, from); read; read = read.done ? undefined : readSlice(job, from)) {
        bar?.advance(Math.max(0, read.bookmark.cursor.position - (from?.cursor.position ?? 0)));
        from = read.bookmark;
        totals.prompts += read.prompts;
        unsaved.push({ ...read, job });
        if (Date.now() - savedAt > SAVE_EVERY_MS) save();
      }
    }
    save();
  } finally {
    bar?.finish();
  }
  const standing = [...pending].filter((id) => findMemory(store, id));
  return { transcripts: jobs.length, unchanged: found.length - jobs.length, ...totals, pending: standing };
}
