/** A custom command's text, and a stop hook's reason, reach the prompt hook just as a typed prompt does. */
import { dirname, join } from "node:path";
import type { HookEvent } from "../../model/event.ts";
import { differsFromTyped } from "../shared/typed-log.ts";

export function isRelayed({ text, transcriptPath, sessionId }: HookEvent<"prompt">): boolean {
  if (!transcriptPath) return false;
  return differsFromTyped(join(dirname(transcriptPath), "..", "logs.json"), sessionId, text);
}
