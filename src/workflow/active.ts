import type { Stats } from "node:fs";
import { messageOf } from "../lib/errors.ts";
import { pathWithin, statOf } from "../lib/files.ts";
import { isStillChanging, stampOf } from "../lib/stamp.ts";
import { DAY, fingerprint } from "../lib/text.ts";
import { readCached, writeCached } from "../workspace/cache.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { type Located, locateWorkflows } from "./locate.ts";
import type { Workflow } from "./workflow.ts";

export interface ActiveWorkflow extends Workflow {
  path: string;
  /** The path as seen from the worktree. */
  file: string;
}

export interface Search {
  active?: ActiveWorkflow;
  /** Files that were passed over because they are broken. */
  problems: string[];
}

type Loaded = { workflow?: Workflow; problem?: string };

/** Never throws. An unchanged file is not parsed again, and then no YAML parser is loaded. */
export async function loadWorkflow(workspace: Workspace, path: string, stats: Stats): Promise<Loaded> {
  const { home, config } = workspace;
  const stamp = `${stampOf(stats)} ${fingerprint(config["redaction.patterns"].join())}`;
  const key = { name: "workflow", subject: path, stamp, unsettled: isStillChanging(stats) };
  const known = readCached<Loaded>(home, key);
  if (known) return known.value;
  const { readWorkflow } = await import("./read.ts");
  try {
    return writeCached(home, key, { workflow: readWorkflow(path) });
  } catch (error) {
    return writeCached(home, key, { problem: messageOf(error) });
  }
}

function candidates(workspace: Workspace, touched: string | undefined): Located[] {
  const stats = touched === undefined ? undefined : statOf(touched);
  if (touched !== undefined && stats) return [{ path: touched, stats }];
  const oldest = Date.now() - workspace.config["resumption.max_age_days"] * DAY;
  return locateWorkflows(workspace).filter((file) => file.stats.mtimeMs > oldest);
}

/** The file that the session last touched, else the newest recent one. A finished workflow is never active. */
export async function searchWorkflow(workspace: Workspace, touched?: string, deadline = Infinity): Promise<Search> {
  const problems: string[] = [];
  if (!workspace.config["workflow.enabled"]) return { problems };
  for (const { path, stats } of candidates(workspace, touched)) {
    const { workflow, problem } = await loadWorkflow(workspace, path, stats);
    if (workflow && !workflow.finished)
      return { active: { path, file: pathWithin(workspace.root, path) ?? path, ...workflow }, problems };
    if (problem) problems.push(problem);
    if (Date.now() > deadline) break;
  }
  return { problems };
}
