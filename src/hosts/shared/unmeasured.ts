import { asCount, type Json } from "../../lib/json.ts";
import type { Entry } from "../../model/transcript.ts";

/** After this many replies in a row with no usage, the fill is unknown. Some gateways leave it out of a reply's first parts only. */
export const MAX_UNMEASURED = 3;

/** A parser yields `unmeasured` for each such reply. Only the one that makes the fill unknown is passed on. */
export function isPassedOn({ kind }: Entry, state: Json): boolean {
  if (kind === "usage" || kind === "compaction") state.unmeasured = undefined;
  if (kind !== "unmeasured") return true;
  state.unmeasured = (asCount(state.unmeasured) ?? 0) + 1;
  return state.unmeasured === MAX_UNMEASURED;
}
