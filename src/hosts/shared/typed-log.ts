/** Gemini CLI and Qwen Code, its fork, log what a person types in the terminal UI before they run the prompt hook. */
import { peekText } from "../../lib/files.ts";
import { asArray, asObject, asString, parseObject } from "../../lib/json.ts";

const MAX_LOG_BYTES = 64 * 1024 * 1024;

/** What follows this in a prompt is the content of the files that it names with `@`. */
export const ATTACHED = "--- Content from referenced files ---";

/** The host adds the files that a prompt names with `@`, and rewrites those names. */
function openingOf(prompt: string): string {
  return (
    prompt
      .trim()
      .split(/[\r\n@]/, 1)[0]
      ?.trim() ?? ""
  );
}

/** Whether the last thing typed in the session was something else. False where there is no such log. */
export function differsFromTyped(log: string, sessionId: string, prompt: string): boolean {
  const entries = asArray(parseObject(`{"entries":${peekText(log, MAX_LOG_BYTES) || "[]"}}`)?.entries).map(asObject);
  const typed = asString(entries.findLast((entry) => entry.sessionId === sessionId)?.message);
  return typed !== undefined && openingOf(typed) !== openingOf(prompt);
}
