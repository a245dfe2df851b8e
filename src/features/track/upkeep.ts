/** Work on stored state that waits for a rare event, and says nothing. */

import { recordCompactionEvent } from "../../session/compaction.ts";
import { repairJournal } from "../../session/repair.ts";
import { loadSnapshot } from "../../session/snapshot/store.ts";
import type { Feature } from "../feature.ts";

export const repairState: Feature = { name: "repair", run: (context) => void repairJournal(context) };

export const countCompaction: Feature<"session-start"> = {
  name: "track-compaction",
  run: (context) => void recordCompactionEvent(context),
};

/** Folding at a session's end leaves the next one's start nothing to read. */
export const finalSnapshot: Feature = { name: "snapshot", run: (context) => void loadSnapshot(context) };
