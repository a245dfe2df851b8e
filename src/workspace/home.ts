/** The one owner of `$TIDEMARK_HOME`: where each file lies, how long it is kept, and whether anything may be written. */
import { basename, dirname, join, resolve } from "node:path";
import { withFileLock } from "../lib/file-lock.ts";
import {
  appendCapped,
  appendLine,
  canonicalPath,
  listDir,
  peekText,
  removeFile,
  statOf,
  type WriteOptions,
  writeAtomic,
} from "../lib/files.ts";
import { type Json, parseObject } from "../lib/json.ts";
import { fingerprint } from "../lib/text.ts";
import type { Env } from "../model/event.ts";

const PLACES = {
  bin: "bin",
  config: "config.toml",
  /** The user's config as it last read without fault. */
  configLastGood: "config.last-good.toml",
  /** The version of the redaction rules that stored files have been through. */
  redacted: "redacted",
  guards: "guards.toml",
  log: "tidemark.log",
  memories: "memory.db",
  memoryCopies: "memory-copies",
  memoryDamage: "memory-damage.json",
  memoryPending: "memory-pending.json",
  memoryShown: "memory-shown.jsonl",
  recall: "recall.db",
  recallForgotten: "recall-forgotten.jsonl",
  /** Its time says when old files were last removed. */
  pruned: "pruned",
  sessions: "sessions",
  toolCalls: "sessions/calls",
  worktrees: "worktrees",
  checkpoints: "checkpoints",
  cache: "cache",
  fixes: "fixes",
  projects: "projects",
  guardTallies: "guard-tallies/v1",
} as const;

export type Place = keyof typeof PLACES;

/** The folders whose files go after `retention.days`. */
export const EXPIRING: readonly Place[] = ["sessions", "worktrees", "cache", "checkpoints"];

/** The files of one session share a name and differ in these endings. */
export type SessionFile = "journal.jsonl" | "snapshot.json" | "told.jsonl" | "rules.jsonl";

/** Lies beside installed binaries, so that they find a home of the user's choosing without a variable. */
export const INSTALL_MARKER = ".tidemark-bin";

export class Home {
  readonly dir: string;
  /** Every write is skipped. `explain`, dry runs and the library run the hooks' own code this way. */
  readonly readOnly: boolean;

  constructor(dir: string, readOnly = false) {
    this.dir = dir;
    this.readOnly = readOnly;
  }

  path(place: Place, ...names: string[]): string {
    return join(this.dir, PLACES[place], ...names);
  }

  /** A file that is named after a path, a project or another text that is no safe name itself. */
  pathFor(place: Place, subject: string, ending = ""): string {
    return this.path(place, fingerprint(subject) + ending);
  }

  sessionPath(host: string, id: string, file: SessionFile): string {
    return this.path("sessions", `${host}_${/^[\w-]{0,80}$/.test(id) ? id : fingerprint(id)}.${file}`);
  }

  cachePath(name: string, subject: string): string {
    return this.path("cache", `${name}-${fingerprint(subject)}.json`);
  }

  /** Replaces the file whole. */
  write(path: string, content: string | Uint8Array, options?: WriteOptions): void {
    if (!this.readOnly) writeAtomic(path, content, options);
  }

  /** With `maxBytes`, a full file becomes `path.1`, and the one before it is dropped. */
  append(path: string, line: string, maxBytes?: number): void {
    if (this.readOnly) return;
    if (maxBytes === undefined) appendLine(path, line);
    else appendCapped(path, line, maxBytes);
  }

  /** Whether this call removed it. */
  remove(path: string): boolean {
    return !this.readOnly && removeFile(path);
  }

  /** Reads and removes a JSON file that another process left. Of several callers, only one gets it. */
  take(path: string): Json | undefined {
    const text = peekText(path);
    return text !== undefined && this.remove(path) ? parseObject(text) : undefined;
  }

  /** Removes all that is cached under this name, for any subject: a cache may hold words that are to be forgotten. */
  dropCached(name: string): void {
    for (const file of listDir(this.path("cache"))) {
      if (file.name.startsWith(`${name}-`)) this.remove(this.path("cache", file.name));
    }
  }

  /** Runs `edit` while no other tidemark process of this user edits `file`. */
  withEditLock<T>(file: string, edit: () => T): T {
    const real = join(canonicalPath(dirname(file)), basename(file));
    return withFileLock(join(this.dir, `${fingerprint(real)}.lock`), file, edit);
  }
}

export function userHome(env: Env): string {
  // On Windows the agents go by USERPROFILE, even where a shell has set HOME.
  return (process.platform === "win32" ? env.USERPROFILE || env.HOME : env.HOME || env.USERPROFILE) || "/nonexistent";
}

export function homeFor(env: Env, readOnly = false): Home {
  return new Home(env.TIDEMARK_HOME ? resolve(env.TIDEMARK_HOME) : join(userHome(env), ".tidemark"), readOnly);
}

/** This process's variables, with `TIDEMARK_HOME` added for a binary that is installed in a home of the user's choosing. */
export function processEnv(): Env {
  const { env, execPath } = process;
  const bin = dirname(execPath);
  if (env.TIDEMARK_HOME || dirname(bin) === homeFor(env).dir || !statOf(join(bin, INSTALL_MARKER))) return env;
  // Not a copy: on Windows only the original answers to PATH when the variable is spelled Path.
  return Object.assign(env, { TIDEMARK_HOME: dirname(bin) });
}
