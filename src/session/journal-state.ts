import type { GitState } from "../lib/git.ts";
import { asObject, type Json } from "../lib/json.ts";
import {
  anyObject,
  completed,
  either,
  flag,
  type Infer,
  nullable,
  number,
  oneOf,
  optional,
  record,
  startingAt,
  tableOf,
  text,
} from "../lib/shape.ts";
import { higherLevel, LEVELS, type Level } from "../model/criticality.ts";
import type { HostName, Reported } from "../model/event.ts";
import { START_SOURCES, type StartSource } from "../model/hooks.ts";
import type { Todo } from "../model/tool.ts";
import type { NoteType } from "./notes.ts";
import { applyOldCount, applySliceRecord, type SliceRecord } from "./slices.ts";
import { isAbove, TIERS, type Tier } from "./tiers.ts";

export const JOURNAL_VERSION = 1;

/** A claim that was never confirmed belongs to a hook that died; after this long another may take it. */
const CLAIM_EXPIRY_MS = 10_000;

/** The workflow file that a session follows, and what it said when last read. */
const FOLLOWED_WORKFLOW = record({
  path: text,
  /** This session wrote to it, rather than merely finding it. */
  touched: flag,
  level: optional(oneOf(LEVELS)),
  /** Its phase and gate, to tell when they move. */
  progress: optional(text),
  updatedAt: optional(text),
});
export type FollowedWorkflow = Infer<typeof FOLLOWED_WORKFLOW>;

export type JournalRecord =
  | { k: "open"; v: number; host: HostName; session: string; root: string; transcript?: string; pid?: number }
  | { k: "start"; source: StartSource }
  | { k: "prompt"; automatic?: true }
  | { k: "end" }
  | { k: "git"; git: GitState }
  | { k: "reported"; reported: Reported }
  /** `position` is where the transcript ended. With `rearm`, tiers above that one will be announced again. */
  | { k: "fill"; tokens: number; position: number; rearm?: Tier }
  | { k: "warned"; tier: Tier }
  | { k: "full-rules"; tokens: number }
  /** `expects` is the number of the compaction that the host has announced. */
  | { k: "checkpoint"; id: string; path: string; trigger: string; position: number; expects?: number }
  | { k: "compacted"; number: number; position: number }
  /** The transcript holds no new compaction up to `position`. */
  | { k: "checked"; position: number }
  /** The checkpoint's state has reached an agent: this session's, or the next one's. */
  | { k: "delivered"; id: string }
  | { k: "claim"; key: string; by: string }
  | { k: "told"; tokens: number; confirms?: string[] }
  | { k: "note"; type: NoteType; text: string }
  | { k: "todos"; todos: Todo[] }
  | { k: "delegate"; change: 1 | -1 }
  | { k: "escalated"; level: Level }
  | { k: "workflow"; workflow: FollowedWorkflow }
  | SliceRecord
  /** Written by 0.1.0 alone. */
  | { k: "count"; name: string; by: number };

/** `t` is the time in epoch milliseconds. */
export type Stamped<R = JournalRecord> = R & { t: number };

/** What a session's records add up to. Small, since hot hooks read it on every call. */
export const SESSION_STATE = record({
  host: optional(text),
  session: optional(text),
  root: optional(text),
  transcript: optional(text),
  pid: optional(number),
  git: optional(record({ branch: nullable(text), head: nullable(text) })),
  /** How the session began, or was last resumed. */
  source: optional(oneOf(START_SOURCES)),
  startedAt: optional(number),
  activeAt: number,
  ended: flag,
  prompts: number,
  /** When a person last sent a prompt. */
  turnAt: number,
  /** The number of compactions so far. */
  cycle: number,
  /** A prompt or a reply has come since the last compaction. */
  movedOn: startingAt(flag, true),
  /** Usage recorded before this position describes a context that has since been compacted. */
  compactedAt: number,
  checkedAt: number,
  reported: record({
    model: optional(text),
    tokens: optional(number),
    size: optional(number),
    window: optional(number),
    compactsAt: optional(nullable(number)),
  }),
  /** When `reported.tokens` was reported. */
  reportedAt: number,
  fill: optional(record({ tokens: number, position: number, previous: optional(number) })),
  peak: number,
  warned: oneOf(TIERS),
  /** How often the tiers have been re-armed. */
  armed: number,
  fullRulesAt: optional(number),
  checkpoint: optional(record({ id: text, path: text, time: number, cycle: number, delivered: flag })),
  expected: optional(record({ number, position: number })),
  claims: tableOf(either(oneOf(["done"]), record({ by: text, t: number }))),
  /** It holds notes or todos, which a snapshot has to look up. */
  hasNotes: flag,
  toldTokens: number,
  openDelegates: number,
  escalated: optional(oneOf(LEVELS)),
  workflow: optional(FOLLOWED_WORKFLOW),
  /** What features keep for themselves, by the name of each `Slice`. */
  slices: tableOf(anyObject),
});
export type SessionState = Infer<typeof SESSION_STATE>;

/** The state that a summary holds, or with none an empty one. */
export function stateFrom(stored: Json = {}): SessionState {
  const state = completed(SESSION_STATE, stored);
  for (const [name, by] of Object.entries(asObject(stored.counts))) applyOldCount(state.slices, name, by);
  return state;
}

/** Claims and slices under this prefix are forgotten at the next compaction. */
export const CYCLE_PREFIX = "cycle-";

export function isClaimed(state: SessionState, key: string, now: number): boolean {
  const held = state.claims[key];
  return held === "done" || (held !== undefined && Math.abs(now - held.t) < CLAIM_EXPIRY_MS);
}

/** Changes `state` in place. Records of an unknown kind are ignored. */
export function applyRecord(state: SessionState, record: Stamped): void {
  switch (record.k) {
    case "open":
      if (state.transcript !== undefined && state.transcript !== record.transcript) forgetPositions(state);
      state.host = record.host;
      state.session = record.session;
      state.root = record.root;
      state.transcript = record.transcript;
      state.pid = record.pid;
      state.startedAt ??= record.t;
      state.activeAt = record.t;
      break;
    case "start":
      state.source = record.source;
      state.ended = false;
      break;
    case "prompt":
      state.prompts++;
      if (!record.automatic) state.turnAt = record.t;
      state.activeAt = record.t;
      state.ended = false;
      state.movedOn = true;
      state.openDelegates = 0;
      break;
    case "end":
      state.ended = true;
      break;
    case "git":
      state.git = record.git;
      break;
    case "reported":
      if (record.reported.model !== state.reported.model) state.peak = 0;
      if (record.reported.tokens !== undefined) state.reportedAt = record.t;
      state.reported = record.reported;
      break;
    case "fill":
      state.fill = { tokens: record.tokens, position: record.position, previous: state.fill?.tokens };
      state.peak = Math.max(state.peak, record.tokens);
      state.activeAt = record.t;
      state.movedOn = true;
      if (record.rearm && isAbove(state.warned, record.rearm)) {
        state.warned = record.rearm;
        state.armed++;
      }
      break;
    case "warned":
      if (isAbove(record.tier, state.warned)) state.warned = record.tier;
      break;
    case "full-rules":
      state.fullRulesAt = record.tokens;
      break;
    case "checkpoint":
      state.checkpoint = { id: record.id, path: record.path, time: record.t, cycle: state.cycle, delivered: false };
      state.activeAt = record.t;
      if (record.expects) state.expected = { number: record.expects, position: record.position };
      break;
    case "compacted":
      if (record.number > state.cycle) startCycle(state, record.number, record.position);
      break;
    case "checked":
      state.checkedAt = record.position;
      state.expected = undefined;
      break;
    case "delivered":
      if (state.checkpoint?.id === record.id) state.checkpoint.delivered = true;
      break;
    case "claim":
      if (!isClaimed(state, record.key, record.t)) state.claims[record.key] = { by: record.by, t: record.t };
      break;
    case "told":
      state.toldTokens += record.tokens;
      for (const key of record.confirms ?? []) state.claims[key] = "done";
      break;
    case "note":
    case "todos":
      state.hasNotes = true;
      break;
    case "delegate":
      state.openDelegates = Math.max(0, state.openDelegates + record.change);
      break;
    case "escalated":
      state.escalated = higherLevel(record.level, state.escalated);
      break;
    case "workflow":
      state.workflow = record.workflow;
      break;
    case "count":
      applyOldCount(state.slices, record.name, record.by);
      break;
    case "set":
    case "add":
      applySliceRecord(state.slices, record);
      break;
  }
}

/** A rewind can move a session to a new transcript, in which the old one's positions mean nothing. */
function forgetPositions(state: SessionState): void {
  state.compactedAt = 0;
  state.checkedAt = 0;
  if (state.fill) state.fill.position = 0;
}

function startCycle(state: SessionState, number: number, position: number): void {
  state.cycle = number;
  state.movedOn = false;
  state.compactedAt = position;
  state.checkedAt = position;
  state.expected = undefined;
  state.fill = undefined;
  state.peak = 0;
  state.warned = "NOMINAL";
  state.fullRulesAt = undefined;
  state.reported = { ...state.reported, tokens: undefined };
  state.claims = beyondCycle(state.claims);
  state.slices = beyondCycle(state.slices);
}

function beyondCycle<T>(table: Record<string, T>): Record<string, T> {
  return Object.fromEntries(Object.entries(table).filter(([key]) => !key.startsWith(CYCLE_PREFIX)));
}
