/** What the hot hooks ask before they load the code of required checks. */
import { requirementsOf } from "../../knowledge/guards/lookup.ts";
import { number } from "../../lib/shape.ts";
import type { Session } from "../../session/session.ts";
import { slice } from "../../session/slices.ts";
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

export function mayAffectChecks(context: HookContext<"post-tool">): boolean {
  const { tool, outcome } = context.event;
  return (
    (tool.kind === "shell" || (tool.kind === "write" && !outcome.failed)) && context.once(requirementsOf).length > 0
  );
}
