/** A custom command's text, and a stop hook's reason, reach the prompt hook just as a typed prompt does. */
import { dirname, join } from "node:path";
import { peekText } from "../../lib/files.ts";
import { asArray, asObject, asString, parseObject } from "../../lib/json.ts";
import type { HookEvent } from "../../model/event.ts";

const MAX_LOG_BYTES = 64 * 1024 * 1024;

/** The host adds the files that a prompt names with `@`, and rewrites those names. */
function openingOf(prompt: string): string {
  return (
    prompt
      .trim()
      .split(/[\r\n@]/, 1)[0]
      ?.trim() ?? ""
  );
}

/** The terminal UI logs what was typed before it runs the hook. False where there is no such log. */
export function isRelayed({ text, transcriptPath, sessionId }: HookEvent<"prompt">): boolean {
  const log = transcriptPath && peekText(join(dirname(transcriptPath), "..", "logs.json"), MAX_LOG_BYTES);
  const entries = asArray(parseObject(`{"entries":${log || "[]"}}`)?.entries).map(asObject);
  const typed = asString(entries.findLast((entry) => entry.sessionId === sessionId)?.message);
  return typed !== undefined && openingOf(typed) !== openingOf(text);
}
