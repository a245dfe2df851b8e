/**
 * Reads sessions from the host's database. It also holds account tokens, so only `session`, `message` and `part` are read.
 * A position is a message's time of creation: unlike a row number, it still grows after the user has undone a turn.
 */
import { statOf } from "../../lib/files.ts";
import { asArray, asCount, type Json, parseObject } from "../../lib/json.ts";
import { type Database, withDatabase } from "../../lib/sqlite.ts";
import type { Cursor, Entry, ReadOptions, Tail, TranscriptReader, TranscriptRef } from "../../model/transcript.ts";
import { isPassedOn, MAX_UNMEASURED } from "../shared/unmeasured.ts";
import { fillOf, isFinished, type Keyed, type Part, promptEntries, REFUSED, replyEntries } from "./messages.ts";
import { databasePaths, splitTranscriptPath, transcriptPath } from "./paths.ts";

const BUSY_MS = 300;

interface SessionRow {
  id: string;
  directory: string;
  version: string;
  end: number;
  modified: number;
}

interface MessageRow {
  id: string;
  created: number;
  data: string;
}

interface JoinedRow extends MessageRow {
  partId: string | null;
  part: string;
}

interface Message {
  id: string;
  created: number;
  info: Json;
  parts: Part[];
}

const MESSAGES = "SELECT id, time_created AS created, data FROM message WHERE session_id = ? AND time_created < ?";

function hasColumn(db: Database, name: string): boolean {
  return db.get("SELECT 1 FROM pragma_table_info('session') WHERE name = ?", name) !== undefined;
}

/** After `/undo` the session ends before the message that `revert` names. The rows stay until the next prompt. */
function sessionsOf(db: Database): string {
  const undone = "SELECT time_created FROM message WHERE id = json_extract(nullif(revert, ''), '$.messageID')";
  const live = hasColumn(db, "revert") ? `AND time_created < coalesce((${undone}), 1e18)` : "";
  const newest = `FROM message WHERE session_id = session.id ${live} ORDER BY time_created DESC LIMIT 1`;
  return `SELECT id, directory, version,
    coalesce((SELECT time_created + 1 ${newest}), 0) AS end,
    coalesce((SELECT time_updated ${newest}), time_created) AS modified FROM session`;
}

/** `opencode run` forbids the agent to ask questions. */
function isScripted(db: Database, { id }: SessionRow): boolean {
  if (!hasColumn(db, "permission")) return false;
  const rules = `SELECT 1 FROM session, json_each(nullif(permission, ''))
    WHERE session.id = ? AND json_extract(value, '$.permission') = 'question' AND json_extract(value, '$.action') = 'deny'`;
  return db.get(rules, id) !== undefined;
}

function ifPresent<T>(path: string, use: (db: Database) => T): T | undefined {
  return statOf(path)?.isFile() ? withDatabase(path, { readOnly: true, busyMs: BUSY_MS }, use) : undefined;
}

/** A path that names no session stands for the database's latest. */
function withSession<T>(path: string, use: (db: Database, session: SessionRow) => T): T | undefined {
  const { database, sessionId } = splitTranscriptPath(path);
  return ifPresent(database, (db) => {
    const session = sessionId
      ? db.get<SessionRow>(`${sessionsOf(db)} WHERE id = ?`, sessionId)
      : db.get<SessionRow>(`${sessionsOf(db)} WHERE parent_id IS NULL ORDER BY modified DESC LIMIT 1`);
    return session && use(db, session);
  });
}

/** A part is left out unless it holds the first value or may be the user's, which spares parsing every tool's output. */
const MESSAGES_WITH_PARTS = `SELECT message.id, message.time_created AS created, message.data, part.id AS partId, part.data AS part
  FROM message LEFT JOIN part ON part.message_id = message.id AND (?1 = '' OR instr(message.data, '"user"') OR instr(part.data, ?1))
  WHERE message.session_id = ?2 AND message.time_created >= ?3 AND message.time_created < ?4
  ORDER BY message.time_created, message.id, part.id`;

/** One query for all of them takes half the time of one for each. */
function* messagesFrom(db: Database, session: SessionRow, start: number, holding: string): Generator<Message> {
  let message: Message | undefined;
  for (const row of db.each<JoinedRow>(MESSAGES_WITH_PARTS, holding, session.id, start, session.end)) {
    if (message?.id !== row.id) {
      if (message) yield message;
      message = { id: row.id, created: row.created, info: parseObject(row.data) ?? {}, parts: [] };
    }
    if (row.partId !== null) message.parts.push({ id: row.partId, data: parseObject(row.part) ?? {} });
  }
  if (message) yield message;
}

function entriesOf({ id, info, parts }: Message, settled: boolean, want: string): Keyed[] {
  if (info.role === "user") return promptEntries(id, parts);
  return replyEntries(id, info, parts, settled).filter(([, entry]) => want === "all" || entry.kind === "prompt");
}

function lastReplyAt(db: Database, { id, end }: SessionRow): number {
  for (const { created, data } of db.each<MessageRow>(`${MESSAGES} ORDER BY time_created DESC`, id, end)) {
    if (parseObject(data)?.role === "assistant") return created;
  }
  return 0;
}

/**
 * The cursor stops before the first message that may still change. What was visited from there on is remembered by key,
 * so a killed session's last edits are seen, and a running call is visited once and its result later.
 */
function readSession(
  db: Database,
  session: SessionRow,
  visit: (entry: Entry, position: number) => void,
  { from, want = "all", deadline = Infinity }: ReadOptions,
): Cursor & { done: boolean } {
  const start = from?.position ?? 0;
  const seen = new Set(asArray(from?.state.seen));
  const lastReply = lastReplyAt(db, session);
  if (!from?.state.opened)
    visit({ kind: "session", id: session.id, cwd: session.directory, version: session.version }, 0);

  const carried: Json = { opened: true, unmeasured: from?.state.unmeasured };
  let position = start;
  let open = false;
  let visited: string[] = [];
  for (const message of messagesFrom(db, session, start, want === "all" ? "" : REFUSED)) {
    const { created, info } = message;
    if (!open && created > position) {
      const hasAdvanced = position > start;
      position = created;
      visited = [];
      if (hasAdvanced && Date.now() >= deadline)
        return { position, state: { ...carried, seen: [...seen], seenUntil: from?.state.seenUntil }, done: false };
    }
    // A prompt's parts are written after it; a reply that a kill cut short is over once another has begun.
    const settled = created < lastReply || isFinished(info);
    open ||= !settled;
    const time = new Date(created).toISOString();
    for (const [key, entry] of entriesOf(message, settled, want)) {
      visited.push(key);
      entry.time = time;
      if (!seen.has(key) && isPassedOn(entry, carried)) visit(entry, created);
    }
  }
  if (open) return { position, state: { ...carried, seen: visited, seenUntil: session.end }, done: true };
  return { position: Math.max(position, session.end), state: carried, done: true };
}

/** Undone messages are deleted, so fewer remain of those that the cursor has seen. */
function sealOf(db: Database, { id, end }: SessionRow, { position, state }: Cursor): string {
  const seenUntil = Math.min(asCount(state.seenUntil) ?? position, end);
  const count = "SELECT count(*) AS count FROM message WHERE session_id = ? AND time_created < ?";
  return String(db.get<{ count: number }>(count, id, seenUntil)?.count);
}

function readTail(db: Database, { id, end, modified }: SessionRow): Tail {
  let unmeasured = 0;
  for (const { created: position, data } of db.each<MessageRow>(
    `${MESSAGES} ORDER BY time_created DESC, id DESC`,
    id,
    end,
  )) {
    const fill = fillOf(parseObject(data) ?? {});
    if (fill === "unmeasured" && ++unmeasured >= MAX_UNMEASURED) break;
    if (fill && fill !== "unmeasured")
      return { ...(fill === "compacted" ? { compacted: true } : { usage: fill }), position, end, modified };
  }
  return { position: 0, end, modified };
}

/** Callers only size a transcript up with this; `read` is what reports a database that cannot be read. */
function stat(path: string): TranscriptRef | undefined {
  try {
    return withSession(path, (_db, { end, modified }) => ({ path, end, modified }));
  } catch {
    return { path, end: 0, modified: 0 };
  }
}

export const transcript: TranscriptReader = {
  read: (path, visit, options = {}) =>
    withSession(path, (db, session) => readSession(db, session, visit, options)) ?? {
      position: 0,
      state: {},
      ...options.from,
      done: true,
    },
  seal: (path, cursor) => withSession(path, (db, session) => sealOf(db, session, cursor)) ?? "",
  tail: (path) => withSession(path, readTail),
  stat,
  recognises: (path, head) =>
    head.startsWith("SQLite format 3") || (head === "" && splitTranscriptPath(path).sessionId !== undefined),
  isScripted: (path) => withSession(path, isScripted),
  list: (env) =>
    databasePaths(env).flatMap((database) => {
      const sessions =
        ifPresent(database, (db) => db.all<SessionRow>(`${sessionsOf(db)} WHERE parent_id IS NULL`)) ?? [];
      return sessions.map(({ id, end, modified }) => ({ path: transcriptPath(database, id), end, modified }));
    }),
};
