/** How far the hooks have read a session for rules, and whether they are to read it at all. */
import { peekObject } from "../../lib/files.ts";
import { asCount, asObject } from "../../lib/json.ts";
import { hasChanged } from "../../session/follow.ts";
import { isScripted } from "../../session/scripted.ts";
import type { Session } from "../../session/session.ts";
import type { Bookmark } from "./statements.ts";

interface Progress {
  v: 1;
  bookmark: Bookmark;
  /** The session's count of prompts, if it had ended and was read to its end. */
  finishedAt?: number;
}

function progressPath({ workspace, transcript }: Session): string {
  return workspace.home.cachePath("proposed", transcript ?? "");
}

export function readProgress(session: Session): Progress | undefined {
  const stored = peekObject(progressPath(session));
  const isSound = stored?.v === 1 && asCount(asObject(asObject(stored.bookmark).cursor).position) !== undefined;
  return isSound ? (stored as unknown as Progress) : undefined;
}

export function saveProgress(session: Session, bookmark: Bookmark, done: boolean): void {
  const { ended, prompts } = session.journal.state;
  const progress: Progress = { v: 1, bookmark, finishedAt: done && ended ? prompts : undefined };
  session.workspace.home.write(progressPath(session), JSON.stringify(progress));
}

/** Whether its transcript may hold prompts that no hook has read. Hosts add bookkeeping after the end, which is not worth a read. */
export function hasUnread(session: Session): boolean {
  const { host, transcript, journal } = session;
  const progress = readProgress(session);
  if (transcript === undefined || (journal.state.ended && progress?.finishedAt === journal.state.prompts)) return false;
  const ref = host.transcript.stat(transcript);
  return ref !== undefined && (hasChanged(ref, progress?.bookmark.cursor) || progress?.bookmark.rewound === true);
}

/** A script's prompts are seldom the user's own words. */
export function teachesRules(session: Session): boolean {
  const { config } = session.workspace;
  return config["memory.enabled"] && (config["memory.from_scripts"] || !isScripted(session));
}
