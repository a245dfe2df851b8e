/** Tells what a person typed, and what a subagent reported, from all else that the host files as a message. */
import { asObject, asString, type Json, parseObject } from "../../lib/json.ts";
import { fingerprint } from "../../lib/text.ts";
import type { Entry } from "../../model/transcript.ts";
import { textOf } from "../shared/payload.ts";
import { withoutWrappers } from "../shared/wrappers.ts";

const HOST_TEXT = [
  "<environment_context>",
  "<user_instructions>",
  "<user_action>",
  "<user_shell_command>",
  "<turn_aborted>",
  "<subagent_notification>",
  "<hook_prompt",
  "<guard>",
  "# AGENTS.md instructions",
];
/** The editor extension puts the open files and the selection before this heading. */
const REQUEST_HEADING = /## My request(?: for Codex)?:/;
const NOTIFICATION = "<subagent_notification>";
const REPORT_START = "\nPayload:\n";

/** Empty when none of the message was typed. */
export function typedText(raw: string): string {
  const sent = withoutWrappers(raw);
  const heading = sent.startsWith("# ") ? REQUEST_HEADING.exec(sent) : null;
  const text = heading ? sent.slice(heading.index + heading[0].length).trim() : sent;
  return HOST_TEXT.some((start) => text.startsWith(start)) ? "" : text;
}

/** `source` names the kind of record: a rollout that has two kinds for one prompt yields it once. */
export function promptEntries(raw: string, source: string, state: Json): Entry[] {
  const text = typedText(raw);
  if (text === "") return [];
  const mark = fingerprint(text.slice(0, 200));
  const last = asObject(state.prompt);
  const isEcho = last.mark === mark && last.source !== source;
  state.prompt = isEcho ? {} : { mark, source };
  return isEcho ? [] : [{ kind: "prompt", text, via: "typed" }];
}

export function answerEntries(text: string | undefined): Entry[] {
  return text ? [{ kind: "answer", text }] : [];
}

export function mayHoldReport(line: Buffer): boolean {
  return line.subarray(0, 600).includes(NOTIFICATION);
}

/** A subagent's last word: a message between agents, or in older versions a notice under the user's name. */
export function reportEntries(message: Json): Entry[] {
  const text = textOf(message.content);
  if (text.startsWith(NOTIFICATION)) {
    const notice = parseObject(text.slice(NOTIFICATION.length, text.lastIndexOf("}") + 1));
    const result = asString(asObject(notice?.status).completed);
    return result ? [{ kind: "report", description: "subagent", text: result }] : [];
  }
  const start = text.indexOf(REPORT_START);
  if (!text.startsWith("Message Type: FINAL_ANSWER") || start === -1) return [];
  const description = asString(message.author)?.split("/").at(-1) ?? "subagent";
  return [{ kind: "report", description, text: text.slice(start + REPORT_START.length) }];
}
