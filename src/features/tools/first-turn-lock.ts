import { excerpt } from "../../lib/excerpt.ts";
import type { Session } from "../../session/session.ts";
import type { Feature } from "../feature.ts";

/** An agent that cannot or will not acknowledge is let through after this many. */
export const MAX_LOCK_REFUSALS = 3;

/** Call once the briefing has reached the agent: a session that got none is never locked. */
export function armLock({ journal }: Session): void {
  journal.append({ k: "count", name: "lock-armed", by: 1 });
}

export function isLocked({ journal, workspace }: Session): boolean {
  const { counts } = journal.state;
  if (!counts["lock-armed"] || counts.acknowledged || !workspace.config["first_turn.lock"]) return false;
  return (counts["lock-refusals"] ?? 0) < MAX_LOCK_REFUSALS;
}

/** Opens the lock. Returns a line for the user if it was closed. */
export function acknowledge(session: Session, intent: string): string | undefined {
  if (!isLocked(session)) return undefined;
  session.journal.append({ k: "count", name: "acknowledged", by: 1 });
  const stated = excerpt(intent, 200);
  return `the agent acknowledged its briefing${stated ? `: ${stated}` : "."}`;
}

/** Refuses writes and commands until the agent has acknowledged its briefing. */
export const firstTurnLock: Feature = {
  name: "first-turn-lock",
  run: async (context) => (isLocked(context) ? (await import("./locked-call.ts")).judgeLockedCall(context) : undefined),
};
