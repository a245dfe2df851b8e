/** Sessions as the dashboard shows them. */

import { hostNamed } from "../../hosts/registry.ts";
import { projectTranscripts } from "../../knowledge/recall/update.ts";
import { messageOf, UserError } from "../../lib/errors.ts";
import { statOf } from "../../lib/files.ts";
import { clip, MINUTE } from "../../lib/text.ts";
import type { HostName } from "../../model/event.ts";
import { readCheckpoint } from "../../session/checkpoints.ts";
import { type DeliveredBlock, readDeliveries } from "../../session/deliveries.ts";
import type { Reading } from "../../session/fill.ts";
import { fullReading } from "../../session/full-reading.ts";
import { lastActive, recentSessions } from "../../session/recent.ts";
import { openSession, type Runtime, type Session } from "../../session/session.ts";
import { loadSnapshot } from "../../session/snapshot/store.ts";
import { Home } from "../../workspace/home.ts";
import { type Cycle, followTrajectory, type Trajectory } from "../calibrate/trajectory.ts";
import { snapshotLines } from "./snapshot.ts";

export const MAX_SESSIONS = 200;
const MAX_POINTS = 600;
const RUNNING_MS = 2 * MINUTE;
/** How long the list of sessions that no hook saw is trusted. */
const RELIST_MS = 10_000;

export interface Point {
  /** Epoch milliseconds. */
  time: number;
  tokens: number;
  fill: number;
  /** A compaction followed this reply. */
  compacted?: true;
}

interface History {
  /** Its opening request. */
  title: string | null;
  reading: Reading;
  prompts: number;
  compactions: number;
  /** All that the hooks have told it. */
  told_tokens: number;
  points: Point[];
  /** `point` is the index of the last reply before it, or -1. */
  checkpoints: { id: string; trigger: string; point: number }[];
}

export interface SessionView extends History {
  id: string;
  host: HostName;
  host_title: string;
  branch: string | null;
  active_at: number;
  running: boolean;
  /** Changes whenever the history does. */
  revision: string;
}

export interface CheckpointView {
  id: string;
  trigger: string;
  /** The state that was saved, or why it cannot be shown. */
  saved: string;
  told: (DeliveredBlock & { event: string })[];
}

/** A long session is thinned out, but keeps each cycle's ends. */
function pointsOf(cycles: Cycle[], fallbackTime: number): (Point & { position: number })[] {
  const stride = Math.ceil(cycles.reduce((sum, { steps }) => sum + steps.length, 0) / MAX_POINTS);
  return cycles.flatMap(({ steps, window, compaction }) =>
    steps.flatMap(({ time = fallbackTime, tokens, position }, index) => {
      const isLast = index === steps.length - 1;
      const compacted = isLast && compaction ? true : undefined;
      const fill = Math.min(1, tokens / window.window);
      return isLast || index % stride === 0 ? { time, tokens, fill, position, compacted } : [];
    }),
  );
}

function historyOf(session: Session, trajectory: Trajectory | undefined): History {
  const { journal } = session;
  const { opening_request, compactions } = loadSnapshot(session);
  const points = pointsOf(trajectory?.cycles ?? [], lastActive(session));
  return {
    title: opening_request && clip(opening_request, 160),
    reading: fullReading(session),
    prompts: Math.max(journal.state.prompts, trajectory?.prompts ?? 0),
    compactions: Math.max(journal.state.cycle, compactions),
    told_tokens: journal.state.toldTokens,
    points: points.map(({ position: _, ...point }) => point),
    checkpoints: journal.records("checkpoint").map(({ id, trigger, position }) => ({
      id,
      trigger,
      point: points.findLastIndex((point) => point.position < position),
    })),
  };
}

export interface SessionList {
  sessions: SessionView[];
  more: boolean;
}

export type SessionLister = (runtime: Runtime, limit: number) => SessionList;

/** The page asks every few seconds, so a transcript is read only as far as it has grown. */
export function createSessionLister(): SessionLister {
  const known = new Map<string, { revision: string; end: number; follow: () => Trajectory; history: History }>();
  let unhooked = { at: 0, rows: [] as ReturnType<typeof projectTranscripts> };

  function viewOf(session: Session): SessionView {
    const { host, id, transcript = "", journal, workspace } = session;
    const { end = 0, modified = 0 } = (transcript && host.transcript.stat(transcript)) || {};
    const revision = `${end} ${modified} ${journal.path && statOf(journal.path)?.size}`;
    const key = `${host.name} ${id} ${transcript}`;
    let entry = known.get(key);
    if (entry?.revision !== revision) {
      const follow = entry && entry.end <= end ? entry.follow : followTrajectory(workspace, host, transcript);
      entry = { revision, end, follow, history: historyOf(session, end > 0 ? tolerating(session, follow) : undefined) };
      known.set(key, entry);
    }
    const active_at = lastActive(session);
    const running = !journal.state.ended && Date.now() - active_at < RUNNING_MS;
    const branch = journal.state.git?.branch ?? null;
    return { ...entry.history, id, host: host.name, host_title: host.title, branch, active_at, running, revision };
  }

  return (runtime, limit) => {
    if (Math.abs(Date.now() - unhooked.at) > RELIST_MS && runtime.workspace.config["recall.enabled"])
      unhooked = { at: Date.now(), rows: tolerating(runtime, () => projectTranscripts(runtime, MAX_SESSIONS)) ?? [] };
    const reader = {
      ...runtime,
      workspace: { ...runtime.workspace, home: new Home(runtime.workspace.home.dir, true) },
    };
    const hooked = recentSessions(reader, limit + 1);
    const others = unhooked.rows
      .filter((row) => !hooked.some(({ id, host }) => id === row.session && host.name === row.host))
      .slice(0, limit + 1)
      .map((row) => openSession(reader, hostNamed(row.host), row.session, row.path));
    const all = [...hooked, ...others]
      .map((session) => ({ session, time: lastActive(session) }))
      // An MCP client without hooks leaves notes, and nothing to plot.
      .filter(({ session, time }) => time > 0 && (session.transcript || session.journal.state.prompts > 0))
      .sort((a, b) => b.time - a.time);
    return { sessions: all.slice(0, limit).map(({ session }) => viewOf(session)), more: all.length > limit };
  };
}

function tolerating<T>({ log }: Runtime, work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    log(messageOf(error));
    return undefined;
  }
}

/** The file's path comes from the session's own journal, never from the request. */
export function checkpointView(session: Session, id: string): CheckpointView {
  const record = session.journal.records("checkpoint").findLast((each) => each.id === id);
  if (!record) throw new UserError(`this session has no checkpoint ${id}.`);
  const saved = statOf(record.path)
    ? snapshotLines(readCheckpoint(record.path).snapshot, session.workspace.root).join("\n")
    : "The checkpoint's file has been pruned.";
  const since = readDeliveries(session).filter(({ checkpoint }) => checkpoint === id);
  const told = since.flatMap(({ event, blocks }, index) =>
    blocks
      .filter(({ tag }) => (tag === "context-monitor" ? index === 0 : /^(?:resumption|compaction)-/.test(tag)))
      .map((block) => ({ ...block, event })),
  );
  return { id, trigger: record.trigger, saved, told };
}
