import type { HookFields, HookName } from "./hooks.ts";

/** What `--host` takes, such as `claude-code`. The registry in hosts/ has the list. */
export type HostName = string;

export type Env = Record<string, string | undefined>;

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

export interface EventBase {
  sessionId: string;
  cwd: string;
  /** Where the session was started, on hosts whose `cwd` follows the shell. */
  projectDir?: string;
  transcriptPath?: string;
  /** The agent's process, where it tells: a session whose process is gone is not busy. */
  pid?: number;
  /** The event is a subagent's, although it carries the parent's session id. A subagent has a `session-start` too. */
  subagent?: boolean;
  /** Whether a script runs the agent, with no person at it. Undefined where the event does not tell. */
  scripted?: boolean;
  /** The host drops any text that we answer with, so nothing once-only may be spent on this event. */
  mute?: boolean;
  /** It came as a call to the MCP server, not to a process of its own. */
  served?: boolean;
  reported?: Reported;
  /** The host's own name for the event, for its encoder. */
  hostEvent?: string;
}

/** One hook call, after the host's decoder. `HookEvent<"prompt">` is that of one hook. */
export type HookEvent<Hook extends HookName = HookName> = {
  [Each in Hook]: EventBase & { kind: Each } & HookFields[Each];
}[Hook];

/** The name under which an event is logged and shown. */
export function eventLabel({ kind, subagent }: HookEvent): HookName | "subagent-start" {
  return kind === "session-start" && subagent ? "subagent-start" : kind;
}

/** What a hook has to say, before the host's encoder. */
export interface Reply {
  /** Text for the model. */
  context?: string;
  /** Text for the user alone. */
  notice?: string;
  /** Refuses the tool call, or sends the agent back from the end of its turn, for this reason. */
  refusal?: string;
  /** What the summariser must keep. */
  summaryInstructions?: string;
  statusLine?: string;
}
