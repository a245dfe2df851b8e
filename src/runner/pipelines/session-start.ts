import type { Feature } from "../../features/feature.ts";
import { configProblems } from "../../features/problems.ts";
import { trackGit } from "../../features/track/git.ts";
import { trackSession } from "../../features/track/session.ts";
import { recordCompactionEvent } from "../../session/compaction.ts";
import { repairJournal } from "../../session/repair.ts";
import { removeExpired } from "../../workspace/retention.ts";
import { START_BLOCKS } from "./start-blocks.ts";

const start: Feature = {
  name: "start",
  forSubagents: true,
  run(context) {
    const { event, host } = context;
    if (event.source === "compact" && !event.subagent) recordCompactionEvent(context);
    if (host.traits.lateStartContext && !event.subagent) return undefined;
    context.start = event.source ?? "startup";
    return { features: [...START_BLOCKS, configProblems] };
  },
};

const mend: Feature = { name: "mend", run: (context) => void repairJournal(context) };
const prune: Feature = { name: "prune", run: (context) => void removeExpired(context.workspace, context.deadline) };

export const SESSION_START: Feature[] = [mend, trackSession, trackGit, start, prune];
