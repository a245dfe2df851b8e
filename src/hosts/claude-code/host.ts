import { asCount, asObject, asString, type Json } from "../../lib/json.ts";
import type { Env, HookEvent, HookName, Reply, Reported } from "../../model/event.ts";
import type { Host } from "../../model/host.ts";
import { commonAnswer, commonEvent, isToolHook } from "../shared/payload.ts";
import { isDuplicate } from "./plugin.ts";
import { contextTokens } from "./records.ts";
import { toolCall } from "./tools.ts";
import { transcript } from "./transcript.ts";
import { impliedWindow, workingWindow } from "./window.ts";

/** The host's events that each hook serves; the first is assumed when a payload names none. */
export const EVENTS: Record<HookName, string[]> = {
  "session-start": ["SessionStart", "SubagentStart"],
  prompt: ["UserPromptSubmit"],
  "pre-tool": ["PreToolUse"],
  "post-tool": ["PostToolUse", "PostToolUseFailure"],
  "pre-compact": ["PreCompact"],
  "session-end": ["SessionEnd"],
  statusline: ["Status"],
};

function reportedIn(payload: Json): Reported | undefined {
  const context = asObject(payload.context_window);
  const model = asString(payload.model) ?? asString(asObject(payload.model).id);
  const size = asCount(context.context_window_size) || undefined;
  const tokens = contextTokens(asObject(context.current_usage)) || undefined;
  return model || size
    ? { model, size, tokens, window: impliedWindow(tokens, asCount(context.used_percentage), size) }
    : undefined;
}

function decode(hook: HookName, payload: Json, env: Env): HookEvent | undefined {
  return commonEvent(hook, payload, EVENTS[hook], {
    projectDir: env.CLAUDE_PROJECT_DIR || asString(asObject(payload.workspace).project_dir),
    pid: Number(env.CLAUDE_PID) || undefined,
    reported: reportedIn(payload),
    automatic: hook === "prompt" && asString(payload.prompt)?.startsWith("<task-notification>"),
    tool: isToolHook(hook) ? toolCall(asString(payload.tool_name) ?? "", asObject(payload.tool_input)) : undefined,
    failed: payload.hook_event_name === "PostToolUseFailure",
  });
}

function encode(event: HookEvent, reply: Reply): string {
  // Whatever PreCompact prints, JSON too, is pasted into the summary prompt.
  if (event.kind === "pre-compact") return reply.summaryInstructions ?? "";
  return event.kind === "session-end" ? "" : commonAnswer(event.hostEvent, reply);
}

export const claudeCode: Host = {
  name: "claude-code",
  title: "Claude Code",
  markup: "angle",
  // The host counts UTF-16 units, of which a text never has more than bytes.
  cap: 10_000,
  traits: {},
  transcript,
  decode,
  isDuplicate,
  encode,
  window: workingWindow,
};
