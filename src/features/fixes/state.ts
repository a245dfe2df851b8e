/** The quick tests by which the hot hooks skip all the work on fixes. */
import { flag } from "../../lib/shape.ts";
import { slice } from "../../session/slices.ts";
import type { HookContext } from "../feature.ts";

const SCANNED_AT_EACH_END = 2000;
const SOUNDS_LIKE_FAILURE = /error|fail|fatal|panic|not found|no such|cannot|could not|unable|denied|refused|missing/i;

/** `failed`: a command has failed, and the transcript may yet show what fixed it. */
export const FIXES = slice("fixes", "session", { failed: flag });

/** The output has to tell where the agent gives no exit code, or a pipe hides it. */
export function mayHaveFailed({ event: { tool, outcome }, workspace }: HookContext<"post-tool">): boolean {
  if (tool.kind !== "shell" || !workspace.config["fixes.enabled"]) return false;
  const { failed, output } = outcome;
  if (failed !== undefined && (failed || !tool.command.includes("|"))) return failed;
  return [output.slice(0, SCANNED_AT_EACH_END), output.slice(-SCANNED_AT_EACH_END)].some((end) =>
    SOUNDS_LIKE_FAILURE.test(end),
  );
}

export function mayHaveFixed({ journal }: HookContext): boolean {
  return journal.get(FIXES).failed;
}
