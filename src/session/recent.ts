/** Which sessions a worktree has had. Its index is append-only, so the newest are found in the tail however many there are. */

import { statOf, withFile } from "../lib/files.ts";
import { asString, parseObject } from "../lib/json.ts";
import { findFromEnd } from "../lib/lines.ts";
import type { Host } from "../model/host.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { findHost, openSession, type Runtime, type Session } from "./session.ts";

const MAX_INDEX_BYTES = 256 * 1024;

function indexPath({ home, root }: Workspace): string {
  return home.pathFor("worktrees", root, ".jsonl");
}

/** Makes this the worktree's newest session. */
export function markRecent({ workspace, host, id }: Session): void {
  if (id === "") return;
  workspace.home.append(indexPath(workspace), JSON.stringify({ v: 1, host: host.name, id }), MAX_INDEX_BYTES);
}

/** When the session last did something, in epoch milliseconds. */
export function lastActive({ journal, host, transcript }: Session): number {
  // Other sessions append to a journal too, so its file's time can only be an upper bound.
  const journalled = Math.min(journal.state.activeAt, (journal.path && statOf(journal.path)?.mtimeMs) || 0);
  return Math.max(journalled, (transcript && host.transcript.stat(transcript)?.modified) || 0);
}

export const NEIGHBOURS = 4;

function readNeighbours(session: Session): Session[] {
  return recentSessions(session, NEIGHBOURS, session);
}

/** The few sessions that came last before or beside this one. */
export function neighboursOf(runtime: Runtime, session?: Session): Session[] {
  return session ? session.once(readNeighbours) : recentSessions(runtime, NEIGHBOURS);
}

/** The worktree's sessions on every host, the most recently active first. */
export function recentSessions(runtime: Runtime, limit: number, except?: Session): Session[] {
  const found = new Map<string, { host: Host; id: string }>();
  let previous: Buffer | undefined;
  const collect = (line: Buffer): true | undefined => {
    // A session adds a line with each prompt.
    if (previous?.equals(line)) return undefined;
    previous = line;
    const entry = parseObject(line);
    const host = findHost(runtime, entry?.host);
    const id = asString(entry?.id);
    if (host && id && !(host === except?.host && id === except.id)) found.set(`${host.name} ${id}`, { host, id });
    return found.size >= limit || undefined;
  };
  const path = indexPath(runtime.workspace);
  [path, `${path}.1`].some((index) => withFile(index, (file) => findFromEnd(file, collect, MAX_INDEX_BYTES * 2)));
  return [...found.values()]
    .map(({ host, id }) => openSession(runtime, host, id))
    .filter((session) => session.journal.state.root === runtime.workspace.root)
    .map((session) => ({ session, time: lastActive(session) }))
    .sort((a, b) => b.time - a.time)
    .map(({ session }) => session);
}
