import type { Feature, HookContext, Outcome } from "../feature.ts";

async function save(context: HookContext, trigger: string, announced: boolean): Promise<Outcome> {
  const { saveCheckpoint } = await import("./checkpoint.ts");
  const { id } = await saveCheckpoint(context, context.reading(), trigger, announced);
  return { notice: `checkpoint ${id} saved.` };
}

/** For a compaction that nothing announces: it comes with the next request once the fill has reached its point. */
export const checkpointIfDue: Feature = {
  name: "checkpoint",
  run(context) {
    const { tokens, compactsAt } = context.reading();
    const isDue = tokens !== null && compactsAt !== null && tokens >= compactsAt;
    return isDue && context.journal.claim("checkpoint", "cycle") ? save(context, "auto", false) : undefined;
  },
};

export const checkpointBeforeCompaction: Feature<"pre-compact"> = {
  name: "checkpoint",
  run(context) {
    const { trigger, certain } = context.event;
    return certain || trigger === "manual" ? save(context, trigger, certain) : checkpointIfDue.run(context);
  },
};

/** It holds none of the user's text: a host may paste it anywhere, and the resumption brings the facts. */
const WHAT_TO_KEEP = [
  "Keep in the summary:",
  "- the current goal, and each of the user's constraints in the user's own words;",
  "- decisions with their reasons, and approaches that were tried and dropped;",
  "- the files changed, open todos, and commands that still fail, with their error;",
  "- the exact next step.",
  "Mark finished requests as finished, so that they are not done again. Leave out context-monitor readings.",
].join("\n");

export const summaryInstructions: Feature<"pre-compact"> = {
  name: "summary-instructions",
  run: ({ workspace, event }) =>
    workspace.config["resumption.enabled"] && event.certain ? { summaryInstructions: WHAT_TO_KEEP } : undefined,
};
