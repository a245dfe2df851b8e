export interface Todo {
  text: string;
  /** `pending`, `in_progress`, `completed` or `cancelled`. */
  status: string;
}

/** Text that a call puts into a file. */
export interface TextEdit {
  text: string;
  /** What it takes the place of: empty for an addition, and undefined for all that the file holds. */
  replaces?: string;
}

export type ShellSyntax = "posix" | "powershell";

export interface ShellCall {
  kind: "shell";
  command: string;
  /** Where it runs, if not in the event's `cwd`. */
  folder?: string;
  /** The default is `posix`. */
  syntax?: ShellSyntax;
  /** The call returns before the command ends. */
  background?: boolean;
}

/** A tool call, in terms that hold on every agent. Paths may be relative to the event's `cwd`. */
export type ToolCall =
  | ShellCall
  | { kind: "write"; paths: string[]; edits?: (TextEdit & { path: string })[] }
  | { kind: "read"; paths: string[] }
  | { kind: "todos"; todos: Todo[] }
  | { kind: "delegate"; description: string }
  /** One of tidemark's own MCP tools, by its bare name. */
  | { kind: "own"; name: string; input: Record<string, unknown> }
  | { kind: "other"; name: string };

/** What came of a call, as far as the agent tells its hooks. */
export interface ToolOutcome {
  /** Undefined where the agent does not say. */
  failed?: boolean;
  /** Of a command that ran to its end. */
  exitCode?: number;
  /** What a command printed. */
  output: string;
}
