import type { GuardDecision } from "../../knowledge/guards/decide.ts";
import type { Hit } from "../../knowledge/guards/lookup.ts";
import { countFiring } from "../../knowledge/guards/tally.ts";
import { messageOf } from "../../lib/errors.ts";
import { excerpt } from "../../lib/excerpt.ts";
import { type Block, lines } from "../../model/blocks/block.ts";
import { withinBytes } from "../../model/blocks/within-bytes.ts";
import type { HookContext, Outcome } from "../feature.ts";
import { tellOnce } from "../problems.ts";

const BUDGET = 120;
const REASON_BYTES = 300;

function guardBlock(context: HookContext, hits: Hit[]): Block {
  const texts = hits.flatMap(({ guard, kind, subject }) => {
    const what = `${kind === "path" ? "a write to " : ""}\`${withinBytes(subject, 70)}\``;
    const verdict = guard.action === "refuse" ? "Refused" : "Warning about";
    return [`${verdict} ${what} (${guard.scope} guard).`, withinBytes(guard.reason, REASON_BYTES)];
  });
  const reason = `guard ${hits.map(({ guard }) => excerpt(guard.id, 60)).join(", ")}`;
  const delivered = (): void => {
    try {
      for (const { guard } of hits) countFiring(context.workspace, guard);
    } catch (error) {
      context.log(`cannot count a guard's refusal (${messageOf(error)}).`);
    }
  };
  return { tag: "guard", budget: BUDGET, reason, sections: [lines(...texts)], delivered };
}

export function guardOutcome(context: HookContext, { hits, refusal, problems }: GuardDecision): Outcome | undefined {
  if (refusal && context.event.kind === "pre-tool") return { refusal: guardBlock(context, [refusal]) };
  if (!context.carriesCallNotes) return undefined;
  const warnings = hits.filter(({ guard }) => guard.action === "warn").slice(0, 3);
  return {
    ...tellOnce(context, problems, "The other guards apply."),
    block: warnings.length > 0 ? guardBlock(context, warnings) : undefined,
  };
}
