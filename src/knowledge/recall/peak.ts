import type { Entry } from "../../model/transcript.ts";

/** A session's fullest context, with what its transcript said of the window at that time. */
export interface Peak {
  tokens?: number;
  window?: Stated;
  latest?: Stated;
}

interface Stated {
  model?: string;
  size?: number;
}

/** Changes `peak` in place. */
export function notePeak(peak: Peak, entry: Entry): void {
  if (entry.kind !== "session" && entry.kind !== "usage") return;
  peak.latest = { model: entry.model ?? peak.latest?.model, size: entry.size ?? peak.latest?.size };
  if (entry.kind !== "usage" || entry.tokens < (peak.tokens ?? 0)) return;
  peak.tokens = entry.tokens;
  peak.window = peak.latest;
}
