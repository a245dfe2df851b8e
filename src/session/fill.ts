import { messageOf } from "../lib/errors.ts";
import type { WorkingWindow } from "../model/host.ts";
import type { Tail } from "../model/transcript.ts";
import { criticalityOf } from "./level.ts";
import type { Session } from "./session.ts";
import { type Thresholds, type Tier, thresholdsFor, tierAt } from "./tiers.ts";

/** How full a context is. `tokens`, `fill` and `tier` are null when that is unknown, as it is right after a compaction. */
export interface Reading extends WorkingWindow {
  tokens: number | null;
  /** At most 1. */
  fill: number | null;
  tier: Tier | null;
  thresholds: Thresholds;
  model: string | null;
}

export function readTail(session: Session): Tail | undefined {
  try {
    return session.transcript ? session.host.transcript.tail(session.transcript) : undefined;
  } catch (error) {
    session.log(messageOf(error));
    return undefined;
  }
}

/** The host's own figure counts only while it is fresher than the transcript. */
function currentTokens({ journal: { state } }: Session, tail: Tail | undefined): number | null {
  const { tokens } = state.reported;
  // A status line can be written late, with the figure of a reply that we are already past.
  const isLate = tail?.usage !== undefined && tokens === state.fill?.previous;
  if (tokens && state.reportedAt >= (tail?.modified ?? 0) && !isLate) return tokens;
  if (!tail?.usage) return null;
  const predatesCompaction = tail.position < state.compactedAt && state.compactedAt <= tail.end;
  return predatesCompaction ? null : tail.usage.tokens;
}

/** `known` adds what a whole read of the transcript has shown, or that the host has stated its window in this very event. */
export function measureFill(
  session: Session,
  tail: Tail | undefined,
  known: { model?: string; size?: number; peak?: number; justReported?: boolean } = {},
): Reading {
  const { workspace, host } = session;
  const { reported, fill: last, peak } = session.journal.state;
  const tokens = currentTokens(session, tail);
  const replied = tail?.usage?.model;
  const switched = replied !== undefined && reported.model !== undefined && host.hasSwitched?.(reported.model, replied);
  // After a switch of model the newer word holds. A report that knows the last reply's size came after that reply.
  const reportIsNewer = switched && (known.justReported || reported.tokens === tail?.usage?.tokens);
  const current = switched && !reportIsNewer ? {} : reported;
  const model = reportIsNewer ? reported.model : (replied ?? reported.model ?? known.model);
  const window = host.window({
    window: current.window,
    compactsAt: current.compactsAt,
    model: current.model ?? model,
    size: tail?.usage?.size ?? current.size ?? known.size,
    configured: workspace.config["context_monitor.context_window_tokens"] ?? undefined,
    peak: Math.max(peak, known.peak ?? 0, tokens ?? 0),
    previous: last?.tokens === tokens ? last.previous : last?.tokens,
    env: workspace.env,
    root: workspace.root,
  });
  const thresholds = thresholdsFor(workspace, criticalityOf(session).level, window);
  const fill = tokens === null ? null : Math.min(tokens / window.window, 1);
  return {
    window: window.window,
    compactsAt: window.compactsAt,
    source: window.source,
    tokens,
    fill,
    tier: fill === null ? null : tierAt(fill, thresholds),
    thresholds,
    model: model ?? null,
  };
}

/** Journals a new reading. A large drop re-arms the tiers; alone it proves no compaction. */
export function recordFill({ journal, workspace }: Session, reading: Reading, tail: Tail | undefined): void {
  const { tokens, tier } = reading;
  const last = journal.state.fill?.tokens;
  if (tokens === null || tier === null || tokens === last) return;
  const dropped = (last ?? 0) - tokens > workspace.config["context_monitor.compaction_detection_threshold"];
  journal.append({ k: "fill", tokens, position: tail?.end ?? 0, rearm: dropped ? tier : undefined });
}
