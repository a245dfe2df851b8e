/** Memories in and out of their tables. Callers that change anything are inside `store.write`. */
import { UserError } from "../../../lib/errors.ts";
import type { SqlValue } from "../../../lib/sqlite.ts";
import { clip, DAY } from "../../../lib/text.ts";
import { cleanText, type Evidence, type Memory, type Placement, ruleText, scopeKey } from "../memory.ts";
import { changeTimes, saveChangeTimes, stampChanges } from "./changes.ts";
import { addHashes, termTokens, wordingHashes } from "./hashes.ts";
import type { Store } from "./store.ts";
import { newUid } from "./uid.ts";

const MAX_QUOTES = 10;
const MAX_QUOTE_LENGTH = 300;
/** Each time a rule had to be said again, it ranks as if it were this much newer. */
const DAYS_PER_REPEAT = 30;
const MAX_RANKED_REPEATS = 6;
const DAYS_PER_CONFIDENCE = 30;

const FIELDS = [
  "uid",
  "text",
  "pinned",
  "paths",
  "scope",
  "language",
  "project",
  "status",
  "confidence",
  "source",
  "times_shown",
  "times_repeated",
  "created_at",
  "approved_at",
  "said_at",
  "reworded",
] as const;

type Row = Omit<Memory, "evidence" | "reworded" | "pinned" | "paths"> & {
  reworded: number;
  pinned: number;
  paths: string;
};
type EvidenceRow = Omit<Evidence, "reported"> & { reported: number };

export type Draft = Placement & Pick<Memory, "text" | "status" | "source"> & Partial<Memory>;

/** `clauses` follow `FROM memories m`. */
export function selectMemories({ db }: Store, clauses: string, ...values: SqlValue[]): Memory[] {
  const rows = db.all<Row>(`SELECT m.id, m.${FIELDS.join(", m.")} FROM memories m ${clauses}`, ...values);
  return rows.map((row) => ({
    ...row,
    pinned: row.pinned === 1,
    paths: JSON.parse(row.paths),
    reworded: row.reworded === 1,
    evidence: db
      .all<EvidenceRow>(
        "SELECT quote, time, host, session, reported FROM evidence WHERE memory = ? ORDER BY time, rowid",
        row.id,
      )
      .map((each) => ({ ...each, reported: each.reported === 1 })),
  }));
}

export function findMemory(store: Store, id: number): Memory | undefined {
  return selectMemories(store, "WHERE id = ?", id)[0];
}

export function getMemory(store: Store, id: number): Memory {
  const memory = findMemory(store, id);
  if (!memory) throw new UserError(`there is no memory ${id}. "tidemark memory list --all" shows the ids.`);
  return memory;
}

function scoreOf({ approved_at, said_at, times_repeated, confidence }: Memory): number {
  const latest = Math.max(Date.parse(approved_at ?? said_at), Date.parse(said_at));
  return (
    latest / DAY + DAYS_PER_REPEAT * Math.min(times_repeated, MAX_RANKED_REPEATS) + DAYS_PER_CONFIDENCE * confidence
  );
}

function valuesOf(memory: Memory): SqlValue[] {
  const { pinned, paths, reworded } = memory;
  const row: Row = { ...memory, pinned: Number(pinned), paths: JSON.stringify(paths), reworded: Number(reworded) };
  return [...FIELDS.map((field) => row[field]), scopeKey(memory), scoreOf(memory)];
}

const COLUMNS = `${FIELDS.join(", ")}, shelf, score`;
const PLACES = `${"?, ".repeat(FIELDS.length)}?, ?`;

function indexText(store: Store, id: number, text: string): void {
  store.db.run(
    "INSERT OR REPLACE INTO memory_words (rowid, text, terms) VALUES (?, ?, ?)",
    id,
    text,
    termTokens(text).join(" "),
  );
  addHashes(store, wordingHashes(text), id);
}

export function lastId({ db }: Store): number {
  return db.get<{ seq: number }>("SELECT seq FROM sqlite_sequence WHERE name = 'memories'")?.seq ?? 0;
}

/** The draft's own id is kept if this store has not passed it. */
export function insertMemory(store: Store, draft: Draft): Memory {
  const now = new Date().toISOString();
  const memory: Memory = {
    pinned: false,
    paths: [],
    confidence: 1,
    times_shown: 0,
    times_repeated: 0,
    created_at: now,
    approved_at: draft.status === "approved" ? now : null,
    said_at: now,
    reworded: false,
    evidence: [],
    ...draft,
    id: Math.max(draft.id ?? 0, lastId(store) + 1),
    uid: draft.uid ?? newUid(),
    text: ruleText(draft.text),
  };
  const { id } = store.db.run(
    `INSERT INTO memories (id, ${COLUMNS}) VALUES (?, ${PLACES})`,
    memory.id,
    ...valuesOf(memory),
  );
  indexText(store, id, memory.text);
  for (const each of memory.evidence) addEvidence(store, id, each);
  return getMemory(store, id);
}

export function updateMemory(store: Store, id: number, change: Partial<Omit<Memory, "id" | "evidence">>): Memory {
  const before = getMemory(store, id);
  const memory = { ...before, ...change, text: change.text === undefined ? before.text : ruleText(change.text) };
  store.db.run(`UPDATE memories SET (${COLUMNS}) = (${PLACES}) WHERE id = ?`, ...valuesOf(memory), id);
  if (memory.text !== before.text) {
    indexText(store, id, memory.text);
    store.db.run("INSERT OR IGNORE INTO earlier_texts VALUES (?, ?)", id, before.text);
  }
  saveChangeTimes(store, id, stampChanges(changeTimes(store, id), before, memory));
  return memory;
}

/** Deletes a proposal as if it had never been made, so that it may be proposed again. */
export function withdrawMemory({ db }: Store, id: number): void {
  if (db.run("DELETE FROM memories WHERE id = ? AND status = 'pending'", id).changes === 0) return;
  db.run("DELETE FROM marks WHERE memory = ?", id);
  db.run("DELETE FROM memory_words WHERE rowid = ?", id);
}

export function cleanQuote(quote: string): string {
  return clip(cleanText(quote), MAX_QUOTE_LENGTH);
}

/** Only the latest quotes are kept. */
export function addEvidence({ db }: Store, id: number, { quote, time, host, session, reported }: Evidence): void {
  db.run(
    "INSERT INTO evidence VALUES (?, ?, ?, ?, ?, ?)",
    id,
    cleanQuote(quote),
    time,
    host,
    session,
    Number(reported),
  );
  db.run(
    "DELETE FROM evidence WHERE rowid IN (SELECT rowid FROM evidence WHERE memory = ? ORDER BY time DESC, quote LIMIT -1 OFFSET ?)",
    id,
    MAX_QUOTES,
  );
}
