/** What `--host` takes, such as `claude-code`. The registry in hosts/ has the list. */
export type HostName = string;

export const HOOK_NAMES = [
  "session-start",
  "prompt",
  "pre-tool",
  "post-tool",
  "pre-compact",
  "session-end",
  "statusline",
] as const;
export type HookName = (typeof HOOK_NAMES)[number];

export type Env = Record<string, string | undefined>;

export const START_SOURCES = ["startup", "resume", "clear", "fork", "compact"] as const;
export type StartSource = (typeof START_SOURCES)[number];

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

/** Figures that the host itself put in a payload. */
export interface Reported {
  model?: string;
  tokens?: number;
  /** The model's window, as the host states it. */
  size?: number;
  /** The window that the host compacts against, where it reveals one that differs from `size`. */
  window?: number;
  /** Null: automatic compaction is off. */
  compactsAt?: number | null;
}

/** One hook call, after the host's decoder. */
export interface HookEvent {
  kind: HookName | "subagent-start";
  sessionId: string;
  cwd: string;
  /** Where the session was started, on hosts whose `cwd` follows the shell. */
  projectDir?: string;
  transcriptPath?: string;
  /** The agent's process, where it tells: a session whose process is gone is not busy. */
  pid?: number;
  /** The event is a subagent's, although it carries the parent's session id. */
  subagent?: boolean;
  source?: StartSource;
  /** The prompt was made by the host (a notification, a retry), not by a person. */
  automatic?: boolean;
  tool?: ToolCall;
  /** The tool call failed. */
  failed?: boolean;
  /** The host drops any text that we answer with, so nothing once-only may be spent on this event. */
  mute?: boolean;
  trigger?: "manual" | "auto";
  reported?: Reported;
  /** The host's own name for the event, for its encoder. */
  hostEvent?: string;
}

/** What a hook has to say, before the host's encoder. */
export interface Reply {
  /** Text for the model. */
  context?: string;
  /** Text for the user alone. */
  notice?: string;
  /** Refuses the tool call, for this reason. */
  refusal?: string;
  /** What the summariser must keep. */
  summaryInstructions?: string;
  statusLine?: string;
}
