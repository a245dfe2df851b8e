import { join } from "node:path";
import type { Env } from "../../model/event.ts";
import { userHome } from "../../workspace/home.ts";

export function configDir(env: Env): string {
  return env.CLAUDE_CONFIG_DIR || join(userHome(env), ".claude");
}

/** From the weakest to the strongest. */
export function settingsFiles(env: Env, root: string): [user: string, shared: string, local: string] {
  const project = join(root, ".claude");
  return [join(configDir(env), "settings.json"), join(project, "settings.json"), join(project, "settings.local.json")];
}
