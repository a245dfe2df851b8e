export type Host = "claude-code" | "codex-cli" | "gemini-cli" | "opencode" | "copilot-cli" | "qwen-code";

export type Todo = { text: string; status: "pending" | "in_progress" | "completed" };

export type ToolCall =
  | { tool: "write"; path: string; content: string }
  | { tool: "read"; path: string }
  | { tool: "shell"; command: string }
  | { tool: "todo"; items: Todo[] }
  | { tool: "mcp"; server: string; name: string; input?: object }
  | { tool: "subagent"; prompt: string; replies?: Reply[] }
  /** Any other tool, under the host's own name and arguments. */
  | { tool: "native"; name: string; input: object };

export type ApiError = "rate-limit" | "bad-request";

/**
 * What the stand-in model does with one request. `usage` is the context fill that the host is told, in tokens; without
 * it the last figure stands. `hang` never answers, which leaves the agent in mid-turn, ready to be killed.
 */
export type Reply = ({ text: string } | ToolCall | { error: ApiError } | { hang: true }) & { usage?: number };

/** When the replies run out, the model says "Done.". `clear` is Claude Code's /clear. `rewind` takes back that many prompts. */
export type Turn = { prompt: string; replies?: Reply[] } | { compact: true } | { clear: true } | { rewind: number };

export type RequestKind = "main" | "compact" | "subagent";

export type ModelRequest = {
  /** The index of the turn, from 0. */
  turn: number;
  kind: RequestKind;
  /** When it came, by `performance.now()`. */
  time: number;
  /** All that the model would read, in order: instructions, tools, conversation. */
  text: string;
  /** The request as it was sent, in the host's wire format. */
  body: unknown;
};

export type Options = {
  /** Another model than the one that `LIMITS` describes. */
  model?: string;
  /** More arguments for the host's command line. */
  args?: string[];
  /** The id of an earlier session in the same home, to carry on. */
  resume?: string;
  /** How long any one step may take. */
  timeoutMs?: number;
  /** Claude Code and Codex: with `resume`, carry on under a new session id. */
  fork?: boolean;
  /** Claude Code: a plugin to load for this session. */
  pluginDir?: string;
  /** Claude Code: run the interactive terminal UI instead of print mode. */
  terminal?: boolean;
  /** Run as a script does: `claude -p`, `codex exec`, `gemini -p`, `opencode run`. One prompt, and no session id. */
  scripted?: boolean;
  /** Claude Code's terminal UI: false types the first prompt while the MCP servers still connect. */
  waitForServers?: boolean;
  /** Claude Code: false says no when the host asks whether an MCP tool may run. */
  allowMcp?: boolean;
  /** Codex: false skips the hook review, so only hooks that were trusted before run. */
  trustHooks?: boolean;
  /** OpenCode: false leaves out `npm_config_offline`, as on the machine of a user who has no network. */
  npmOffline?: boolean;
};

export type Setup = { home: string; cwd: string; env?: Record<string, string>; options?: Options };
