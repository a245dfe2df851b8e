/** Some of an agent's flags show only in its command line, and the agent is the hook's parent. */
import { readFileSync } from "node:fs";
import { canonicalPath } from "../../lib/files.ts";

/** `node:child_process` would cost every hook its load. */
declare const Bun: { spawnSync(argv: string[], options: { timeout: number }): { stdout: { toString(): string } } };

/** Empty where it cannot be seen, as on Windows. On macOS this starts a process, so it is for the start hook alone. */
export function parentCommand(): string[] {
  try {
    if (process.platform === "linux") return readFileSync(`/proc/${process.ppid}/cmdline`, "utf8").split("\0");
    const { stdout } = Bun.spawnSync(["/bin/ps", "-o", "args=", "-p", String(process.ppid)], { timeout: 500 });
    return stdout.toString().trim().split(" ");
  } catch {
    return [];
  }
}

/** Whether the agent's input is no terminal. False where that cannot be seen. */
export function parentReadsPipe(): boolean {
  return process.platform === "linux" && !/^\/dev\/(?:pts|tty)/.test(canonicalPath(`/proc/${process.ppid}/fd/0`));
}
