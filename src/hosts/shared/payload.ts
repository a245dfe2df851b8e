/** The parts of a hook's payload, and of a tool call, that several agents spell alike. */

import { resolve } from "node:path";
import { asArray, asObject, asString, type Json } from "../../lib/json.ts";
import type { HookEvent, HookName, Reply, Todo } from "../../model/event.ts";
import { START_SOURCES } from "../../model/event.ts";

/** What each agent tells in a way of its own. */
export type EventDetails = Pick<
  HookEvent,
  "projectDir" | "pid" | "automatic" | "tool" | "failed" | "mute" | "reported"
>;

/** Undefined when the payload names an event that is not among `served`; one that names none is taken for the first. */
export function commonEvent(hook: HookName, payload: Json, served: string[], own: EventDetails): HookEvent | undefined {
  const hostEvent = asString(payload.hook_event_name) ?? served[0];
  if (hostEvent === undefined || !served.includes(hostEvent)) return undefined;
  const cwd = asString(payload.cwd) ?? process.cwd();
  const transcript = asString(payload.transcript_path);
  const subagent = payload.agent_id !== undefined && payload.agent_id !== null;
  const starts = hook === "session-start";
  return {
    kind: starts && (subagent || hostEvent === "SubagentStart") ? "subagent-start" : hook,
    sessionId: asString(payload.session_id) ?? "",
    cwd,
    transcriptPath: transcript && resolve(cwd, transcript),
    hostEvent,
    subagent: subagent || hostEvent === "SubagentStart",
    source: starts ? (START_SOURCES.find((source) => source === payload.source) ?? "startup") : undefined,
    trigger: hook === "pre-compact" ? (payload.trigger === "manual" ? "manual" : "auto") : undefined,
    projectDir: own.projectDir,
    pid: own.pid,
    automatic: own.automatic,
    tool: own.tool,
    failed: own.failed,
    mute: own.mute,
    reported: own.reported,
  };
}

export function isToolHook(hook: HookName): boolean {
  return hook === "pre-tool" || hook === "post-tool";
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
