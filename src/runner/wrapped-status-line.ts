/** The user's own status line, which comes before ours whatever becomes of that. */

import { messageOf } from "../lib/errors.ts";
import { decodeArgument } from "../lib/intact-argument.ts";
import type { Env } from "../model/event.ts";
import { homeFor } from "../workspace/home.ts";
import { writeLog } from "../workspace/log.ts";

/** `--wrap` is for one that we replaced in the same file, `--also` for one that we shadow. */
const WRAP_FLAGS = ["--wrap", "--also"];
const POWERSHELL = ["powershell.exe", "-NoProfile", "-NonInteractive", "-Command"];
const TIMEOUT_MS = 3000;

export function splitWrapped(args: string[]): { wrapped?: string; rest: string[] } {
  const at = args.findIndex((arg) => WRAP_FLAGS.includes(arg));
  const wrapped = at === -1 ? undefined : args[at + 1];
  return { wrapped: wrapped && decodeArgument(wrapped), rest: wrapped === undefined ? args : args.toSpliced(at, 2) };
}

/** Through `Bun.spawnSync`, since `node:child_process` would add megabytes to the binary. */
export function runWrapped(command: string, payload: string, env: Env): string {
  try {
    const options = { stdin: Buffer.from(payload), timeout: TIMEOUT_MS, killSignal: "SIGKILL" } as const;
    // Windows has a POSIX shell only with Git Bash.
    const shell = process.platform === "win32" && !Bun.which("sh") ? POWERSHELL : ["sh", "-c"];
    return Bun.spawnSync([...shell, command], options)
      .stdout.toString()
      .trimEnd();
  } catch (error) {
    writeLog(homeFor(env), "statusline", `your own status line failed: ${messageOf(error)}`);
    return "";
  }
}
