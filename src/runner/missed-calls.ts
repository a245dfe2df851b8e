/**
 * Where the MCP server is the post-tool hook, a session without that server never hears how a call ended.
 * This notices such a session; `catch-up.ts` then reads the results from the transcript.
 */

import type { HookContext } from "../features/feature.ts";
import { requirementsOf } from "../knowledge/guards/lookup.ts";
import { isAlive } from "../lib/process.ts";
import { number } from "../lib/shape.ts";
import { slice } from "../session/slices.ts";
import { mayServeResults } from "./traits.ts";

/** The agent's process that last reported a result, and the server that heard it: 0 for a hook process. */
const HEARD = slice("heard", "session", { agent: number, server: number });

/** In this process of the agent's, results after the time `since` may have been missed. Their calls start at `position`. */
export const MISSED = slice("missed", "session", { agent: number, position: number, since: number });

function isWatched(context: HookContext): boolean {
  const { host, workspace } = context;
  return mayServeResults(host) && (workspace.config.enabled || context.once(requirementsOf).length > 0);
}

/** A failure is always told to a hook process, so it proves nothing. */
export function noteHeard(context: HookContext): void {
  const { event, journal } = context;
  const agent = event.pid ?? journal.state.pid;
  if (event.kind !== "post-tool" || event.outcome.failed || !agent || !isWatched(context)) return;
  const server = event.served ? process.pid : 0;
  const known = journal.get(HEARD);
  if (known.agent !== agent || known.server !== server) journal.set(HEARD, { agent, server });
  if (journal.get(MISSED).agent !== 0) journal.set(MISSED, { agent: 0 });
}

/** Also true from a session's first call to its first result. */
export function mayMissResults(context: HookContext): boolean {
  const { kind, pid } = context.event;
  if (!pid || (kind !== "pre-tool" && kind !== "stop" && kind !== "prompt") || !isWatched(context)) return false;
  const { agent, server } = context.journal.get(HEARD);
  if (agent === pid && (server === 0 || isAlive(server))) return false;
  return kind === "pre-tool" || context.journal.get(MISSED).agent === pid;
}
