/** Tells a run that a script started, such as `claude -p`, from a session with a person at it. */
import { messageOf } from "../lib/errors.ts";
import { flag, optional } from "../lib/shape.ts";
import type { Session } from "./session.ts";
import { slice } from "./slices.ts";

const RUN = slice("run", "session", { scripted: optional(flag) });

function markedInTranscript({ host, transcript, log }: Session): boolean | undefined {
  try {
    return transcript === undefined ? undefined : host.transcript.isScripted(transcript);
  } catch (error) {
    log(messageOf(error));
    return undefined;
  }
}

/** False where nothing tells. It serves in any hook, and for a session that no hook saw. */
export function isScripted(session: Session): boolean {
  return session.journal.get(RUN).scripted ?? session.once(markedInTranscript) ?? false;
}

/** Journals what an event says. A session that a person has ever been in stays theirs. */
export function recordScripted(session: Session, told: boolean | undefined): void {
  const known = session.journal.get(RUN).scripted;
  if (known === false) return;
  const scripted = told ?? known ?? session.once(markedInTranscript);
  if (scripted !== known) session.journal.set(RUN, { scripted });
}
