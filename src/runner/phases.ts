/** Runs a pipeline's features. A feature's failure is logged, and harms no other. */

import type { Feature, HookContext, Outcome } from "../features/feature.ts";
import { messageOf } from "../lib/errors.ts";
import type { HookName } from "../model/hooks.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Pipeline, Step } from "./pipeline.ts";
import { claimStart } from "./traits.ts";

/** Slow work stops at the deadline; the quick features behind it still get their turn. */
const GRACE_MS = 750;

export interface TimedOutcome extends Outcome {
  ms: number;
}

/** A repository that switches tidemark off must not switch off what is the user's own. */
function isSwitchedOn({ personal }: Pick<Feature, "personal">, { config, origins }: Workspace): boolean {
  return config.enabled || (personal === true && ["root", "project"].includes(origins.enabled?.layer ?? ""));
}

/** Logs a failure, and repairs the journal in case that was its cause. */
async function recover(context: HookContext, source: string, error: unknown): Promise<undefined> {
  context.log(`${source}: ${messageOf(error)}`);
  (await import("../session/repair.ts")).repairJournal(context);
}

async function runFeature(feature: Feature, context: HookContext): Promise<TimedOutcome | undefined> {
  if ((context.event.subagent && !feature.forSubagents) || !isSwitchedOn(feature, context.workspace)) return undefined;
  if (Date.now() > context.deadline + GRACE_MS) {
    context.log(`${feature.name}: skipped, since the hook's time was up.`);
    return undefined;
  }
  const { held } = context.journal;
  const heldBefore = held.length;
  const started = performance.now();
  try {
    const outcome = await feature.run(context);
    return outcome && { ...outcome, ms: performance.now() - started };
  } catch (error) {
    // Its claims stay unconfirmed, so they expire and a later hook can try again.
    held.length = heldBefore;
    return recover(context, feature.name, error);
  }
}

/** What the steps have to say, up to the first refusal. */
async function runSteps(steps: Step<HookName>[], context: HookContext): Promise<TimedOutcome[]> {
  const outcomes: TimedOutcome[] = [];
  for (const step of steps) {
    try {
      if ("load" in step && !step.isDue(context)) continue;
      const loaded = "load" in step ? await step.load() : step;
      for (const feature of Array.isArray(loaded) ? loaded : [loaded]) {
        const outcome = await runFeature(feature, context);
        if (outcome) outcomes.push(outcome);
        if (outcome?.refusal) return outcomes;
      }
    } catch (error) {
      await recover(context, "pipeline", error);
    }
  }
  return outcomes;
}

export async function runPhases(pipeline: Pipeline, context: HookContext): Promise<TimedOutcome[]> {
  const { observe = [], decide = [], speak = [], tidy = [] } = pipeline;
  const observed = await runSteps(observe, context);
  let start: HookContext["start"];
  try {
    if (speak.length > 0 && context.workspace.config.enabled) start = claimStart(context);
  } catch (error) {
    await recover(context, "start", error);
  }
  return [...observed, ...(await runSteps([...decide, ...speak, ...tidy], { ...context, start }))];
}
