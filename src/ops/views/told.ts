/** What a session's hooks printed, whole, and which of it came of a checkpoint. */
import { UserError } from "../../lib/errors.ts";
import { statOf } from "../../lib/files.ts";

import type { HostName } from "../../model/event.ts";
import { readCheckpoint } from "../../session/checkpoints.ts";
import { type DeliveredBlock, type Delivery, readDeliveries } from "../../session/deliveries.ts";
import { recentSessions } from "../../session/recent.ts";
import type { Session } from "../../session/session.ts";
import { MAX_SESSIONS } from "./sessions.ts";
import { snapshotLines } from "./snapshot.ts";

/** One run of a hook. */
export interface Telling {
  /** The session that was told. */
  host: HostName;
  session: string;
  /** Epoch milliseconds. */
  time: number;
  event: string;
  blocks: DeliveredBlock[];
  /** The blocks as the model got them. */
  text: string;
  /** For the model that wrote a compaction's summary. */
  summary_instructions: string | null;
  /** For the user alone. */
  notice: string | null;
}

export interface ToldView {
  tellings: Telling[];
  /** A long session's earliest are no longer kept. */
  cut: boolean;
}

export interface CheckpointView {
  id: string;
  trigger: string;
  /** The state that was saved, or why it cannot be shown. */
  saved: string;
  /** The blocks of `tellings`. */
  told: (DeliveredBlock & { event: string })[];
  /** The hooks that spoke of it, in this session or a later one. */
  tellings: Telling[];
}

function tellingOf({ host, id }: Session, { t, event, blocks, notice, summaryInstructions }: Delivery): Telling {
  return {
    host: host.name,
    session: id,
    time: t,
    event,
    blocks,
    text: blocks.flatMap(({ text }) => text || []).join("\n\n"),
    summary_instructions: summaryInstructions ?? null,
    notice: notice ?? null,
  };
}

export function toldView(session: Session): ToldView {
  const tellings = readDeliveries(session).map((delivery) => tellingOf(session, delivery));
  const kept = tellings.flatMap(({ blocks }) => blocks).reduce((sum, { tokens }) => sum + tokens, 0);
  return { tellings, cut: kept < session.journal.state.toldTokens };
}

/** When each checkpoint with this id was made. Once the files are deleted, as by `git clean`, ids are used again. */
function timesOf({ journal }: Session, id: string): number[] {
  return journal.records("checkpoint").flatMap((record) => (record.id === id ? record.t : []));
}

const isResumption = ({ tag }: DeliveredBlock): boolean => /^(?:resumption|compaction)-/.test(tag);

function tellingsOf(session: Session, id: string, made: number): Telling[] {
  const later = recentSessions(session, MAX_SESSIONS, session).filter(({ journal }) => journal.state.activeAt >= made);
  const nextUse = (among: Session[]): number =>
    Math.min(...among.flatMap((each) => timesOf(each, id)).filter((time) => time > made));
  const [ownEnd, end] = [nextUse([session]), nextUse([session, ...later])];
  const own = readDeliveries(session)
    .filter(({ checkpoint, t }) => checkpoint === id && t >= made && t < ownEnd)
    .filter(
      ({ blocks }, index) =>
        blocks.some(isResumption) || (index === 0 && blocks.some(({ tag }) => tag === "context-monitor")),
    );
  const handedOver = later.flatMap((next) =>
    readDeliveries(next)
      .filter(({ checkpoint, t }) => checkpoint === undefined && t >= made && t < end)
      .filter(({ blocks }) => blocks.some((block) => isResumption(block) && block.text.includes(`checkpoint ${id}`)))
      .map((delivery) => tellingOf(next, delivery)),
  );
  return [...own.map((delivery) => tellingOf(session, delivery)), ...handedOver].sort((a, b) => a.time - b.time);
}

function savedState(session: Session, id: string, path: string, made: number): string {
  const file = statOf(path) && readCheckpoint(path);
  const isOurs = file && file.session === session.id && file.host === session.host.name;
  return isOurs && timesOf(session, id).at(-1) === made
    ? snapshotLines(file.snapshot, session.journal.state.root ?? session.workspace.root).join("\n")
    : "The checkpoint's file has been pruned or deleted.";
}

/** The file's path comes from the session's own journal, never from the request. `time` tells two of one id apart. */
export function checkpointView(session: Session, id: string, time?: number): CheckpointView {
  const record = session.journal
    .records("checkpoint")
    .findLast((each) => each.id === id && each.t === (time ?? each.t));
  if (!record) throw new UserError(`this session has no checkpoint ${id}.`);
  const tellings = tellingsOf(session, id, record.t);
  const told = tellings.flatMap(({ event, blocks }) => blocks.map((block) => ({ ...block, event })));
  return { id, trigger: record.trigger, saved: savedState(session, id, record.path, record.t), told, tellings };
}
