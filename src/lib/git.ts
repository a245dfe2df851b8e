/** Reads git's own files: starting `git` would cost a hook more than all its other work, and would obey the repository's config. */
import { basename, dirname, join, resolve } from "node:path";
import { canonicalPath, peekText, statOf } from "./files.ts";
import { redact } from "./redact.ts";

const MAX_PACKED_REFS_BYTES = 32 * 1024 * 1024;

export interface GitDirs {
  /** This worktree's HEAD and index. */
  own: string;
  /** Refs, config and hooks, shared by all worktrees. */
  common: string;
}

export interface GitState {
  /** Redacted, since it is stored and shown. Null when HEAD is detached. */
  branch: string | null;
  /** Null before the first commit. */
  head: string | null;
}

/** The nearest folder, from `start` upwards, for which `test` holds. */
export function findUp(start: string, test: (dir: string) => boolean): string | undefined {
  for (let dir = start; ; dir = dirname(dir)) {
    if (test(dir)) return dir;
    if (dirname(dir) === dir) return undefined;
  }
}

export function gitDirs(root: string): GitDirs | undefined {
  const dotGit = join(root, ".git");
  const stats = statOf(dotGit);
  if (!stats) return undefined;
  if (stats.isDirectory()) return { own: dotGit, common: dotGit };
  const pointer = peekText(dotGit)?.trim();
  if (!pointer?.startsWith("gitdir:")) return undefined;
  const own = resolve(root, pointer.slice("gitdir:".length).trim());
  return { own, common: resolve(own, peekText(join(own, "commondir"))?.trim() ?? ".") };
}

/** The top folder of the repository's main worktree, which is `root` itself unless that is a linked one. */
export function mainWorktree(root: string, dirs = gitDirs(root)): string {
  if (!dirs || dirs.own === dirs.common) return root;
  return canonicalPath(basename(dirs.common) === ".git" ? dirname(dirs.common) : dirs.common);
}

export function gitState(root: string): GitState | undefined {
  const dirs = gitDirs(root);
  const head = dirs && peekText(join(dirs.own, "HEAD"))?.trim();
  if (!dirs || !head) return undefined;
  if (!head.startsWith("ref: ")) return { branch: null, head: asCommit(head) };
  const ref = head.slice("ref: ".length);
  // A repository in the reftable format keeps this stand-in in HEAD.
  if (ref === "refs/heads/.invalid") return { branch: null, head: null };
  return { branch: redact(ref.replace("refs/heads/", "")), head: asCommit(resolveRef(dirs.common, ref)) };
}

function asCommit(text: string | undefined): string | null {
  return text && /^[0-9a-f]{40,64}$/.test(text) ? text : null;
}

function resolveRef(common: string, ref: string): string | undefined {
  const loose = peekText(join(common, ref));
  if (loose) return loose.trim();
  const packed = peekText(join(common, "packed-refs"), MAX_PACKED_REFS_BYTES) ?? "";
  const at = packed.indexOf(` ${ref}\n`);
  return at === -1 ? undefined : packed.slice(packed.lastIndexOf("\n", at) + 1, at);
}

/** The repository's own config, as `remote.origin.url` → value. Includes are not followed. */
export function gitConfig(dirs: GitDirs): Map<string, string> {
  const values = new Map<string, string>();
  let section = "";
  for (const raw of (peekText(join(dirs.common, "config")) ?? "").split("\n")) {
    const line = raw.trim();
    const equals = line.indexOf("=");
    if (line.startsWith("[")) {
      const [name = "", subsection] = line.slice(1, line.lastIndexOf("]")).split('"');
      section = name.trim().toLowerCase() + (subsection ? `.${subsection}` : "");
    } else if (equals > 0 && line[0] !== "#" && line[0] !== ";") {
      const value = line.slice(equals + 1).trim();
      values.set(`${section}.${line.slice(0, equals).trim().toLowerCase()}`, value.replaceAll('"', ""));
    }
  }
  return values;
}
