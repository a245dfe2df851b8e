import { isAlive } from "../lib/process.ts";
import { DAY, MINUTE } from "../lib/text.ts";
import { lastActive, NEIGHBOURS, neighboursOf, recentSessions } from "./recent.ts";
import { repairJournal } from "./repair.ts";
import { isScripted } from "./scripted.ts";
import type { Runtime, Session } from "./session.ts";
import type { Snapshot } from "./snapshot/snapshot.ts";
import { hasOwnChanges, loadSnapshot } from "./snapshot/store.ts";

/** How many sessions are opened, in rounds, until one has work. */
const LOOK_BACK = [NEIGHBOURS, 60, 1000];
const CLEARED_AMONG = 20;
const BUSY_WITHIN_MS = 2 * MINUTE;

export interface PastSession {
  session: Session;
  snapshot: Snapshot;
  /** Milliseconds since it was last active. */
  age: number;
}

export interface EarlierWork {
  /** The worktree's latest session that is neither busy, empty nor stale. */
  last?: PastSession;
  /** Newer ones that are still at work. */
  busy: PastSession[];
}

export function describePast(session: Session): PastSession {
  repairJournal(session);
  return { session, snapshot: loadSnapshot(session), age: Math.max(0, Date.now() - lastActive(session)) };
}

/** A run of sessions with nothing in them, as a script leaves, must not hide the real work behind it. */
function* candidates(runtime: Runtime, except: Session | undefined): Generator<Session> {
  const seen = new Set<string | undefined>();
  for (const limit of LOOK_BACK) {
    const sessions = limit === NEIGHBOURS ? neighboursOf(runtime, except) : recentSessions(runtime, limit, except);
    for (const session of sessions) {
      if (Date.now() > runtime.deadline && limit > NEIGHBOURS) return;
      if (!seen.has(session.journal.path)) yield session;
      seen.add(session.journal.path);
    }
    if (sessions.length < limit) return;
  }
}

/** The session that `/clear` has just ended: that of the same process or, where none is named, the one that ended last. */
function clearedBy(session: Session): Session | undefined {
  const { pid } = session.journal.state;
  const endedAt = ({ journal }: Session): number => (journal.state.ended && journal.records("end").at(-1)?.t) || 0;
  return recentSessions(session, CLEARED_AMONG, session)
    .filter(({ host, journal }) => host === session.host && (journal.state.pid ?? pid) === (pid ?? journal.state.pid))
    .map((each) => ({ each, time: endedAt(each) || (pid === undefined ? 0 : lastActive(each)) }))
    .sort((a, b) => b.time - a.time)[0]?.each;
}

export function findEarlierWork(runtime: Runtime, except?: Session): EarlierWork {
  if (except?.journal.state.source !== "clear") return latestWork(runtime, candidates(runtime, except));
  const cleared = clearedBy(except);
  const past = cleared && describePast(cleared);
  return { last: past && hasWork(past) ? past : undefined, busy: [] };
}

/** `sessions` come latest first. A script's passing question counts only where there is nothing else. */
export function latestWork(runtime: Runtime, sessions: Iterable<Session>): EarlierWork {
  const busy: PastSession[] = [];
  const maxAge = runtime.workspace.config["resumption.max_age_days"] * DAY;
  let passing: PastSession | undefined;
  for (const session of sessions) {
    if (Date.now() - lastActive(session) >= maxAge) break;
    const past = describePast(session);
    if (isPassing(past)) passing ??= hasWork(past) && !isBusy(past) ? past : undefined;
    else if (isBusy(past)) busy.push(past);
    else if (hasWork(past)) return { last: past, busy };
  }
  return { last: passing, busy };
}

/** A scripted run that changed nothing. */
export function isPassing({ session }: PastSession): boolean {
  return isScripted(session) && !hasOwnChanges(session);
}

function hasWork({ snapshot: { goal, files_edited, notes }, session }: PastSession): boolean {
  return goal !== null || files_edited.length > 0 || notes.length > 0 || session.journal.state.checkpoint !== undefined;
}

/** Its turn is unfinished, it was active just now, and nothing shows that it has gone. */
export function isBusy({ session, snapshot, age }: PastSession): boolean {
  const { ended, pid } = session.journal.state;
  return snapshot.turn_open && age < BUSY_WITHIN_MS && !ended && (pid === undefined || isAlive(pid));
}
