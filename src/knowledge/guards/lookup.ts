/** Finds the guards that a call trips, without reading guards.toml while it is unchanged. */

import type { Stats } from "node:fs";
import { statOf } from "../../lib/files.ts";
import { isStillChanging, stampOf } from "../../lib/stamp.ts";
import { fingerprint } from "../../lib/text.ts";
import type { Call } from "../../shell/call.ts";
import { cached } from "../../workspace/cache.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { readGuardFile } from "./file.ts";
import { type Guard, type GuardScope, guardScopes, guardsFile } from "./guard.ts";
import { keysOfCall, keysOfGuard, REQUIREMENT } from "./keys.ts";
import { type Match, matchGuard } from "./match.ts";
import { reachOf } from "./reach.ts";

/** Far more than honest guards need, and all that a clone may add to a tool call. */
const TEAM_MATCHING_MS = 250;

export interface Hit extends Match {
  guard: Guard;
}

export interface Findings {
  hits: Hit[];
  /** Guards that may want a check first. Only the session can tell whether it has passed. */
  requirements: Guard[];
  problems: string[];
  /** Why a part of the call was not checked. */
  unchecked?: string;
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

/** The files that exist and apply here, the personal one first. */
export function guardFiles(workspace: Workspace): { scope: GuardScope; stats: Stats }[] {
  return guardScopes(workspace).flatMap((scope) => {
    const stats = scope === "personal" || workspace.config.enabled ? statOf(guardsFile(workspace, scope)) : undefined;
    return stats ? { scope, stats } : [];
  });
}

/** The guards that require a check, of any project. */
export function requirementsOf(workspace: Workspace): Guard[] {
  return guardFiles(workspace).flatMap(({ scope, stats }) =>
    candidates(workspace, scope, stats, new Set([REQUIREMENT])).entries.map(({ guard }) => guard),
  );
}

export function deadlineFor(scope: GuardScope, deadline: number): number {
  return scope === "team" ? Math.min(deadline, Date.now() + TEAM_MATCHING_MS) : deadline;
}

/** The guards of one file that match, in its order. */
export function findHits(
  workspace: Workspace,
  scope: GuardScope,
  stats: Stats,
  call: Call,
  deadline: number,
): Findings {
  const { entries, problems } = candidates(workspace, scope, stats, keysOfCall(call));
  const findings: Findings = { hits: [], requirements: [], problems };
  if (entries.length === 0) return findings;
  const reach = reachOf(workspace);
  const limit = deadlineFor(scope, deadline);
  for (const { guard } of entries) {
    if (guard.requires) findings.requirements.push(guard);
    const { call: judged, roots } = reach.narrow(guard, call);
    const match = matchGuard(guard, judged, roots, limit);
    if (match) findings.hits.push({ ...match, guard });
    if (match && guard.action === "refuse") break;
    if (Date.now() > limit)
      return {
        ...findings,
        unchecked: `${guardsFile(workspace, scope)}: too slow to check this call in full. Simplify its patterns.`,
      };
  }
  return findings;
}
