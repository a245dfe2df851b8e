import type { Stats } from "node:fs";
import { dirname, join } from "node:path";
import { statOf } from "../../lib/files.ts";
import { gitDirs } from "../../lib/git.ts";
import type { Workspace } from "../../workspace/workspace.ts";

export const GUARDS_VERSION = 1;
export const MAX_PATTERN_LENGTH = 300;

/** What a guard does, before it has a place in a file. */
export interface GuardDraft {
  /** Command prefixes, such as `git push --force`. */
  commands: string[];
  /** Globs that must not be written to; with `texts`, the files that those are kept out of. */
  paths: string[];
  /** Text that an edit must not add. */
  texts?: string[];
  /** The folders in which `commands` are guarded. The default is everywhere. */
  folders?: string[];
  /** Commands that must each have passed since the last edit. */
  requires?: string[];
  /** When those are due: at `FINISH`, or before a command with this prefix. */
  before?: string[];
  /** The files whose edits count. The default is all of the project's. */
  when?: string[];
  /** Prefixes and globs that pass all the same. */
  except: string[];
  /** Tells the agent what to do instead. */
  reason: string;
  action: "refuse" | "warn";
}

/** The end of the agent's turn. */
export const FINISH = "finish";

/** Each list of a draft, and its key in guards.toml. */
export const PATTERN_KEYS = {
  commands: "command",
  texts: "text",
  paths: "path",
  folders: "folder",
  requires: "require",
  before: "before",
  when: "when",
  except: "except",
} as const;

export type Patterns = Record<keyof typeof PATTERN_KEYS, string[]>;

/** Spread under a draft, it clears the lists that the draft leaves out. */
export const NO_PATTERNS = { texts: [], folders: [], requires: [], before: [], when: [] } satisfies Partial<Patterns>;

export function patternsFrom(read: (key: (typeof PATTERN_KEYS)[keyof Patterns]) => string[]): Patterns {
  return Object.fromEntries(Object.entries(PATTERN_KEYS).map(([field, key]) => [field, read(key)])) as Patterns;
}

export type GuardScope = "personal" | "team";

export interface Guard extends GuardDraft {
  id: string;
  scope: GuardScope | "built-in";
  enabled: boolean;
  /** The memory that it enforces, and goes away with. */
  memory?: number;
  /** Names that memory in any store, which its number does not. */
  memory_uid?: string;
  /** It holds only in the project with this key. */
  project?: string;
}

export function guardsFile({ home, root }: Workspace, scope: GuardScope): string {
  return scope === "personal" ? home.path("guards") : join(root, ".tidemark", "guards.toml");
}

/** The file that is obeyed. A linked worktree without the team's file, which may not be committed yet, takes the main checkout's. */
export function fileInForce(workspace: Workspace, scope: GuardScope): { path: string; stats: Stats } | undefined {
  const existing = (path: string): ReturnType<typeof fileInForce> => {
    const stats = statOf(path);
    return stats && { path, stats };
  };
  const own = existing(guardsFile(workspace, scope));
  const dirs = !own && scope === "team" && workspace.inGit ? gitDirs(workspace.root) : undefined;
  return dirs && dirs.own !== dirs.common
    ? existing(guardsFile({ ...workspace, root: dirname(dirs.common) }, scope))
    : own;
}

/** The personal file first. In the user's home folder the two files are one. */
export function guardScopes(workspace: Workspace): GuardScope[] {
  return guardsFile(workspace, "team") === guardsFile(workspace, "personal") ? ["personal"] : ["personal", "team"];
}
