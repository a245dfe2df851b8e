/** The parts of a hook's payload, and of a tool call, that several agents spell alike. */

import { resolve } from "node:path";
import { asArray, asObject, asString, type Json } from "../../lib/json.ts";
import type { HookEvent, Reply } from "../../model/event.ts";
import { HOOK_NAMES, type HookFields, type HookName, type HostEvents, START_SOURCES } from "../../model/hooks.ts";
import type { Todo, ToolCall, ToolOutcome } from "../../model/tool.ts";

/** How an agent fills each hook's own fields. */
export type FieldReaders = { [Hook in HookName]: (payload: Json) => HookFields[Hook] };

export function toolIn(payload: Json, toolCall: (name: string, input: Json) => ToolCall): ToolCall {
  return toolCall(asString(payload.tool_name) ?? "", asObject(payload.tool_input));
}

/** The readers for the spellings that most agents share. An agent replaces those that it spells otherwise. */
export function commonReaders(
  tool: (payload: Json) => ToolCall,
  outcome: (payload: Json) => ToolOutcome,
): FieldReaders {
  return {
    "session-start": (payload) => ({ source: START_SOURCES.find((source) => source === payload.source) ?? "startup" }),
    prompt: (payload) => ({ text: asString(payload.prompt) ?? "", automatic: false }),
    "pre-tool": (payload) => ({ tool: tool(payload) }),
    "post-tool": (payload) => ({ tool: tool(payload), outcome: outcome(payload) }),
    stop: (payload) => ({
      lastAnswer: asString(payload.last_assistant_message) ?? "",
      continued: payload.stop_hook_active === true,
    }),
    "pre-compact": (payload) => ({ trigger: payload.trigger === "manual" ? "manual" : "auto", certain: true }),
    "session-end": () => ({}),
    statusline: () => ({}),
  };
}

/** The fields by which each hook's payload can be told from the others, with sample values. */
export function tellingFields(shellTool = ""): Record<HookName, Json> {
  const call = { tool_name: shellTool, tool_input: { command: "true" } };
  return {
    "session-start": { source: "startup" },
    prompt: { prompt: "Say hello" },
    "pre-tool": call,
    "post-tool": { ...call, tool_response: {} },
    stop: { stop_hook_active: false },
    "pre-compact": { trigger: "manual" },
    "session-end": { reason: "other" },
    statusline: {},
  };
}

/** The hook that a payload is meant for, for a binary whose name does not say. */
export function hookOf(payload: Json, events: HostEvents): HookName | undefined {
  const named = asString(payload.hook_event_name);
  const serving = HOOK_NAMES.filter((hook) => named === undefined || events[hook]?.includes(named));
  const telling = tellingFields();
  const fit = (hook: HookName): number => {
    const fields = Object.keys(telling[hook]);
    return fields.every((field) => field in payload) ? fields.length : -1;
  };
  return serving.toReversed().sort((a, b) => fit(b) - fit(a))[0];
}

/** Undefined when the payload names an event that the hook does not serve; one that names none is taken for the first. */
export function commonEvent(
  hook: HookName,
  payload: Json,
  events: HostEvents,
  readers: FieldReaders,
): HookEvent | undefined {
  const hostEvent = asString(payload.hook_event_name) ?? events[hook]?.[0];
  if (hostEvent === undefined || !events[hook]?.includes(hostEvent)) return undefined;
  const cwd = asString(payload.cwd) ?? process.cwd();
  const transcript = asString(payload.transcript_path);
  return {
    kind: hook,
    sessionId: asString(payload.session_id) ?? "",
    cwd,
    transcriptPath: transcript && resolve(cwd, transcript),
    hostEvent,
    subagent: (payload.agent_id !== undefined && payload.agent_id !== null) || hostEvent === "SubagentStart",
    ...readers[hook](payload),
  } as HookEvent;
}

/** An answer as Claude Code and Codex both read it. Empty when there is nothing to say. */
export function commonAnswer(hostEvent: string | undefined, { context, notice, refusal }: Reply): string {
  if (!(context || notice || refusal)) return "";
  const specific = {
    hookEventName: hostEvent,
    additionalContext: context,
    permissionDecision: refusal && "deny",
    permissionDecisionReason: refusal,
  };
  return JSON.stringify({ systemMessage: notice, hookSpecificOutput: context || refusal ? specific : undefined });
}

export function todosFrom(list: unknown, textField: string): Todo[] {
  return asArray(list).flatMap((item) => {
    const text = asString(asObject(item)[textField]);
    return text ? { text, status: asString(asObject(item).status) ?? "pending" } : [];
  });
}

/** The text of a message whose content is a string or a list of parts. */
export function textOf(content: unknown): string {
  if (typeof content === "string") return content;
  return asArray(content)
    .flatMap((part) => asString(asObject(part).text) ?? [])
    .join("\n");
}

/** What every synthetic payload has: the counterpart of `commonEvent`. */
export function commonPayload(hostEvent: string | undefined, id: string, transcript: string, cwd: string): Json {
  return { session_id: id, transcript_path: transcript, cwd, hook_event_name: hostEvent };
}

/** A text, number or flag as text, and "" for anything else. `String` can throw on parsed JSON, or fill the memory. */
export function scalarText(value: unknown): string {
  return value === undefined || typeof value === "object" ? "" : String(value);
}

/** `text` without its `<tag>…</tag>` parts. One that is never closed runs to the next opening, or to the end. */
export function withoutTagged(text: string, tag: string): string {
  const [before = "", ...tagged] = text.split(`<${tag}>`);
  return before + tagged.map((piece) => piece.split(`</${tag}>`)[1] ?? "").join("");
}
