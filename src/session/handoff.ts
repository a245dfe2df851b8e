/** `tidemark resume --cli` puts the briefing in an agent's first prompt, and leaves word so that its hooks send no second one. */

import { asCount, asString } from "../lib/json.ts";
import { MINUTE } from "../lib/text.ts";
import type { HostName } from "../model/event.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { findHost, openSession, type Session } from "./session.ts";

/** Time enough to log in and to trust the folder. */
const EXPIRY_MS = 10 * MINUTE;

/** A file, since some agents' hooks do not see the variables of their launch. */
function handoffPath({ home, root }: Workspace, to: HostName): string {
  return home.pathFor("worktrees", root, `.handoff-${to}.json`);
}

/** Returns what withdraws it. */
export function announceHandoff({ workspace, host, id, transcript }: Session, to: HostName): () => void {
  const path = handoffPath(workspace, to);
  workspace.home.write(path, JSON.stringify({ v: 1, t: Date.now(), host: host.name, id, transcript }));
  return () => void workspace.home.remove(path);
}

/** The session whose briefing this new one was started with. Only one session gets it. */
export function takeHandoff(session: Session): Session | undefined {
  const word = session.workspace.home.take(handoffPath(session.workspace, session.host.name));
  const host = findHost(session, word?.host);
  if (word?.v !== 1 || !host) return undefined;
  if (Math.abs(Date.now() - (asCount(word.t) ?? 0)) > EXPIRY_MS) return undefined;
  return openSession(session, host, asString(word.id) ?? "", asString(word.transcript));
}
