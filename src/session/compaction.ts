/** Counts compactions. An event and a transcript record can both tell of one, so each gets a number and counts once. */

import type { Tail } from "../model/transcript.ts";
import type { Session } from "./session.ts";
import { loadSnapshot } from "./snapshot/store.ts";
import { transcriptEnd } from "./transcripts.ts";

/** The number that the compaction now about to happen will have. */
export function nextCompaction(session: Session): number {
  return Math.max(session.journal.state.cycle, loadSnapshot(session).compactions) + 1;
}

/** The host says that it has just compacted. Its transcript may not show that yet. */
export function recordCompactionEvent(session: Session): void {
  const { expected, cycle, movedOn, compactedAt } = session.journal.state;
  const { compactions, context_tokens, last_compaction_at } = loadSnapshot(session);
  const isRepeat = !expected && !movedOn && last_compaction_at < compactedAt;
  if (isRepeat) return;
  const alreadyWritten = context_tokens === null && compactions > cycle;
  const number = expected?.number ?? (alreadyWritten ? compactions : nextCompaction(session));
  session.journal.append({ k: "compacted", number, position: transcriptEnd(session) });
}

/** Looks in the transcript for a compaction that no event has told of. */
export function findCompaction(session: Session, tail: Tail | undefined, atPrompt: boolean): void {
  const { journal } = session;
  const { expected, cycle, fill, compactedAt } = journal.state;
  const { compactions, last_compaction_at } = loadSnapshot(session);
  const end = tail?.end ?? 0;
  const seenUpTo = expected?.position ?? fill?.position ?? end;
  const isRecent = last_compaction_at >= seenUpTo;
  // The count alone misses one once an earlier compaction has left no record, or a rewind has cut its record off.
  if (compactions > cycle ? tail?.compacted || isRecent : isRecent && seenUpTo !== compactedAt) {
    const number = Math.max(compactions, cycle + 1);
    journal.append({ k: "compacted", number, position: tail?.usage ? tail.position : end });
  } else if (expected && end === expected.position) {
    // Announced, and nothing in the transcript says otherwise. A cancelled compaction leaves lines there.
    if (atPrompt) journal.append({ k: "compacted", number: expected.number, position: end });
  } else {
    journal.append({ k: "checked", position: end });
  }
}
