/** Finds the guards that a call trips, without reading guards.toml while it is unchanged. */

import type { Stats } from "node:fs";
import { isStillChanging, stampOf } from "../../lib/stamp.ts";
import { fingerprint } from "../../lib/text.ts";
import { type Call, followLinks } from "../../shell/call.ts";
import { cached } from "../../workspace/cache.ts";
import { projectKeys } from "../../workspace/project-identity.ts";
import { findRoot, type Workspace } from "../../workspace/workspace.ts";
import { readGuardFile } from "./file.ts";
import { type Guard, type GuardScope, guardsFile } from "./guard.ts";
import { keysOfCall, keysOfGuard } from "./keys.ts";
import { type Match, matchGuard } from "./match.ts";

/** Far more than honest guards need, and all that a clone may add to a tool call. */
const TEAM_MATCHING_MS = 250;

export interface Hit extends Match {
  guard: Guard;
}

export interface Findings {
  hits: Hit[];
  problems: string[];
}

/** Six characters a key. Two keys that share a digest cost only a closer look. */
function digestOf(key: string): string {
  return ` ${fingerprint(key).slice(0, 5)}`;
}

function candidates(workspace: Workspace, scope: GuardScope, stats: Stats, keys: Set<string>): Indexed {
  const path = guardsFile(workspace, scope);
  const key = { subject: `${scope} ${path}`, stamp: stampOf(stats), unsettled: isStillChanging(stats) };
  let loaded: Indexed | undefined;
  const load = (): Indexed => {
    loaded ??= cached(workspace.home, { ...key, name: "guards" }, () => {
      const { guards, problems } = readGuardFile(path, scope);
      const enabled = guards.filter((guard) => guard.enabled);
      return { entries: enabled.map((guard) => ({ guard, keys: keysOfGuard(guard) })), problems };
    });
    return loaded;
  };
  const { digests, problems } = cached(workspace.home, { ...key, name: "guard-keys" }, () => ({
    digests: [...new Set(load().entries.flatMap((entry) => entry.keys))].map(digestOf).join(""),
    problems: load().problems,
  }));
  for (const each of keys) {
    if (digests.includes(digestOf(each)))
      return { entries: load().entries.filter((entry) => entry.keys.some((own) => keys.has(own))), problems };
  }
  return { entries: [], problems };
}

interface Indexed {
  entries: { guard: Guard; keys: string[] }[];
  problems: string[];
}

/** The guards of one file that match, in its order. */
export function findHits(
  workspace: Workspace,
  scope: GuardScope,
  stats: Stats,
  given: Call,
  deadline: number,
): Findings {
  const path = guardsFile(workspace, scope);
  const call = followLinks(given);
  const { entries, problems } = candidates(workspace, scope, stats, keysOfCall(call));
  const hits: Hit[] = [];
  if (entries.length === 0) return { hits, problems };
  // A subagent may work in a worktree of its own.
  const roots = [...new Set([workspace.root, findRoot(call.cwd, workspace.env).root])];
  const limit = scope === "team" ? Math.min(deadline, Date.now() + TEAM_MATCHING_MS) : deadline;
  let projects: string[] | undefined;
  for (const { guard } of entries) {
    const match = matchGuard(guard, call, roots, limit);
    if (!match && Date.now() > limit)
      return { hits, problems: [...problems, `${path}: too slow to check in full. Simplify its patterns.`] };
    if (!match) continue;
    if (guard.project !== undefined) {
      projects ??= projectKeys(workspace);
      if (!projects.includes(guard.project)) continue;
    }
    hits.push({ ...match, guard });
    if (guard.action === "refuse") break;
  }
  return { hits, problems };
}
