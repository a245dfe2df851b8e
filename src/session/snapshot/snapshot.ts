import type { Todo } from "../../model/event.ts";
import type { PromptKind } from "../../model/transcript.ts";
import type { NoteType } from "../journal-state.ts";

export interface Request {
  text: string;
  via: PromptKind;
  /** The agent's last word on it. */
  outcome: string | null;
  /** The agent's turn on it came to an end. */
  answered: boolean;
}

export interface Failure {
  command: string;
  /** Null when a pipe hid it. */
  exit_code: number | null;
  /** The decisive line of its output. */
  line: string;
  /** How many commands have run since. */
  commands_since: number;
  /** The steps in it that test something, and have not passed since. */
  unproven: string[];
}

/** A session, folded from its transcript. Every text in it is redacted and on one line. */
export interface Snapshot {
  /** The latest substantive request. */
  goal: string | null;
  /** The first one. */
  opening_request: string | null;
  /** What the user typed, oldest first: prompts, queued prompts and slash commands with arguments. */
  prompts: string[];
  prompt_counts: Record<PromptKind, number>;
  /** The latest requests with their outcome, oldest first. */
  requests: Request[];
  /** The user's own clauses, oldest first. */
  constraints: string[];
  /** The user's answers to the agent's questions. */
  choices: string[];
  /** The one edited last comes last. */
  files_edited: string[];
  /** Subject lines, oldest first. */
  commits: string[];
  todos: Todo[];
  plan: string | null;
  /** The latest failure comes last. */
  failing: Failure[];
  /** The agent's last stated step. */
  last_step: string | null;
  last_command: { command: string; failed: boolean } | null;
  /** What the agent had just said, when the latest request ("yes", "option 2") makes no sense without it. */
  in_reply_to: { request: string; words: string } | null;
  /** A question of the agent's that nobody has answered. */
  open_question: string | null;
  subagents: { description: string; result: string }[];
  /** What the agent recorded with `session_note`. */
  notes: { type: NoteType; text: string }[];
  /** The API error that ended the last turn. */
  error: string | null;
  turn_open: boolean;
  cwd: string | null;
  host_version: string | null;
  model: string | null;
  /** The model's window, where the transcript states it. */
  model_window: number | null;
  context_tokens: number | null;
  /** The highest usage since the last compaction. */
  peak_tokens: number;
  compactions: number;
  /** The transcript position of the last compaction. */
  last_compaction_at: number;
  /** The transcript was missing, or a stretch of it has not been read yet. */
  partial: boolean;
}

export function emptySnapshot(): Snapshot {
  return {
    goal: null,
    opening_request: null,
    prompts: [],
    prompt_counts: { typed: 0, queued: 0, command: 0, feedback: 0 },
    requests: [],
    constraints: [],
    choices: [],
    files_edited: [],
    commits: [],
    todos: [],
    plan: null,
    failing: [],
    last_step: null,
    last_command: null,
    in_reply_to: null,
    open_question: null,
    subagents: [],
    notes: [],
    error: null,
    turn_open: false,
    cwd: null,
    host_version: null,
    model: null,
    model_window: null,
    context_tokens: null,
    peak_tokens: 0,
    compactions: 0,
    last_compaction_at: -1,
    partial: false,
  };
}

/** The one in progress first. */
export function openTodos({ todos }: Snapshot): Todo[] {
  const withStatus = (status: string): Todo[] => todos.filter((todo) => todo.status === status);
  return [...withStatus("in_progress"), ...withStatus("pending"), ...withStatus("blocked")];
}

/** Adds to one of a snapshot's lists, dropping the oldest item when it is full. */
export function pushCapped<T>(list: T[], item: T, cap: number): void {
  list.push(item);
  if (list.length > cap) list.shift();
}
