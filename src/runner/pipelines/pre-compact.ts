import { checkpointBeforeCompaction, summaryInstructions } from "../../features/continuity/before-compaction.ts";
import type { Feature } from "../../features/feature.ts";
import { trackSession } from "../../features/track/session.ts";

export const PRE_COMPACT: Feature[] = [trackSession, summaryInstructions, checkpointBeforeCompaction];
