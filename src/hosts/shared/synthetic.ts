import type { Json } from "../../lib/json.ts";
import type { HookName } from "../../model/hooks.ts";
import type { Todo } from "../../model/tool.ts";
export interface SyntheticOptions {
  id: string;
  cwd: string;
  transcript: string;
  model?: string;
  /** The clock, for a session that is to look older than it is. */
  now?: () => number;
}

/** Each step that the agent takes may say how many tokens its reply's context held. */
export interface SyntheticSession extends SyntheticOptions {
  record(record: Json): void;
  prompt(text: string): void;
  say(text: string, tokens?: number): void;
  /** Returns the call's fields of a tool hook's payload. */
  tool(name: string, input: Json, result?: { output?: string; failed?: boolean; tokens?: number }): Json;
  edit(path: string, tokens?: number): Json;
  shell(command: string, result?: { exit?: number; output?: string; tokens?: number }): Json;
  todos(todos: Todo[]): Json;
  compact(trigger?: string): void;
  /** Takes back the last prompts. Claude Code writes nothing until the next one, and Codex moves to a new `transcript`. */
  rewind(prompts?: number): void;
  payload(hook: HookName, fields?: Json): Json;
}
