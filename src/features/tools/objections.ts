/** Words what guards have against a call, and counts it. */
import type { Guard } from "../../knowledge/guards/guard.ts";
import { type Counted, countFiring } from "../../knowledge/guards/tally.ts";
import { messageOf } from "../../lib/errors.ts";
import { excerpt } from "../../lib/excerpt.ts";
import { type Block, lines } from "../../model/blocks/block.ts";
import { withinBytes } from "../../model/blocks/within-bytes.ts";
import type { HookContext } from "../feature.ts";

const BUDGET = 120;
/** A required check takes more words: what is owed, and how to run it. */
const LONG_BUDGET = 200;
const REASON_BYTES = 300;

export interface Objection extends Counted {
  lines: string[];
}

export function objection({ id, scope, action, reason }: Guard, what: string, detail?: string): Objection {
  const verdict = `${action === "refuse" ? "Refused" : "Warning about"} ${what} (${scope} guard).`;
  return { id, scope, action, lines: [verdict, ...(detail ? [detail] : []), withinBytes(reason, REASON_BYTES)] };
}

export function countFirings(context: HookContext, guards: Counted[]): void {
  try {
    for (const guard of new Map(guards.map((each) => [`${each.scope} ${each.id}`, each])).values())
      countFiring(context.workspace, guard);
  } catch (error) {
    context.log(`cannot count a guard's refusal (${messageOf(error)}).`);
  }
}

export function guardBlock(context: HookContext, objections: Objection[], ...closing: string[]): Block {
  const texts = new Set([...objections.flatMap((each) => each.lines), ...closing]);
  const isLong = objections.some((each) => each.lines.length > 2);
  return {
    tag: "guard",
    budget: isLong ? LONG_BUDGET * objections.length : BUDGET,
    reason: `guard ${objections.map(({ id }) => excerpt(id, 60)).join(", ")}`,
    sections: [lines(...texts)],
    delivered: () => countFirings(context, objections),
  };
}
