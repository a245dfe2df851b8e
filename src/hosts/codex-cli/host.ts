import { asObject, asString, type Json } from "../../lib/json.ts";
import type { HookEvent, HookName, Reply } from "../../model/event.ts";
import type { Host } from "../../model/host.ts";
import { commonAnswer, commonEvent, isToolHook } from "../shared/payload.ts";
import { toolCall } from "./tools.ts";
import { transcript } from "./transcript.ts";
import { workingWindow } from "./window.ts";

export const EVENTS: Record<HookName, string[]> = {
  "session-start": ["SessionStart", "SubagentStart"],
  prompt: ["UserPromptSubmit"],
  "pre-tool": ["PreToolUse"],
  "post-tool": ["PostToolUse"],
  "pre-compact": ["PreCompact"],
  "session-end": ["SessionEnd"],
  statusline: [],
};

function decode(hook: HookName, payload: Json): HookEvent | undefined {
  const model = asString(payload.model);
  const name = asString(payload.tool_name) ?? "";
  const event = commonEvent(hook, payload, EVENTS[hook], {
    reported: model ? { model } : undefined,
    tool: isToolHook(hook) ? toolCall(name, asObject(payload.tool_input), asString(payload.workspace_cwd)) : undefined,
  });
  if (event?.subagent) event.reported = undefined;
  return event;
}

/** One key that the event's schema lacks voids the whole output, a refusal included. */
function encode({ kind, hostEvent }: HookEvent, reply: Reply): string {
  if (kind === "session-end") return "";
  const context = kind === "pre-compact" ? undefined : reply.context;
  const refusal = kind === "pre-tool" ? reply.refusal : undefined;
  return commonAnswer(hostEvent, { context, refusal, notice: reply.notice });
}

export const codexCli: Host = {
  name: "codex-cli",
  title: "Codex",
  markup: "angle",
  cap: 10_000,
  traits: { todosOnlyInHooks: true },
  transcript,
  decode,
  encode,
  window: workingWindow,
};
