export interface Todo {
  text: string;
  /** `pending`, `in_progress`, `completed` or `cancelled`. */
  status: string;
}

/** A tool call, in terms that hold on every agent. Paths may be relative to the event's `cwd`. */
export type ToolCall =
  | { kind: "shell"; command: string }
  | { kind: "write"; paths: string[] }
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
