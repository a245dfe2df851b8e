/** OpenCode runs no commands itself: both the payload and the answer here are agreed with `plugin.ts`. */
import { resolve } from "node:path";
import { asCount, asObject, asString, isObject, type Json } from "../../lib/json.ts";
import type { Env, HookEvent, HookName, Reply } from "../../model/event.ts";
import type { Host } from "../../model/host.ts";
import { commonEvent } from "../shared/payload.ts";
import { databasePath, transcriptPath } from "./paths.ts";
import { toolCall } from "./tools.ts";
import { transcript } from "./transcript.ts";
import { reportedIn, workingWindow } from "./window.ts";

/** The plugin hooks and events that each of our hooks serves; the first is assumed when a payload names none. */
export const EVENTS: Record<HookName, string[]> = {
  "session-start": ["chat.message", "experimental.text.complete"],
  prompt: ["chat.message"],
  "pre-tool": ["tool.execute.before"],
  "post-tool": ["tool.execute.after", "experimental.chat.messages.transform"],
  "pre-compact": ["experimental.session.compacting"],
  "session-end": ["session.idle", "dispose"],
  statusline: [],
};

function decode(hook: HookName, payload: Json, env: Env): HookEvent | undefined {
  const toolName = asString(payload.tool_name);
  const input = asObject(payload.tool_input);
  const event = commonEvent(hook, payload, EVENTS[hook], {
    projectDir: asString(payload.cwd) ?? process.cwd(),
    pid: asCount(payload.pid) || undefined,
    mute: hook === "pre-tool",
    reported: isObject(payload.reported) ? reportedIn(payload.reported, env) : undefined,
    automatic: hook === "prompt" && payload.automatic === true,
    tool: toolName ? toolCall(toolName, input) : undefined,
    failed: payload.failed === true,
  });
  if (!event) return undefined;
  event.transcriptPath ??= event.sessionId ? transcriptPath(databasePath(env), event.sessionId) : undefined;
  if (event.tool?.kind === "shell") event.cwd = resolve(event.cwd, asString(input.workdir) ?? "");
  return event;
}

function encode(_event: HookEvent, { context, notice, refusal, summaryInstructions }: Reply): string {
  if (!(context || notice || refusal || summaryInstructions)) return "";
  return JSON.stringify({ context, notice, refusal, summary_instructions: summaryInstructions });
}

export const opencode: Host = {
  name: "opencode",
  title: "OpenCode",
  markup: "angle",
  // The host has no cap. This is more than all the budgets of one event.
  cap: 16_000,
  traits: { mutePreTool: true, fillInPayload: true },
  transcript,
  decode,
  encode,
  window: workingWindow,
};
