import { decide } from "../../knowledge/guards/decide.ts";
import type { Screened } from "../../knowledge/guards/lookup.ts";
import type { Hit } from "../../knowledge/guards/match.ts";
import { fingerprint } from "../../lib/text.ts";
import { withinBytes } from "../../model/blocks/within-bytes.ts";
import type { HookContext, Outcome, ToolHook } from "../feature.ts";
import { tellOnce } from "../problems.ts";
import { HELD } from "./held-warnings.ts";
import { guardBlock, type Objection, objection } from "./objections.ts";
import { objectionsBefore } from "./required-checks.ts";

const MAX_WARNINGS = 3;

function objectionTo({ guard, kind, pattern, subject }: Hit): Objection {
  if (kind === "text")
    return objection(guard, `adding \`${withinBytes(pattern, 40)}\` to \`${withinBytes(subject, 60)}\``);
  return objection(guard, `${kind === "path" ? "a write to " : ""}\`${withinBytes(subject, 70)}\``);
}

function markOf({ event: { tool } }: HookContext<ToolHook>): string {
  return fingerprint(tool.kind === "shell" ? tool.command : tool.kind === "write" ? tool.paths.join() : "");
}

export function guardOutcome(context: HookContext<"pre-tool">, screened: Screened): Outcome | undefined {
  const { hits, refusal, problems, requirements, unchecked } = decide(context.workspace, screened, context.deadline);
  if (refusal) return { refusal: guardBlock(context, [objectionTo(refusal)]) };
  const objections = [...hits.map(objectionTo), ...objectionsBefore(context, requirements, screened.call)];
  const refusing = objections.find(({ action }) => action === "refuse");
  if (refusing) return { refusal: guardBlock(context, [refusing]) };
  const notice = unchecked ?? tellOnce(context, problems, "The other guards apply.")?.notice;
  const warnings = objections.slice(0, MAX_WARNINGS);
  if (warnings.length === 0) return { notice };
  if (context.carriesCallNotes) return { notice, block: guardBlock(context, warnings) };
  const held = [...context.journal.get(HELD).warnings, ...warnings.map((each) => ({ ...each, call: markOf(context) }))];
  context.journal.set(HELD, { warnings: held.slice(-MAX_WARNINGS) });
  return { notice };
}

/** The warnings that had to wait for this call's result. */
export function heldOutcome(context: HookContext<"post-tool">): Outcome | undefined {
  const { warnings } = context.journal.get(HELD);
  const own = warnings.filter(({ call }) => call === markOf(context));
  if (own.length === 0) return undefined;
  context.journal.set(HELD, { warnings: warnings.filter((each) => !own.includes(each)) });
  return context.carriesCallNotes ? { block: guardBlock(context, own) } : undefined;
}
