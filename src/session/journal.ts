/**
 * A session's append-only journal, one JSON record a line. Hooks run at the same time, and appends are the one
 * kind of write that none of them can lose. Now and then a `state` line sums up all before it, so a reader needs only the tail.
 */

import { messageOf } from "../lib/errors.ts";
import { appendLine, type OpenFile, withFile } from "../lib/files.ts";
import { isObject, type Json, parseObject } from "../lib/json.ts";
import type { Fields, InferFields } from "../lib/shape.ts";
import {
  applyRecord,
  CYCLE_PREFIX,
  isClaimed,
  JOURNAL_VERSION,
  type JournalRecord,
  type SessionState,
  type Stamped,
  stateFrom,
} from "./journal-state.ts";
import { type Additions, type Lifetime, readSlice, type Slice } from "./slices.ts";

const SUMMARY_EVERY_BYTES = 512;
const TAIL_BYTES = 4 * 1024;
const MAX_REPLAY_BYTES = 16 * 1024 * 1024;
const SUMMARY_START = '\n{"k":"state"';

export interface Journal {
  readonly path: string | undefined;
  readonly state: SessionState;
  /** Keys that this process has won, until the runner confirms them. */
  readonly held: string[];
  /** Whether it reached the disk. This process sees the record either way. */
  append(record: JournalRecord): boolean;
  /**
   * Wins the right to a once-only act, against every other process.
   * `unrecorded` is the answer when the journal cannot be written.
   */
  claim(name: string, scope: Lifetime, unrecorded?: boolean): boolean;
  isClaimed(name: string, scope: Lifetime): boolean;
  get<F extends Fields>(slice: Slice<F>): InferFields<F>;
  /** `set` and `add` answer as `append` does. */
  set<F extends Fields>(slice: Slice<F>, values: Partial<InferFields<F>>): boolean;
  add<F extends Fields>(slice: Slice<F>, values: Additions<F>): boolean;
  /** Overrules these fields of the state, for every later reader. */
  restate(fields: Partial<SessionState>): void;
  /** Reads the whole journal: not for a hot hook's steady path. */
  records<K extends JournalRecord["k"]>(...kinds: K[]): Stamped<Extract<JournalRecord, { k: K }>>[];
}

interface Loaded {
  state: SessionState;
  /** How much of the file the state covers. */
  upto: number;
  /** The length of the records since the last summary. Summaries do not count, or each long one would call for another. */
  replayed: number;
}

export interface JournalOptions {
  /** Appends stay in memory. */
  readOnly?: boolean;
  log?: (message: string) => void;
}

/** Without a path the journal lives in memory only. Never throws. */
export function openJournal(path: string | undefined, { readOnly, log }: JournalOptions = {}): Journal {
  let broken = path === undefined;
  const fail = (error: unknown): void => {
    if (!broken)
      log?.(`${path}: the session's journal is unusable (${messageOf(error)}). Check its permissions and free space.`);
    broken = true;
  };
  const load = (): Loaded => {
    try {
      const found = path && withFile(path, loadState);
      if (found) return found;
    } catch (error) {
      fail(error);
    }
    return { state: stateFrom(), upto: 0, replayed: 0 };
  };
  let loaded = load();
  let isSummaryDue = loaded.replayed > SUMMARY_EVERY_BYTES;
  const held: string[] = [];
  const keyOf = (name: string, scope: Lifetime): string =>
    scope === "cycle" ? `${CYCLE_PREFIX}${loaded.state.cycle}/${name}` : name;

  function append(record: JournalRecord): boolean {
    const summary = isSummaryDue ? `${summaryLine(loaded)}\n` : "";
    isSummaryDue = false;
    const stamped = { ...record, t: Date.now() };
    applyRecord(loaded.state, stamped);
    return write(summary + JSON.stringify(stamped));
  }

  function restate(fields: Partial<SessionState>): void {
    // A summary must not hold this process's own records, which lie beyond what it has read.
    if (!readOnly && !broken) loaded = load();
    Object.assign(loaded.state, fields);
    isSummaryDue = false;
    write(summaryLine(loaded));
  }

  function write(lines: string): boolean {
    if (readOnly || broken || path === undefined) return false;
    try {
      appendLine(path, lines);
      return true;
    } catch (error) {
      fail(error);
      return false;
    }
  }

  function claim(name: string, scope: Lifetime, unrecorded = false): boolean {
    const key = keyOf(name, scope);
    if (isClaimed(loaded.state, key, Date.now())) return false;
    const by = `${process.pid}-${Math.floor(Math.random() * 1e9)}`;
    if (!append({ k: "claim", key, by })) return readOnly === true || unrecorded;
    // The first claim in the file wins, and every process reads the same order.
    loaded = load();
    const winner = loaded.state.claims[key];
    const won = typeof winner === "object" && winner.by === by;
    if (won) held.push(key);
    return won;
  }

  return {
    path,
    held,
    get state(): SessionState {
      return loaded.state;
    },
    append,
    claim,
    restate,
    get: (slice) => readSlice(slice, loaded.state.slices[keyOf(slice.name, slice.lasts)]),
    set: ({ name, lasts }, values) => append({ k: "set", slice: keyOf(name, lasts), values }),
    add: ({ name, lasts }, values) => append({ k: "add", slice: keyOf(name, lasts), values }),
    isClaimed: (name, scope) => isClaimed(loaded.state, keyOf(name, scope), Date.now()),
    records: (...kinds) => (path === undefined || broken ? [] : readRecords(path, kinds)),
  };
}

function summaryLine({ state, upto }: Loaded): string {
  return JSON.stringify({ k: "state", v: JOURNAL_VERSION, upto, state });
}

function loadState(file: OpenFile): Loaded {
  for (let span = TAIL_BYTES; ; span *= 8) {
    const start = Math.max(0, file.size - span);
    const tail = file.read(start, file.size);
    const summary = lastSummary(tail, start);
    if (!summary && start > 0 && span < MAX_REPLAY_BYTES) continue;
    const { state, upto } = summary ?? { state: stateFrom(), upto: start };
    const rest = upto >= start ? tail.subarray(upto - start) : file.read(upto, file.size);
    const whole = rest.lastIndexOf(0x0a) + 1;
    let replayed = 0;
    for (const line of rest.toString("utf8", 0, whole).split("\n")) {
      if (line === "" || line.startsWith('{"k":"state"')) continue;
      replay(state, line);
      replayed += line.length;
    }
    return { state, upto: upto + whole, replayed };
  }
}

function replay(state: SessionState, line: string): void {
  try {
    applyRecord(state, parseObject(line) as Stamped);
  } catch {
    // A line that a crash cut short, or that was damaged. The others still hold.
  }
}

function lastSummary(tail: Buffer, start: number): Omit<Loaded, "replayed"> | undefined {
  for (let at = tail.lastIndexOf(SUMMARY_START); at > 0; at = tail.lastIndexOf(SUMMARY_START, at - 1)) {
    const line = lineAt(tail, at);
    const upto = line?.upto;
    const isOffset = typeof upto === "number" && upto === upto >>> 0;
    const fits = isOffset && upto <= start + at && start + at - upto < MAX_REPLAY_BYTES;
    if (line?.v === JOURNAL_VERSION && fits && isObject(line.state)) return { state: stateFrom(line.state), upto };
  }
  return undefined;
}

function readRecords<R>(path: string, kinds: string[]): R[] {
  const bytes = withFile(path, (file) => file.read(Math.max(0, file.size - MAX_REPLAY_BYTES), file.size));
  const found: { at: number; record: unknown }[] = [];
  for (const start of kinds.map((kind) => `\n{"k":"${kind}"`)) {
    for (let at = bytes?.indexOf(start) ?? -1; bytes && at !== -1; at = bytes.indexOf(start, at + 1)) {
      const record = lineAt(bytes, at);
      if (record) found.push({ at, record });
    }
  }
  return found.sort((a, b) => a.at - b.at).map(({ record }) => record as R);
}

/** The record after the line break at `at`, unless it is cut short. */
function lineAt(bytes: Buffer, at: number): Json | undefined {
  return parseObject(bytes.subarray(at, Math.max(bytes.indexOf(0x0a, at + 1), at)));
}
