import type { Feature } from "../../features/feature.ts";
import type { HookName } from "../../model/event.ts";

/** Loads one hook's features and no other's. The hook binaries import theirs directly. */
export async function pipelineFor(hook: HookName): Promise<Feature[]> {
  switch (hook) {
    case "session-start":
      return (await import("./session-start.ts")).SESSION_START;
    case "prompt":
      return (await import("./prompt.ts")).PROMPT;
    case "pre-tool":
      return (await import("./pre-tool.ts")).PRE_TOOL;
    case "post-tool":
      return (await import("./post-tool.ts")).POST_TOOL;
    case "pre-compact":
      return (await import("./pre-compact.ts")).PRE_COMPACT;
    case "session-end":
      return (await import("./session-end.ts")).SESSION_END;
    case "statusline":
      return (await import("./statusline.ts")).STATUSLINE;
  }
}
