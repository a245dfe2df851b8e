import { gitState } from "../../lib/git.ts";
import { type CheckpointFile, writeCheckpoint } from "../../session/checkpoints.ts";
import { nextCompaction } from "../../session/compaction.ts";
import type { Reading } from "../../session/fill.ts";
import { repairJournal } from "../../session/repair.ts";
import type { Session } from "../../session/session.ts";
import { loadSnapshot } from "../../session/snapshot/store.ts";
import { transcriptEnd } from "../../session/transcripts.ts";
import { searchFor } from "../track/workflow.ts";

/** `announced` says that the host is about to compact. */
export async function saveCheckpoint(
  session: Session,
  { tokens, window, fill, tier }: Reading,
  trigger: string,
  announced = false,
): Promise<CheckpointFile> {
  const { workspace, host, journal } = session;
  repairJournal(session);
  const position = transcriptEnd(session);
  const snapshot = loadSnapshot(session);
  const compaction = nextCompaction(session);
  const { active, problems } = await searchFor(session);
  for (const problem of problems) session.log(`${problem} The checkpoint goes on without it.`);
  const file = writeCheckpoint(workspace, {
    session: session.id,
    host: host.name,
    time: new Date().toISOString(),
    trigger,
    compaction,
    fill: { tokens, window, fill, tier },
    git: gitState(workspace.root) ?? null,
    partial: snapshot.partial,
    snapshot,
    workflow: active && { ...active },
  });
  journal.append({
    k: "checkpoint",
    id: file.id,
    path: file.path,
    trigger,
    position,
    expects: announced ? compaction : undefined,
  });
  return file;
}
