import { join } from "node:path";
import { asObject, asString, type Json } from "../../lib/json.ts";
import type { Env, HookEvent, Reply } from "../../model/event.ts";
import type { HookName, HostEvents } from "../../model/hooks.ts";
import type { Host } from "../../model/host.ts";
import type { ToolCall, ToolOutcome } from "../../model/tool.ts";
import { commonEvent, commonReaders, type FieldReaders } from "../shared/payload.ts";
import { hostProcess } from "./headless.ts";
import { instructionFiles, sessionsDir, TRANSCRIPT_NAME } from "./paths.ts";
import { shellResult, toolCall } from "./tools.ts";
import { transcript } from "./transcript.ts";
import { typedText } from "./user-text.ts";
import { workingWindow } from "./window.ts";

/** Under these names the host sends its own payloads, whose tools are named as in its transcript. */
export const EVENTS: HostEvents = {
  "session-start": ["sessionStart", "subagentStart"],
  prompt: ["userPromptSubmitted"],
  "pre-tool": ["preToolUse"],
  "post-tool": ["postToolUse", "postToolUseFailure"],
  stop: ["agentStop"],
  "pre-compact": ["preCompact"],
  "session-end": ["sessionEnd"],
};

function toolOf({ toolName, toolArgs }: Json): ToolCall {
  return toolCall(asString(toolName) ?? "", toolArgs);
}

function outcomeOf(payload: Json): ToolOutcome {
  if (payload.error !== undefined) return { failed: true, output: asString(payload.error) ?? "" };
  if (toolOf(payload).kind !== "shell") return { failed: false, output: "" };
  const { output, exitCode } = shellResult(asString(asObject(payload.toolResult).textResultForLlm) ?? "");
  // Of a command that still runs, only the transcript will tell.
  return { failed: exitCode === undefined ? undefined : exitCode !== 0, exitCode, output };
}

const COMMON = commonReaders(toolOf, outcomeOf);

const READERS: FieldReaders = {
  ...COMMON,
  prompt(payload) {
    const text = typedText(COMMON.prompt(payload).text);
    return { text, automatic: text === "" };
  },
};

function decode(hook: HookName, payload: Json, env: Env): HookEvent | undefined {
  // A subagent's events come under a session id of its own.
  const id = asString(payload.parentAgentId) ?? asString(payload.sessionId);
  const common = {
    ...payload,
    session_id: id,
    agent_id: payload.agentId,
    transcript_path: payload.transcriptPath ?? (id && join(sessionsDir(env), id, TRANSCRIPT_NAME)),
  };
  const event = commonEvent(hook, common, EVENTS, READERS);
  return event?.kind === "session-start" && !event.subagent ? { ...event, ...hostProcess() } : event;
}

/** In Claude Code's format too the host adds a time, and only its hooks get this variable. */
function sentAsAnother(payload: Json, env: Env): boolean {
  return env.COPILOT_PROJECT_DIR !== undefined && payload.timestamp !== undefined;
}

/** Text for the user is a line of its own, ahead of the answer. */
function encode({ kind }: HookEvent, { context, notice, refusal }: Reply): string {
  const shown = notice ? `${JSON.stringify({ type: "progress", message: notice })}\n` : "";
  if (refusal && kind === "stop") return shown + JSON.stringify({ decision: "block", reason: refusal });
  const answer = {
    additionalContext: context,
    permissionDecision: refusal && "deny",
    permissionDecisionReason: refusal,
  };
  return context || refusal ? shown + JSON.stringify(answer) : shown;
}

export const copilotCli: Host = {
  name: "copilot-cli",
  title: "Copilot CLI",
  markup: "angle",
  // The host cuts the text after a tool call at 10 KiB.
  cap: 10_000,
  events: EVENTS,
  // The start hook's text would be lost in a compaction, and no start follows one. It runs with the first prompt anyway.
  traits: { muteHooks: ["session-start", "stop", "pre-compact", "session-end"] },
  transcript,
  decode,
  sentAsAnother,
  encode,
  window: workingWindow,
  instructionFiles,
  followsImports: true,
};
