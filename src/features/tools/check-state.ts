/** What the hot hooks ask before they load the code of required checks. */

import { keysOfCall, prefixKey } from "../../knowledge/guards/keys.ts";
import { requirementsOf } from "../../knowledge/guards/lookup.ts";
import { number } from "../../lib/shape.ts";
import type { Session } from "../../session/session.ts";
import { slice } from "../../session/slices.ts";
import { readCall } from "../../shell/call.ts";
import { userHome } from "../../workspace/home.ts";
import type { HookContext } from "../feature.ts";

/** When a check last became due, when the agent was last sent back, and when a turn with edits last ended. */
export const TURN = slice("checked-turn", "session", { editedAt: number, sentBackAt: number, endedAt: number });

/** An interrupted turn has no end of its own, so the next prompt ends it. */
export function turnStart({ journal }: Session): number {
  return Math.max(journal.state.turnAt, journal.get(TURN).endedAt);
}

export function wasEditedInTurn(session: Session): boolean {
  return session.journal.get(TURN).editedAt > turnStart(session);
}

/** Most commands write nothing, name no file and are no required check. */
export function mayAffectChecks(context: HookContext<"post-tool">): boolean {
  const { tool, outcome, cwd } = context.event;
  const guards =
    tool.kind === "shell" || (tool.kind === "write" && !outcome.failed) ? context.once(requirementsOf) : [];
  if (tool.kind !== "shell" || guards.length === 0) return guards.length > 0;
  const call = readCall(tool, cwd, userHome(context.workspace.env));
  if (call.writes.length > 0 || /\w\.[a-z]/i.test(tool.command)) return true;
  const keys = keysOfCall(call);
  return guards.some(({ requires = [] }) => requires.some((check) => keys.has(prefixKey(check))));
}
