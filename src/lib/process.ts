import { readFileSync } from "node:fs";
import { codeOf } from "./errors.ts";
import { statOf } from "./files.ts";

/** A process that has ended keeps its id until its parent asks after it, which Codex never does. Only Linux shows that. */
function hasEnded(pid: number): boolean {
  if (statOf(`/proc/${pid}/exe`) || !statOf(`/proc/${pid}/stat`)) return false;
  return /\) Z [^)]*$/.test(readFileSync(`/proc/${pid}/stat`, "latin1"));
}

export function isAlive(pid: number): boolean {
  try {
    // Signal 0 only asks whether the process exists.
    return process.kill(pid, 0) && !hasEnded(pid);
  } catch (error) {
    return codeOf(error) !== "ESRCH";
  }
}
