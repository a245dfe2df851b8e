import {
  completed,
  flag,
  type Infer,
  listOf,
  nullable,
  number,
  oneOf,
  optional,
  record,
  startingAt,
  text,
} from "../../lib/shape.ts";
import type { Todo } from "../../model/tool.ts";
import { NOTE } from "../notes.ts";

export const TODO = record({ text, status: text });

const REQUEST = record({
  text,
  via: oneOf(["typed", "queued", "command", "feedback"]),
  /** The agent's last word on it. */
  outcome: nullable(text),
  /** The agent's turn on it came to an end. */
  answered: flag,
});
export type Request = Infer<typeof REQUEST>;

const FAILURE = record({
  command: text,
  /** Null when a pipe hid it. */
  exit_code: nullable(number),
  /** The decisive line of its output. */
  line: text,
  /** How many commands have run since. */
  commands_since: number,
  /** The steps in it that test something, and have not passed since. */
  unproven: listOf(text),
  /** Files were edited since, or other work succeeded, so it may be mended. */
  changed_since: optional(flag),
});
export type Failure = Infer<typeof FAILURE>;

const CHECK = record({
  command: text,
  /** The same for any arguments: `go test`, `pytest`. */
  kind: text,
  /** `unknown` when a pipe or another command hid it. */
  result: oneOf(["unknown", "passed", "failed"]),
  edited_since: flag,
});
export type CheckRun = Infer<typeof CHECK>;

const WORKING_FILE = record({
  path: text,
  edited: flag,
  /** How often it was read or edited. */
  uses: number,
});
export type WorkingFile = Infer<typeof WORKING_FILE>;

/** A session, folded from its transcript. Every text in it is redacted and on one line. */
export const SNAPSHOT = record({
  /** The latest request that was a task. */
  goal: nullable(text),
  /** The agent's latest turn on it came to an end, and left none of its todos open. */
  goal_answered: flag,
  /** The first one. */
  opening_request: nullable(text),
  /** What the user typed, oldest first: prompts, queued prompts and slash commands with arguments. */
  prompts: listOf(text),
  prompt_counts: record({ typed: number, queued: number, command: number, feedback: number }),
  /** The latest requests with their outcome, oldest first. */
  requests: listOf(REQUEST),
  /** The user's own clauses that still stand, oldest first. */
  constraints: listOf(text),
  /** The user's answers to the agent's questions. */
  choices: listOf(text),
  /** The one edited last comes last. */
  files_edited: listOf(text),
  /** The files that were read or edited lately. The one used last comes last. */
  working_files: listOf(WORKING_FILE),
  /** Tests, builds and linters, each with its last result. The one run last comes last. */
  checks: listOf(CHECK),
  /** Subject lines, oldest first. */
  commits: listOf(text),
  todos: listOf(TODO),
  /** The list has not changed since an earlier task. */
  todos_predate_goal: flag,
  plan: nullable(text),
  /** The latest failure comes last. */
  failing: listOf(FAILURE),
  /** The agent's last stated step. */
  last_step: nullable(text),
  last_command: nullable(record({ command: text, failed: flag })),
  /** What the agent had just said, when the latest request ("yes", "option 2") makes no sense without it. */
  in_reply_to: nullable(record({ request: text, words: text })),
  /** A question of the agent's that nobody has answered. */
  open_question: nullable(text),
  subagents: listOf(record({ description: text, result: text })),
  /** What the agent recorded with `session_note`. */
  notes: listOf(NOTE),
  /** The API error that ended the last turn. */
  error: nullable(text),
  turn_open: flag,
  cwd: nullable(text),
  host_version: nullable(text),
  model: nullable(text),
  /** The model's window, where the transcript states it. */
  model_window: nullable(number),
  context_tokens: nullable(number),
  /** The highest usage since the last compaction. */
  peak_tokens: number,
  compactions: number,
  /** The transcript position of the last compaction. */
  last_compaction_at: startingAt(number, -1),
  /** The transcript was missing, or a stretch of it has not been read yet. */
  partial: flag,
});
export type Snapshot = Infer<typeof SNAPSHOT>;

/** A snapshot that an earlier release stored, with the fields that it lacks. */
export function upgraded(stored: Partial<Snapshot>): Snapshot {
  return completed(SNAPSHOT, { goal_answered: stored.turn_open === false, ...stored });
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
