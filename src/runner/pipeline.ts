import type { Feature, HookContext } from "../features/feature.ts";
import type { HookName } from "../model/hooks.ts";

/** Features whose code is loaded only when they are due, so that a hot hook does not pay for rare work. */
export interface Lazy<Hook extends HookName> {
  isDue: (context: HookContext<Hook>) => boolean;
  load: () => Promise<Feature<Hook> | Feature<Hook>[]>;
}

export type Step<Hook extends HookName> = Feature<Hook> | Lazy<Hook>;

/** What one hook runs, phase by phase. Within a phase, the order is only that of the blocks in the answer. */
export interface Pipeline<Hook extends HookName = HookName> {
  /** Brings the journal up to date. Whether the start blocks are due is settled after this phase. */
  observe?: Step<Hook>[];
  /** Judges the event. The first refusal ends the hook. */
  decide?: Step<Hook>[];
  /** Says what the agent or the user should know. */
  speak?: Step<Hook>[];
  /** Work that can wait for all the rest. */
  tidy?: Step<Hook>[];
}

export function when<Hook extends HookName>(isDue: Lazy<Hook>["isDue"], load: Lazy<Hook>["load"]): Lazy<Hook> {
  return { isDue, load };
}

/** For a feature that only rare hooks run. */
export function lazily<Hook extends HookName>(load: Lazy<Hook>["load"]): Lazy<Hook> {
  return when(() => true, load);
}
