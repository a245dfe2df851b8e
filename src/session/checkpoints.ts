import { linkSync, lstatSync, mkdirSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { codeOf, messageOf, UserError } from "../lib/errors.ts";
import {
  canonicalPath,
  flushFolder,
  listDir,
  peekText,
  readText,
  removeFile,
  statOf,
  writeAtomic,
  writeBeside,
} from "../lib/files.ts";
import type { GitState } from "../lib/git.ts";
import { isObject, type Json, parseObject } from "../lib/json.ts";
import type { HostName } from "../model/event.ts";
import { userHome } from "../workspace/home.ts";
import { expiredBefore, removeLeftovers } from "../workspace/retention.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Snapshot } from "./snapshot/snapshot.ts";
import type { Tier } from "./tiers.ts";

const CHECKPOINT_VERSION = 1;
const MAX_CHECKPOINT_BYTES = 16 * 1024 * 1024;

export interface Checkpoint {
  version: number;
  /** `cx-001`, counted per worktree. */
  id: string;
  session: string;
  host: HostName;
  time: string;
  /** `auto` or `manual` before a compaction, `critical` or `emergency` at a tier, `command` from the CLI. */
  trigger: string;
  /** The compaction that this checkpoint precedes, counted from 1. */
  compaction: number;
  fill: { tokens: number | null; window: number; fill: number | null; tier: Tier | null };
  git: GitState | null;
  /** The transcript was missing or could not be read to its end. */
  partial: boolean;
  snapshot: Snapshot;
  /** The active workflow's resumption state. */
  workflow?: Json;
}

export interface CheckpointFile {
  id: string;
  number: number;
  path: string;
}

function homeFolder({ home, root }: Workspace): string {
  return home.pathFor("checkpoints", root);
}

/** Undefined where we must not write: outside git, in the user's home, or through a link that a clone could aim anywhere. */
function repositoryFolder({ root, inGit, env }: Workspace): string | undefined {
  if (!inGit || root === canonicalPath(userHome(env))) return undefined;
  const folder = join(root, ".tidemark", "checkpoints");
  const isRealFolder = (path: string): boolean => lstatSync(path, { throwIfNoEntry: false })?.isDirectory() ?? true;
  return isRealFolder(join(root, ".tidemark")) && isRealFolder(folder) ? folder : undefined;
}

function fileFor(folder: string, number: number): CheckpointFile {
  const id = `cx-${String(number).padStart(3, "0")}`;
  return { id, number, path: join(folder, `${id}-checkpoint.json`) };
}

function foldersOf(workspace: Workspace): string[] {
  return [repositoryFolder(workspace) ?? [], homeFolder(workspace)].flat();
}

/** Oldest first. */
export function listCheckpoints(workspace: Workspace): CheckpointFile[] {
  const files = foldersOf(workspace).flatMap((folder) =>
    listDir(folder).flatMap(({ name }) => {
      const digits = /^cx-(\d{3,9})-checkpoint\.json$/.exec(name)?.[1];
      return digits ? fileFor(folder, Number(digits)) : [];
    }),
  );
  return files.sort((a, b) => a.number - b.number);
}

export function readCheckpoint(path: string): Checkpoint {
  const stored = parseObject(readText(path, MAX_CHECKPOINT_BYTES) ?? "");
  if (typeof stored?.version === "number" && stored.version > CHECKPOINT_VERSION) {
    throw new UserError(`${path}: written by a newer tidemark (format ${stored.version}). Upgrade to read it.`);
  }
  if (stored?.version !== CHECKPOINT_VERSION || !isObject(stored.snapshot) || !isObject(stored.fill)) {
    throw new UserError(
      `${path}: damaged, or not a checkpoint. Delete it; "tidemark checkpoint create" makes a new one.`,
    );
  }
  return stored as unknown as Checkpoint;
}

/** Gives the checkpoint the next free number. It appears whole, and no two writers get the same number. */
export function writeCheckpoint(workspace: Workspace, body: Omit<Checkpoint, "version" | "id">): CheckpointFile {
  const existing = listCheckpoints(workspace);
  const first = (existing.at(-1)?.number ?? 0) + 1;
  if (workspace.home.readOnly) return fileFor(homeFolder(workspace), first);
  let failure: unknown;
  for (const folder of foldersOf(workspace)) {
    try {
      if (folder !== homeFolder(workspace)) keepOutOfGit(folder);
      for (let number = first; ; number++) {
        const file = fileFor(folder, number);
        const content = `${JSON.stringify({ version: CHECKPOINT_VERSION, id: file.id, ...body }, null, 2)}\n`;
        if (!createWhole(file.path, content)) continue;
        pruneCheckpoints(workspace, existing);
        removeLeftovers(workspace.home, folder);
        return file;
      }
    } catch (error) {
      failure = error;
    }
  }
  const message = `${homeFolder(workspace)}: cannot save a checkpoint (${messageOf(failure)}). Check its permissions and free space.`;
  throw new UserError(message, { cause: failure });
}

function keepOutOfGit(folder: string): void {
  mkdirSync(join(folder, ".."), { recursive: true });
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  mendIgnoreFile(folder);
}

function mendIgnoreFile(folder: string): void {
  const path = join(folder, ".gitignore");
  if (!peekText(path)?.split("\n").includes("*")) writeAtomic(path, "*\n");
}

/** Keeps the repository's checkpoints out of git, and removes what killed writers left among them. */
export function tidyCheckpoints(workspace: Workspace): void {
  const folder = repositoryFolder(workspace);
  if (!folder || workspace.home.readOnly || !statOf(folder)) return;
  mendIgnoreFile(folder);
  removeLeftovers(workspace.home, folder);
}

/** False when the name is taken. */
function createWhole(path: string, content: string): boolean {
  const temporary = writeBeside(path, content, { durable: true });
  try {
    try {
      linkSync(temporary, path);
    } catch (error) {
      if (codeOf(error) === "EEXIST") throw error;
      // A file system without hard links: reserve the name, then move the content in.
      writeFileSync(path, "", { flag: "wx", mode: 0o600 });
      renameSync(temporary, path);
    }
    flushFolder(dirname(path));
    return true;
  } catch (error) {
    if (codeOf(error) === "EEXIST") return false;
    throw error;
  } finally {
    removeFile(temporary);
  }
}

/** The checkpoint just written is not among `older`, so the highest number always stays and is never used again. */
function pruneCheckpoints(workspace: Workspace, older: CheckpointFile[]): void {
  const { config, unsure } = workspace;
  if (unsure) return;
  const surplus = older.length + 1 - config["retention.checkpoints"];
  const oldest = expiredBefore(workspace, config["retention.days"]);
  for (const [index, { path }] of older.entries()) {
    if (index >= surplus && (statOf(path)?.mtimeMs ?? 0) >= oldest) break;
    removeFile(path);
  }
}
