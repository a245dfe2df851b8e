import { messageOf } from "../lib/errors.ts";
import type { Env } from "../model/event.ts";
import { homeFor } from "../workspace/home.ts";
import { writeLog } from "../workspace/log.ts";
import { hookMain } from "./main.ts";
import { STATUSLINE } from "./pipelines/statusline.ts";

/** The user's own status line: `--wrap` for one that we replaced in the same file, `--also` for one that we shadow. */
const WRAP_FLAGS = ["--wrap", "--also"];

const WRAPPED_TIMEOUT_MS = 3000;

/** Through `Bun.spawnSync`, since `node:child_process` would add megabytes to the binary. */
async function runWrapped(command: string, payload: string, env: Env): Promise<string> {
  try {
    const options = { stdin: Buffer.from(payload), timeout: WRAPPED_TIMEOUT_MS, killSignal: "SIGKILL" } as const;
    return Bun.spawnSync(["sh", "-c", command], options).stdout.toString().trimEnd();
  } catch (error) {
    writeLog(homeFor(env), "statusline", `your own status line failed: ${messageOf(error)}`);
    return "";
  }
}

/** The user's own line comes first, whatever becomes of ours. */
export function statuslineMain(args = process.argv.slice(2)): Promise<never> {
  const at = args.findIndex((arg) => WRAP_FLAGS.includes(arg));
  const wrapped = at === -1 ? undefined : args[at + 1];
  if (wrapped === undefined) return hookMain("statusline", STATUSLINE, args);
  return hookMain("statusline", STATUSLINE, args.toSpliced(at, 2), (payload, env) => runWrapped(wrapped, payload, env));
}
