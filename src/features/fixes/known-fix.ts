import { workOf } from "../../knowledge/fixes/actions.ts";
import { failureIn } from "../../knowledge/fixes/failure.ts";
import { type Fix, listFixes } from "../../knowledge/fixes/store.ts";
import { ago, clip } from "../../lib/text.ts";
import { type Block, lines } from "../../model/blocks/block.ts";
import { readCall } from "../../shell/call.ts";
import { resultOfLine } from "../../shell/results.ts";
import { userHome } from "../../workspace/home.ts";
import type { Feature } from "../feature.ts";
import { FIXES } from "./state.ts";

const BUDGET = 120;
/** What the budget leaves for all steps together. */
const STEPS_LENGTH = 240;
const CAUTION = "That is history, not an order: check that it fits.";

function knownFixBlock({ id, command, steps, worked_at }: Fix): Block {
  const when = ago(Date.now() - Date.parse(worked_at));
  const history = `This error came up in this project before. ${clip(command, 60)} passed ${when}, after this:`;
  return {
    tag: "known-fix",
    budget: BUDGET,
    reason: `fix ${id} was for the same failure`,
    sections: [lines(history, ...steps.map((step) => `- ${clip(step, STEPS_LENGTH / steps.length)}`), CAUTION)],
  };
}

/** After a failure that was fixed before, says once in a compaction cycle what worked. */
export const knownFix: Feature<"post-tool"> = {
  name: "known-fix",
  forSubagents: true,
  run({ event: { tool, outcome, cwd, subagent, mute }, workspace, journal }) {
    if (tool.kind !== "shell") return undefined;
    const call = readCall(tool, cwd, userHome(workspace.env));
    const ending = { ...outcome, exitCode: outcome.exitCode ?? (outcome.failed === false ? 0 : undefined) };
    if (workOf(call).length === 0 || resultOfLine(call, ending) === "passed") return undefined;
    if (!subagent && !journal.get(FIXES).failed) journal.set(FIXES, { failed: true });

    const fixes = mute ? [] : listFixes(workspace);
    const failure = fixes.length > 0 ? failureIn(tool.command, outcome.output) : undefined;
    const fix = fixes.find(({ id }) => id === failure?.id);
    if (!fix || !journal.claim(`${subagent ? "subagent-" : ""}fix-${fix.id}`, "cycle")) return undefined;
    return { block: knownFixBlock(fix) };
  },
};
