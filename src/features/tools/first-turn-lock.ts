import type { Feature } from "../feature.ts";
import { isLocked } from "./lock-state.ts";

/** Refuses writes and commands until the agent has acknowledged its briefing. */
export const firstTurnLock: Feature = {
  name: "first-turn-lock",
  run: async (context) => (isLocked(context) ? (await import("./locked-call.ts")).judgeLockedCall(context) : undefined),
};
