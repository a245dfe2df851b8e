/** The hook program. Every `tidemark-NAME` is a link to it, and the name it was started under says which hook to run. */
import { HOOK_NAMES, type HookName } from "../src/model/hooks.ts";
import { runNamedHook } from "../src/runner/main.ts";

function hookNamedBy(path: string): HookName | undefined {
  const file = path.slice(Math.max(path.lastIndexOf("/"), path.lastIndexOf("\\")) + 1).toLowerCase();
  return HOOK_NAMES.find((hook) => file === `tidemark-${hook}` || file === `tidemark-${hook}.exe`);
}

// The second is for a user's symbolic link of another name, which the first does not follow.
void runNamedHook(hookNamedBy(process.argv0) ?? hookNamedBy(process.execPath), process.argv.slice(2));
