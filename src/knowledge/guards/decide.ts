import { isAck, MAX_COMMAND_LENGTH } from "../../shell/call.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { builtInHit } from "./built-in.ts";
import type { Guard, GuardScope } from "./guard.ts";
import type { Screened } from "./lookup.ts";
import { type Hit, matchGuard } from "./match.ts";
import { reachOf } from "./reach.ts";

/** Far more than honest guards need, and all that a clone may add to a tool call. */
const TEAM_MATCHING_MS = 250;

export interface GuardDecision {
  hits: Hit[];
  /** The hit that refuses the call; the others only warn. */
  refusal?: Hit;
  /** Guards that may want a check first. Only the session can tell whether it has passed. */
  requirements: Guard[];
  problems: string[];
  /** Why a part of the call was not checked. */
  unchecked?: string;
}

export function deadlineFor(scope: GuardScope, deadline: number): number {
  return scope === "team" ? Math.min(deadline, Date.now() + TEAM_MATCHING_MS) : deadline;
}

/** Built-in, then personal, then team: nothing in a repository is matched until the user's own guards have had their say. */
export function decide(workspace: Workspace, screened: Screened | undefined, deadline: number): GuardDecision {
  const decision: GuardDecision = { hits: [], requirements: [], problems: [] };
  if (!screened) return decision;
  const { tool, call, builtIn, isCut, files } = screened;
  if (isCut)
    decision.unchecked = `this command was not checked in full: guards read only its first ${MAX_COMMAND_LENGTH} characters.`;
  // The way out of the first-turn lock is never shut.
  if (call.writes.length === 0 && call.commands.every(isAck)) return decision;
  const own = builtIn ? builtInHit(workspace, tool, call) : undefined;
  if (own) return { ...decision, hits: [own], refusal: own };
  const reach = reachOf(workspace);
  for (const { scope, path, entries, problems } of files) {
    decision.problems.push(...problems);
    const limit = deadlineFor(scope, deadline);
    for (const { guard } of entries) {
      if (guard.requires) decision.requirements.push(guard);
      const { call: judged, roots } = reach.narrow(guard, call);
      const match = matchGuard(guard, judged, roots, limit);
      if (match) decision.hits.push({ ...match, guard });
      if (match && guard.action === "refuse") return { ...decision, refusal: decision.hits.at(-1) };
      if (Date.now() <= limit) continue;
      decision.unchecked ??= `${path}: too slow to check this call in full. Simplify its patterns.`;
      break;
    }
  }
  return decision;
}
