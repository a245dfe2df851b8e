import type { Feature } from "../feature.ts";

export const checkpointBeforeCompaction: Feature<"pre-compact"> = {
  name: "checkpoint",
  async run(context) {
    const { event, journal } = context;
    const { trigger, certain } = event;
    const reading = context.reading();
    if (!certain && trigger === "auto") {
      const due = reading.tokens !== null && reading.compactsAt !== null && reading.tokens >= reading.compactsAt;
      if (!due || !journal.claim("checkpoint", "cycle")) return undefined;
    }
    const { saveCheckpoint } = await import("./checkpoint.ts");
    const { id } = await saveCheckpoint(context, reading, trigger, certain);
    return { notice: `checkpoint ${id} saved.` };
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
