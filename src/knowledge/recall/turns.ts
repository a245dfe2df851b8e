/** A session's passages in order: what was said and done around a hit. */

import type { Database } from "../../lib/sqlite.ts";
import type { Runtime } from "../../session/session.ts";
import { firstId, idRange, kindOf, numberOf, type PassageKind, transcriptOf } from "./passage-id.ts";
import { type StoredPassage, scopeClause, scopeOf, type TranscriptRow } from "./store.ts";
import { withFreshIndex } from "./update.ts";

export interface Turn {
  /** Its number in its transcript, from 0. */
  passage: number;
  kind: PassageKind;
  /** ISO 8601. */
  time: string;
  text: string;
}

export interface Surroundings {
  before: Turn[];
  after: Turn[];
}

export function turnOf({ id, time, text }: StoredPassage): Turn {
  return { passage: numberOf(id), kind: kindOf(id), time: new Date(time).toISOString(), text };
}

/** The nearest `count` wanted passages from `first` to `last`, starting at the end that `order` puts first. */
function nearest(
  db: Database,
  [first, last]: [number, number],
  order: "ASC" | "DESC",
  count: number,
  isWanted: (kind: PassageKind) => boolean,
): StoredPassage[] {
  const sql = `SELECT id, time, text FROM passages WHERE id BETWEEN ? AND ? ORDER BY id ${order} LIMIT ? OFFSET ?`;
  const found: StoredPassage[] = [];
  const page = count + 50;
  for (let offset = 0; found.length < count; offset += page) {
    const rows = db.all<StoredPassage>(sql, first, last, page, offset);
    found.push(...rows.filter(({ id }) => isWanted(kindOf(id))));
    if (rows.length < page) break;
  }
  return found.slice(0, count);
}

/** `count` turns on each side. Files that were only read are passed over: a dozen of them would fill the view. */
export function surroundings(db: Database, id: number, count: number): Surroundings {
  const [first, last] = idRange(transcriptOf(id));
  const isShown = (kind: PassageKind): boolean => kind !== "read";
  return {
    before: nearest(db, [first, id - 1], "DESC", count, isShown)
      .reverse()
      .map(turnOf),
    after: nearest(db, [id + 1, last], "ASC", count, isShown).map(turnOf),
  };
}

/** The prompt that a passage followed. Of a long one, its first piece. */
export function requestBefore(db: Database, id: number): string | undefined {
  const [first] = idRange(transcriptOf(id));
  const prompts = nearest(db, [first, id - 1], "DESC", 8, (kind) => kind === "prompt");
  return prompts.findLast((piece, back) => {
    const [latest = piece] = prompts;
    return piece.time === latest.time && numberOf(piece.id) === numberOf(latest.id) - back;
  })?.text;
}

/** `/model opus` says nothing of the work. */
export function isBareCommand(prompt: string): boolean {
  return /^\/\S+(?: \S+)?$/.test(prompt);
}

/** The session's first prompt that is not a slash command, or else its first. */
export function openingRequest(db: Database, transcript: number): string | undefined {
  const prompts = nearest(db, idRange(transcript), "ASC", 5, (kind) => kind === "prompt");
  return (prompts.find(({ text }) => !isBareCommand(text)) ?? prompts[0])?.text;
}

export interface SessionPlace {
  host: string;
  session: string;
  /** Needed only where two transcripts carry one session's id. The latest by default. */
  transcript?: string;
}

/** Passages `from` to `to`, inclusive, of one of this project's sessions, and how many it has in all. */
export function sessionTurns(
  runtime: Runtime,
  { host, session, transcript = "" }: SessionPlace,
  { from = 0, to = Infinity }: { from?: number; to?: number } = {},
): { turns: Turn[]; total: number } {
  const scope = scopeOf(runtime.workspace);
  const [inScope, ...values] = scopeClause(scope);
  return withFreshIndex(runtime, scope, {}, (db) => {
    const row = db.get<TranscriptRow>(
      `SELECT id, passages FROM transcripts WHERE ${inScope} AND host = ? AND session = ? ORDER BY path = ? DESC, modified DESC`,
      ...[...values, host, session, transcript],
    );
    if (!row) return { turns: [], total: 0 };
    const range = [firstId(row.id, Math.max(from, 0)), firstId(row.id, Math.min(to + 1, row.passages)) - 1];
    const sql = "SELECT id, time, text FROM passages WHERE id BETWEEN ? AND ? ORDER BY id";
    return { turns: db.all<StoredPassage>(sql, ...range).map(turnOf), total: row.passages };
  });
}
