/** Finds the guards that a call trips, without reading guards.toml while it is unchanged. */

import type { Stats } from "node:fs";
import { isStillChanging, stampOf } from "../../lib/stamp.ts";
import { fingerprint } from "../../lib/text.ts";
import type { Call } from "../../shell/call.ts";
import { cached } from "../../workspace/cache.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { readGuardFile } from "./file.ts";
import { fileInForce, type Guard, type GuardScope, guardScopes } from "./guard.ts";
import { keysOfCall, keysOfGuard, REQUIREMENT } from "./keys.ts";
import { type Match, matchGuard } from "./match.ts";
import { reachOf } from "./reach.ts";

/** Far more than honest guards need, and all that a clone may add to a tool call. */
const TEAM_MATCHING_MS = 250;

interface Source {
  scope: GuardScope;
  path: string;
  stats: Stats;
}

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

function candidates(workspace: Workspace, { scope, path, stats }: Source, keys: Set<string>): Indexed {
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
export function guardFiles(workspace: Workspace): Source[] {
  return guardScopes(workspace).flatMap((scope) => {
    const file = scope === "personal" || workspace.config.enabled ? fileInForce(workspace, scope) : undefined;
    return file ? { scope, ...file } : [];
  });
}

/** The guards that require a check, of any project. */
export function requirementsOf(workspace: Workspace): Guard[] {
  return guardFiles(workspace).flatMap((source) =>
    candidates(workspace, source, new Set([REQUIREMENT])).entries.map(({ guard }) => guard),
  );
}

export function deadlineFor(scope: GuardScope, deadline: number): number {
  return scope === "team" ? Math.min(deadline, Date.now() + TEAM_MATCHING_MS) : deadline;
}

/** The guards of one file that match, in its order. */
export function findHits(workspace: Workspace, source: Source, call: Call, deadline: number): Findings {
  const { entries, problems } = candidates(workspace, source, keysOfCall(call));
  const findings: Findings = { hits: [], requirements: [], problems };
  if (entries.length === 0) return findings;
  const reach = reachOf(workspace);
  const limit = deadlineFor(source.scope, deadline);
  for (const { guard } of entries) {
    if (guard.requires) findings.requirements.push(guard);
    const { call: judged, roots } = reach.narrow(guard, call);
    const match = matchGuard(guard, judged, roots, limit);
    if (match) findings.hits.push({ ...match, guard });
    if (match && guard.action === "refuse") break;
    if (Date.now() > limit)
      return {
        ...findings,
        unchecked: `${source.path}: too slow to check this call in full. Simplify its patterns.`,
      };
  }
  return findings;
}
