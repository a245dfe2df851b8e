/** A task that the agent or a repository has scheduled reaches the prompt hook just as a typed prompt does. */
import { join } from "node:path";
import { peekObject, withFile } from "../../lib/files.ts";
import { asArray, asObject, asString, parseObject } from "../../lib/json.ts";
import { findFromEnd } from "../../lib/lines.ts";
import type { HookEvent } from "../../model/event.ts";

const SEARCHED_BYTES = 256 * 1024 * 1024;

export function isRelayed({ text, transcriptPath, projectDir, cwd }: HookEvent<"prompt">): boolean {
  const isThisPrompt = (task: unknown): boolean => asString(asObject(task).prompt)?.trim() === text.trim();
  const saved = peekObject(join(projectDir ?? cwd, ".claude", "scheduled_tasks.json"));
  if (asArray(saved?.tasks).some(isThisPrompt)) return true;

  // The record of the task's firing is written after the hook has run, so the call that scheduled it has to tell.
  const schedulesIt = (line: Buffer): true | undefined => {
    if (!line.includes('"prompt":') || !line.includes('"tool_use"')) return undefined;
    const content = asArray(asObject(parseObject(line)?.message).content);
    return content.some((part) => isThisPrompt(asObject(part).input)) || undefined;
  };
  return (
    transcriptPath !== undefined &&
    withFile(transcriptPath, (file) => findFromEnd(file, schedulesIt, SEARCHED_BYTES)) === true
  );
}
