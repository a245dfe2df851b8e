/**
 * Where the MCP server is the post-tool hook, a session without that server never hears how a call ended.
 * This notices such a session; `catch-up.ts` then reads the results from the transcript.
 */

import type { HookContext } from "../features/feature.ts";
import { requirementsOf } from "../knowledge/guards/lookup.ts";
import { isAlive } from "../lib/process.ts";
import { number } from "../lib/shape.ts";
import type { Journal } from "../session/journal.ts";
import { slice } from "../session/slices.ts";

/** The agent's process that last reported a result, and the server that heard it: 0 for a hook process. */
const HEARD = slice("heard", "session", { agent: number, server: number });

/** In this process of the agent's, results after the time `since` may have been missed. Their calls start at `position`. */
export const MISSED = slice("missed", "session", { agent: number, position: number, since: number });

/** Where an agent does not name its process, all count as one. */
export function agentOf({ event, journal }: HookContext): number {
  return event.pid ?? journal.state.pid ?? -1;
}

export function isHeard(journal: Journal, agent: number): boolean {
  const known = journal.get(HEARD);
  return known.agent === agent && (known.server === 0 || isAlive(known.server));
}

function isWatched(context: HookContext): boolean {
  return context.workspace.config.enabled || context.once(requirementsOf).length > 0;
}

/** A failure may be told to a hook process beside the server, so it proves nothing. */
export function noteHeard(context: HookContext): void {
  const { event, journal, host } = context;
  if (event.kind !== "post-tool" || event.outcome.failed || !host.expectsServer || !isWatched(context)) return;
  const [agent, server] = [agentOf(context), event.served ? process.pid : 0];
  const known = journal.get(HEARD);
  // A subagent's server may end before the session's own.
  const isNews = event.subagent ? !isHeard(journal, agent) : known.agent !== agent || known.server !== server;
  if (isNews) journal.set(HEARD, { agent, server });
  if (journal.get(MISSED).agent !== 0) journal.set(MISSED, { agent: 0 });
}

/** Also true from a session's first call to its first result. */
export function mayMissResults(context: HookContext): boolean {
  const { event, journal, host, workspace } = context;
  if (!host.expectsServer || isHeard(journal, agentOf(context))) return false;
  const isUnderWay =
    (event.kind === "stop" || event.kind === "prompt") && journal.get(MISSED).agent === agentOf(context);
  if (event.kind !== "pre-tool" && !isUnderWay) return false;
  return host.expectsServer(event, workspace.env, workspace.root) && isWatched(context);
}
