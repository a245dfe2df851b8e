/** What a list of sessions says of one, read from its transcript and not from the index. */
import { excerpt } from "../../lib/excerpt.ts";
import type { Cursor } from "../../model/transcript.ts";
import { follow } from "../../session/follow.ts";
import type { Session } from "../../session/session.ts";
import { withoutBriefing } from "../../session/snapshot/inherit.ts";
import { notePeak, type Peak } from "./peak.ts";
import { isBareCommand } from "./turns.ts";

export const TITLE_LENGTH = 160;

export interface Outline {
  /** Epoch milliseconds of its first and last record. A file's own time would change with every copy. */
  started?: number;
  ended?: number;
  /** Its own first request, never one that it took over from the session before. */
  title?: string;
  branch?: string;
  peak: Peak;
}

/** Each call of the function that comes back reads what the transcript has gained. */
export function followOutline({ host, transcript = "" }: Session): () => Outline {
  let outline: Outline = { peak: {} };
  let cursor: Cursor | undefined;
  return () => {
    ({ cursor } = follow(host, transcript, {
      from: cursor,
      restart() {
        outline = { peak: {} };
      },
      visit(entry) {
        outline.ended = Date.parse(entry.time ?? "") || outline.ended;
        outline.started ??= outline.ended;
        notePeak(outline.peak, entry);
        if (entry.kind === "session") outline.branch ??= entry.branch;
        if (entry.kind === "prompt" && (!outline.title || isBareCommand(outline.title)))
          outline.title = excerpt(withoutBriefing(entry.text), TITLE_LENGTH);
      },
    }));
    return outline;
  };
}
