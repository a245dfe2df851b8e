/** Where a guard holds. A call can reach beyond the session's worktree: into another of the project's, or into a stranger. */
import { pathWithin } from "../../lib/files.ts";
import type { Call } from "../../shell/call.ts";
import { workingFolder } from "../../shell/pushes.ts";
import { folderOf } from "../../shell/writes.ts";
import { projectKeys } from "../../workspace/project-identity.ts";
import { findRoot, type Workspace } from "../../workspace/workspace.ts";
import type { Guard } from "./guard.ts";

/** A call that names more folders than this is judged, in the others, as if it stayed in the session's worktree. */
const MAX_FOLDERS = 100;

export type Holder = Partial<Pick<Guard, "scope" | "project">>;

export interface Reach {
  /** The top of the project's worktree that holds `folder`. Undefined in a repository where the guard does not hold. */
  rootOf(guard: Holder, folder: string | undefined): string | undefined;
  /** The part of a call that the guard may judge, and the folders that its globs start from. */
  narrow(guard: Holder, call: Call): { call: Call; roots: string[] };
}

/** It remembers what it has looked up, so make one for each call. */
export function reachOf({ root: own, home, env }: Workspace): Reach {
  const tops = new Map<string, string>();
  const keys = new Map<string, string[]>();
  const keysOf = (root: string): string[] =>
    keys.get(root) ?? keys.set(root, projectKeys({ home, root })).get(root) ?? [];
  const isOurs = (root: string): boolean => root === own || keysOf(root).some((key) => keysOf(own).includes(key));

  /** A folder outside git, or in a submodule, counts as the session's worktree. */
  function topOf(folder = own): string {
    if (folder === own || tops.has(folder) || tops.size >= MAX_FOLDERS) return tops.get(folder) ?? own;
    const { root, inGit } = findRoot(folder, env);
    const top = !inGit || (pathWithin(own, root) !== undefined && !isOurs(root)) ? own : root;
    tops.set(folder, top);
    return top;
  }

  function rootOf({ project }: Holder, folder: string | undefined): string | undefined {
    const top = topOf(folder);
    return (project === undefined ? isOurs(top) : keysOf(top).includes(project)) ? top : undefined;
  }

  function narrow(guard: Holder, call: Call): { call: Call; roots: string[] } {
    const isEverywhere = guard.scope === "personal" && guard.project === undefined;
    const folders = call.commands.map((command) => workingFolder(command, call.userHome));
    const commands = call.commands.filter((_, index) => isEverywhere || rootOf(guard, folders[index]));
    // Removing a whole worktree is no write within it.
    const written = call.writes.map(folderOf);
    const roots = [own, call.cwd, ...folders, ...written].flatMap((folder) => rootOf(guard, folder) ?? []);
    if (isEverywhere) roots.push(topOf(call.cwd));
    return { call: { ...call, commands }, roots: [...new Set(roots)] };
  }

  return { rootOf, narrow };
}
