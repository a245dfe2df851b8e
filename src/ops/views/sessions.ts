/** Sessions as the dashboard shows them. */

import { HOST_NAMES, hostNamed } from "../../hosts/registry.ts";
import { forgottenIn } from "../../knowledge/recall/forgotten.ts";
import { followOutline, type Outline } from "../../knowledge/recall/outline.ts";
import { listSessions, type SessionSummary } from "../../knowledge/recall/sessions.ts";
import { messageOf, UserError } from "../../lib/errors.ts";
import { statOf } from "../../lib/files.ts";
import { fingerprint, MINUTE } from "../../lib/text.ts";
import type { HostName } from "../../model/event.ts";
import { measureFill, type Reading } from "../../session/fill.ts";
import { fullReading } from "../../session/full-reading.ts";
import { lastActive, recentSessions } from "../../session/recent.ts";
import { openSession, type Runtime, type Session } from "../../session/session.ts";
import { loadSnapshot } from "../../session/snapshot/store.ts";
import { Home } from "../../workspace/home.ts";
import { followTrajectory, type Trajectory } from "../calibrate/trajectory.ts";
import { type Point, pointsOf } from "./fill-points.ts";

export const MAX_SESSIONS = 200;
const RUNNING_MS = 2 * MINUTE;

interface History {
  /** Its opening request. */
  title: string | null;
  branch: string | null;
  /** Epoch milliseconds. */
  started_at: number;
  active_at: number;
  reading: Reading;
  /** Its fullest context. */
  peak: Pick<Point, "tokens" | "fill"> | null;
  prompts: number;
  compactions: number;
  /** All that the hooks have told it. */
  told_tokens: number;
  points: Point[];
  /** `point` is the index of the last reply before it, or -1. */
  checkpoints: { id: string; trigger: string; time: number; point: number }[];
}

export interface SessionView extends History {
  id: string;
  host: HostName;
  host_title: string;
  running: boolean;
  /** Changes whenever the history does. */
  revision: string;
}

export interface SessionList {
  sessions: SessionView[];
  more: boolean;
}

export interface SessionViewer {
  list(runtime: Runtime, limit: number): SessionList;
  one(runtime: Runtime, host: HostName, id: string): SessionView;
}

/** The index still knows a session whose transcript is gone. */
interface Found {
  session: Session;
  summary?: SessionSummary;
}

interface Followers {
  trajectory(): Trajectory;
  outline(): Outline;
}

function tolerating<T>({ log }: Runtime, work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    log(messageOf(error));
    return undefined;
  }
}

function readOnly(runtime: Runtime): Runtime {
  return { ...runtime, workspace: { ...runtime.workspace, home: new Home(runtime.workspace.home.dir, true) } };
}

/** A session that is not forgotten. Looking at it changes nothing. */
export function openToView(runtime: Runtime, host: HostName, id: string): Session {
  if (forgottenIn(runtime.workspace.home)(id)) throw new UserError("this session has been forgotten.");
  return openSession(readOnly(runtime), hostNamed(host), id);
}

/** By its hooks and its last message. The time of the transcript's file counts only where those say nothing. */
function activeAt({ session, summary }: Found, lastMessage = Date.parse(summary?.ended ?? "")): number {
  return Math.max(lastActive({ ...session, transcript: undefined }), lastMessage || 0) || lastActive(session);
}

function historyOf(found: Found, followers: Followers): History {
  const { session, summary } = found;
  const { journal, transcript } = session;
  const trajectory = transcript ? tolerating(session, followers.trajectory) : undefined;
  const outline = transcript ? tolerating(session, followers.outline) : undefined;
  const active_at = activeAt(found, outline?.ended);
  const reading = fullReading(session);
  const points = pointsOf(trajectory?.cycles ?? [], reading, active_at);
  const [highest] = points.toSorted((a, b) => b.tokens - a.tokens);
  const { tokens, fill } = highest ?? { tokens: summary?.peak_tokens, fill: summary?.peak_fill };
  return {
    title: outline?.title || summary?.title || loadSnapshot(session).prompts[0] || null,
    branch: journal.state.git?.branch ?? outline?.branch ?? null,
    started_at: outline?.started ?? (summary ? Date.parse(summary.started) : (journal.state.startedAt ?? active_at)),
    active_at,
    reading,
    peak: tokens && fill ? { tokens, fill } : null,
    // The journal also counts the prompts that a rewind took back.
    prompts: trajectory?.prompts || journal.state.prompts,
    compactions: Math.max(journal.state.cycle, loadSnapshot(session).compactions),
    told_tokens: journal.state.toldTokens,
    points: points.map(({ position: _, ...point }) => point),
    checkpoints: journal.records("checkpoint").map(({ id, trigger, t, position }) => ({
      id,
      trigger,
      time: t,
      point: points.findLastIndex((point) => point.position < position),
    })),
  };
}

function revisionOf(session: Session): string {
  const { host, transcript, journal } = session;
  const ref = transcript && host.transcript.stat(transcript);
  const { window, thresholds } = measureFill(session, undefined);
  return fingerprint(JSON.stringify([ref, journal.path && statOf(journal.path)?.size, window, thresholds]));
}

/** The project's sessions by the index, which has other worktrees' and those that no hook saw. */
function indexed(runtime: Runtime, wanted: { limit: number; id?: string }): SessionSummary[] {
  const isOn = runtime.workspace.config["recall.enabled"];
  return (isOn && tolerating(runtime, () => listSessions(runtime, wanted).sessions)) || [];
}

function withSummary(runtime: Runtime, summary: SessionSummary): Found {
  const session = openToView(runtime, summary.host, summary.id);
  if (session.transcript || !summary.transcript) return { session, summary };
  return { session: openSession(session, session.host, session.id, summary.transcript), summary };
}

function latest(runtime: Runtime, count: number): Found[] {
  const isForgotten = forgottenIn(runtime.workspace.home);
  const summaries = indexed(runtime, { limit: count }).filter(({ id }) => !isForgotten(id));
  const others = recentSessions(readOnly(runtime), count * 2)
    .filter(({ id, host }) => !isForgotten(id) && !summaries.some((each) => each.id === id && each.host === host.name))
    // An MCP client without hooks leaves notes, and nothing to plot.
    .filter(({ transcript, journal }) => transcript || journal.state.prompts > 0);
  return [...summaries.map((summary) => withSummary(runtime, summary)), ...others.map((session) => ({ session }))]
    .map((found) => ({ found, time: activeAt(found) }))
    .filter(({ time }) => time > 0)
    .sort((a, b) => b.time - a.time)
    .map(({ found }) => found);
}

function find(runtime: Runtime, host: HostName, id: string): Found {
  const session = openToView(runtime, host, id);
  const summary = indexed(runtime, { limit: HOST_NAMES.length, id }).find((each) => each.host === host);
  if (summary) return withSummary(runtime, summary);
  if (session.journal.state.root === runtime.workspace.root) return { session };
  throw new UserError(`this project has no session ${id} of ${session.host.title}.`);
}

/** The page asks every few seconds, so a transcript is read only as far as it has grown. */
export function createSessionViewer(): SessionViewer {
  const known = new Map<string, { revision: string; followers: Followers; history: History }>();

  function viewOf(found: Found): SessionView {
    const { host, id, transcript = "", journal, workspace } = found.session;
    const revision = revisionOf(found.session);
    const key = `${host.name} ${id} ${transcript}`;
    let entry = known.get(key);
    if (entry?.revision !== revision) {
      const followers = entry?.followers ?? {
        trajectory: followTrajectory(workspace, host, transcript),
        outline: followOutline(found.session),
      };
      entry = { revision, followers, history: historyOf(found, followers) };
      known.set(key, entry);
    }
    const { root, ended } = journal.state;
    // Only hooks can tell that a session is open: a transcript may be a copy.
    const running = root !== undefined && !ended && Date.now() - entry.history.active_at < RUNNING_MS;
    return { ...entry.history, id, host: host.name, host_title: host.title, running, revision };
  }

  return {
    list(runtime, limit) {
      const all = latest(runtime, limit + 1);
      return { sessions: all.slice(0, limit).map(viewOf), more: all.length > limit };
    },
    one: (runtime, host, id) => viewOf(find(runtime, host, id)),
  };
}
