import { excerpt } from "../../lib/excerpt.ts";
import { flag, number } from "../../lib/shape.ts";
import type { Session } from "../../session/session.ts";
import { slice } from "../../session/slices.ts";

/** An agent that cannot or will not acknowledge is let through after this many. */
export const MAX_LOCK_REFUSALS = 3;

export const LOCK = slice("first-turn-lock", "session", {
  /** The briefing has reached the agent. A session that got none is never locked. */
  armed: flag,
  acknowledged: flag,
  refusals: number,
  /** `tidemark ack` commands that the pre-tool hook has served, and that have yet to run. */
  ackCommands: number,
});

export function isLocked({ journal, workspace }: Session): boolean {
  if (!workspace.config["first_turn.lock"]) return false;
  const { armed, acknowledged, refusals } = journal.get(LOCK);
  return armed && !acknowledged && refusals < MAX_LOCK_REFUSALS;
}

/** Opens the lock. Returns a line for the user if it was closed. */
export function acknowledge(session: Session, intent: string): string | undefined {
  if (!isLocked(session)) return undefined;
  session.journal.set(LOCK, { acknowledged: true });
  const stated = excerpt(intent, 200);
  return `the agent acknowledged its briefing${stated ? `: ${stated}` : "."}`;
}
