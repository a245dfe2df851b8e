/** The library's own types for what an agent sends. They are frozen, whatever becomes of those inside tidemark. */
import { eventLabel, type HookEvent } from "../../model/event.ts";
import type { ToolCall } from "../../model/tool.ts";

export type HostName = "claude-code" | "codex-cli" | "gemini-cli" | "opencode" | "copilot-cli" | "qwen-code";

export type PublicHook = "session-start" | "prompt" | "pre-tool" | "post-tool" | "pre-compact" | "session-end";

export interface PublicEvent {
  kind: PublicHook | "statusline" | "subagent-start";
  sessionId: string;
  cwd: string;
  transcriptPath?: string;
  /** The event is a subagent's, although it carries the parent's session id. */
  subagent?: boolean;
  source?: "startup" | "resume" | "clear" | "fork" | "compact";
  tool?: ToolCall;
  /** The tool call failed. */
  failed?: boolean;
}

export function publicEvent(event: HookEvent): PublicEvent {
  const { sessionId, cwd, transcriptPath, subagent } = event;
  return {
    kind: eventLabel(event) as PublicEvent["kind"],
    sessionId,
    cwd,
    transcriptPath,
    subagent,
    source: event.kind === "session-start" ? event.source : undefined,
    tool: "tool" in event ? event.tool : undefined,
    failed: event.kind === "post-tool" && event.outcome.failed,
  };
}
