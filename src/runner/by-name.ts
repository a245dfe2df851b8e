import type { HookName } from "../model/event.ts";
import { homeFor, processEnv } from "../workspace/home.ts";
import { writeLog } from "../workspace/log.ts";
import { hookMain } from "./main.ts";
import { pipelineFor } from "./pipelines/index.ts";

/** `tidemark hook NAME`: the same code as the hook's own binary. */
export async function runNamedHook(hook: HookName | undefined, args: string[]): Promise<never> {
  if (hook === "statusline") return (await import("./statusline.ts")).statuslineMain(args);
  if (hook !== undefined) return hookMain(hook, await pipelineFor(hook), args);
  writeLog(homeFor(processEnv()), "hook", 'unknown hook name. Run "tidemark install-hooks" to repair the wiring.');
  process.exit(0);
}
