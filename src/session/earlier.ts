import { codeOf } from "../lib/errors.ts";
import { DAY, MINUTE } from "../lib/text.ts";
import { lastActive, NEIGHBOURS, neighboursOf, recentSessions } from "./recent.ts";
import { repairJournal } from "./repair.ts";
import type { Runtime, Session } from "./session.ts";
import type { Snapshot } from "./snapshot/snapshot.ts";
import { loadSnapshot } from "./snapshot/store.ts";

const FURTHEST_BACK = 60;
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
  const near = neighboursOf(runtime, except);
  yield* near;
  if (near.length < NEIGHBOURS) return;
  const paths = near.map(({ journal }) => journal.path);
  yield* recentSessions(runtime, FURTHEST_BACK, except).filter(({ journal }) => !paths.includes(journal.path));
}

export function findEarlierWork(runtime: Runtime, except?: Session): EarlierWork {
  const busy: PastSession[] = [];
  const maxAge = runtime.workspace.config["resumption.max_age_days"] * DAY;
  for (const session of candidates(runtime, except)) {
    if (Date.now() - lastActive(session) >= maxAge) break;
    const past = describePast(session);
    if (isBusy(past)) busy.push(past);
    else if (hasWork(past)) {
      return { last: past, busy };
    }
  }
  return { busy };
}

function hasWork({ snapshot: { goal, files_edited, notes }, session }: PastSession): boolean {
  return goal !== null || files_edited.length > 0 || notes.length > 0 || session.journal.state.checkpoint !== undefined;
}

/** Its turn is unfinished, it was active just now, and nothing shows that it has gone. */
export function isBusy({ session, snapshot, age }: PastSession): boolean {
  const { ended, pid } = session.journal.state;
  return snapshot.turn_open && age < BUSY_WITHIN_MS && !ended && (pid === undefined || isAlive(pid));
}

function isAlive(pid: number): boolean {
  try {
    // Signal 0 only asks whether the process exists.
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) !== "ESRCH";
  }
}
