import { asCount, asObject, asString, type Json } from "../../lib/json.ts";
import type { Env, HookEvent, Reply, Reported } from "../../model/event.ts";
import { COMMON_EVENTS, type HookName, type HostEvents } from "../../model/hooks.ts";
import type { Host } from "../../model/host.ts";
import type { ToolOutcome } from "../../model/tool.ts";
import { commonAnswer, commonEvent, commonReaders, type FieldReaders, toolIn } from "../shared/payload.ts";
import { isDuplicate } from "./plugin.ts";
import { contextTokens } from "./records.ts";
import { toolCall } from "./tools.ts";
import { transcript } from "./transcript.ts";
import { impliedWindow, workingWindow } from "./window.ts";

export const EVENTS: HostEvents = {
  ...COMMON_EVENTS,
  "post-tool": ["PostToolUse", "PostToolUseFailure"],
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

function outcomeOf(payload: Json): ToolOutcome {
  if (payload.hook_event_name !== "PostToolUseFailure") {
    const { stdout, stderr } = asObject(payload.tool_response);
    return { failed: false, output: [stdout, stderr].filter(asString).join("\n") };
  }
  const error = asString(payload.error) ?? "";
  const [heading = "", code] = /^Exit code (\d+)\n?/.exec(error) ?? [];
  return { failed: true, exitCode: code ? Number(code) : undefined, output: error.slice(heading.length) };
}

const READERS: FieldReaders = {
  ...commonReaders((payload) => toolIn(payload, toolCall), outcomeOf),
  prompt(payload) {
    const text = asString(payload.prompt) ?? "";
    return { text, automatic: text.startsWith("<task-notification>") };
  },
};

function decode(hook: HookName, payload: Json, env: Env): HookEvent | undefined {
  const event = commonEvent(hook, payload, EVENTS, READERS);
  if (!event) return undefined;
  return {
    ...event,
    projectDir: env.CLAUDE_PROJECT_DIR || asString(asObject(payload.workspace).project_dir),
    pid: Number(env.CLAUDE_PID) || undefined,
    reported: reportedIn(payload),
  };
}

function encode(event: HookEvent, reply: Reply): string {
  // Whatever PreCompact prints, JSON too, is pasted into the summary prompt.
  if (event.kind === "pre-compact") return reply.summaryInstructions ?? "";
  // Added context sends the agent back too, and unlike a "block" it does not look like an error to the user.
  if (event.kind === "stop") return commonAnswer(event.hostEvent, { context: reply.refusal, notice: reply.notice });
  return event.kind === "session-end" ? "" : commonAnswer(event.hostEvent, reply);
}

export const claudeCode: Host = {
  name: "claude-code",
  title: "Claude Code",
  markup: "angle",
  // The host counts UTF-16 units, of which a text never has more than bytes.
  cap: 10_000,
  events: EVENTS,
  traits: {},
  transcript,
  decode,
  isDuplicate,
  encode,
  window: workingWindow,
};
