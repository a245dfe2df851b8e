/** Runs the proposal pipeline over the transcripts that are already on disk. */
import { messageOf } from "../../lib/errors.ts";
import { parseObject } from "../../lib/json.ts";
import type { Host } from "../../model/host.ts";
import type { TranscriptRef } from "../../model/transcript.ts";
import { openWorkspace } from "../../workspace/workspace.ts";
import { queueSayings } from "./propose.ts";
import { type Bookmark, type Heard, readSayings } from "./sayings.ts";
import type { Store } from "./store/store.ts";

/** A read pauses this often, so that progress shows and an interrupted run loses little. */
const SLICE_MS = 100;
const SAVE_EVERY_MS = 1000;

export type ShowProgress = (total: number) => { advance(amount: number): void; finish(): void };

export interface MineOptions {
  hosts: readonly Host[];
  /** Given how much there is to read, in the transcripts' own units. */
  progress?: ShowProgress;
  warn(message: string): void;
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
  return from?.cursor.position === ref.end ? undefined : { ...ref, host, key, from };
}

/** Each rule is filed under the project that its session ran in. */
export function mineTranscripts(store: Store, { hosts, progress, warn }: MineOptions): Mined {
  const { env, home } = store.workspace;
  const found = hosts.flatMap((host) => {
    try {
      return host.transcript.list(env).map((ref) => jobFor(store, host, ref));
    } catch (error) {
      warn(messageOf(error));
      return [];
    }
  });
  const jobs = found.flatMap((job) => job ?? []).sort((a, b) => a.modified - b.modified);
  const totals = { prompts: 0, candidates: 0, added: 0, strengthened: 0 };
  const pending = new Set<number>();
  const projects = new Map<string, Store>();
  const unsaved: (Heard & { key: string })[] = [];
  let savedAt = Date.now();

  function file({ sayings, bookmark: { cwd } }: Heard): void {
    if (sayings.length === 0) return;
    const there = cwd === undefined ? store : (projects.get(cwd) ?? store.at(openWorkspace(cwd, env, home)));
    if (cwd !== undefined) projects.set(cwd, there);
    if (!there.workspace.config.enabled || !there.workspace.config["memory.enabled"]) return;
    // With no folder on record, a project's rule has no project to go to.
    const queued = queueSayings(
      there,
      cwd === undefined ? sayings.filter(({ scope }) => scope !== "project") : sayings,
    );
    totals.added += queued.added;
    totals.strengthened += queued.strengthened;
    for (const id of queued.pending) pending.add(id);
  }

  function save(): void {
    store.write(() => {
      for (const heard of unsaved.splice(0)) {
        file(heard);
        store.db.run("INSERT OR REPLACE INTO mined VALUES (?, ?)", heard.key, JSON.stringify(heard.bookmark));
      }
    });
    savedAt = Date.now();
  }

  const bar = progress?.(jobs.reduce((sum, { end, from }) => sum + Math.max(0, end - (from?.cursor.position ?? 0)), 0));
  function readSlice({ host, path }: Job, from: Bookmark | undefined): Heard | undefined {
    try {
      return readSayings(host, path, from, Date.now() + SLICE_MS);
    } catch (error) {
      warn(messageOf(error));
      return undefined;
    }
  }
  try {
    for (const job of jobs) {
      let { from } = job;
      for (let heard = readSlice(job, from); heard; heard = heard.done ? undefined : readSlice(job, from)) {
        bar?.advance(Math.max(0, heard.bookmark.cursor.position - (from?.cursor.position ?? 0)));
        from = heard.bookmark;
        totals.prompts += heard.prompts;
        totals.candidates += heard.sayings.length;
        unsaved.push({ ...heard, key: job.key });
        if (Date.now() - savedAt > SAVE_EVERY_MS) save();
      }
    }
    save();
  } finally {
    bar?.finish();
  }
  return { transcripts: jobs.length, unchanged: found.length - jobs.length, ...totals, pending: [...pending] };
}
