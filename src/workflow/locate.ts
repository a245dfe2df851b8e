/** Where a worktree's workflow files are, found without walking the repository. */
import type { Stats } from "node:fs";
import { join } from "node:path";
import { listDir, pathWithin, peekText, statOf } from "../lib/files.ts";
import { gitDirs } from "../lib/git.ts";
import { asString, parseObject } from "../lib/json.ts";
import { MINUTE } from "../lib/text.ts";
import { cached } from "../workspace/cache.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { isWorkflowFile, WORKFLOW_FILE } from "./workflow.ts";

const MAX_SIBLINGS = 200;
const MAX_WALKED_FOLDERS = 3000;
const WALK_MS = 50;
/** A tree this small is cheap enough to walk every time. */
const SMALL_TREE_FOLDERS = 16;
const REWALK_EVERY_MS = 30 * MINUTE;
const MAX_KNOWN_BYTES = 16 * 1024;

export interface Located {
  path: string;
  stats: Stats;
}

function knownFile({ home, root }: Workspace): string {
  return home.pathFor("worktrees", root, ".workflows.jsonl");
}

function knownPaths(workspace: Workspace): string[] {
  const lines = peekText(knownFile(workspace))?.split("\n") ?? [];
  return lines.flatMap((line) => (line && asString(parseObject(line)?.path)) || []);
}

/** Lets later sessions find a workflow that lies off the usual paths. */
export function rememberWorkflow(workspace: Workspace, path: string): void {
  if (knownPaths(workspace).at(-1) === path) return;
  workspace.home.append(knownFile(workspace), JSON.stringify({ v: 1, path }), MAX_KNOWN_BYTES);
}

function walk(top: string): { paths: string[]; folders: number } {
  const deadline = Date.now() + WALK_MS;
  const [queue, paths]: [string[], string[]] = [[top], []];
  for (const folder of queue) {
    if (Date.now() > deadline) break;
    for (const entry of listDir(folder)) {
      const skipped = entry.name.startsWith(".") || entry.name === "node_modules" || queue.length >= MAX_WALKED_FOLDERS;
      if (isWorkflowFile(entry.name)) paths.push(join(folder, entry.name));
      else if (entry.isDirectory() && !skipped) queue.push(join(folder, entry.name));
    }
  }
  return { paths, folders: queue.length };
}

/** A project keeps workflows at any depth under `work/`. A large tree is walked again when git has moved, or after a while. */
function underWork({ home, root }: Workspace, project: string): string[] {
  const work = join(project, "work");
  const stats = statOf(work);
  if (!stats) return [];
  const moved = statOf(join(gitDirs(root)?.own ?? root, "logs", "HEAD"))?.mtimeMs;
  const stamp = `${stats.mtimeMs} ${moved} ${Math.floor(Date.now() / REWALK_EVERY_MS)}`;
  const found = cached(home, { name: "workflow-paths", subject: work, stamp }, () => walk(work));
  return found.folders <= SMALL_TREE_FOLDERS ? walk(work).paths : found.paths;
}

/** The workflow files of the active project, or of the repository when it has none, the newest first. */
export function locateWorkflows(workspace: Workspace): Located[] {
  const { root, projectDir } = workspace;
  const base = projectDir ?? root;
  const folder = join(base, "orchestration");
  const inFolder = listDir(folder)
    .slice(0, MAX_SIBLINGS)
    .flatMap((entry) => {
      if (isWorkflowFile(entry.name)) return join(folder, entry.name);
      return entry.isDirectory() ? join(folder, entry.name, WORKFLOW_FILE) : [];
    });
  const paths = new Set([
    join(base, WORKFLOW_FILE),
    join(base, "ORCHESTRATION.yml"),
    ...inFolder,
    ...(projectDir ? underWork(workspace, projectDir) : []),
    ...knownPaths(workspace).filter((path) => pathWithin(base, path) !== undefined),
  ]);
  const located = [...paths].flatMap((path) => {
    const stats = statOf(path);
    return stats ? { path, stats } : [];
  });
  return located.sort((a, b) => b.stats.mtimeMs - a.stats.mtimeMs);
}
