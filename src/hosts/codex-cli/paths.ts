import { join } from "node:path";
import type { Env } from "../../model/event.ts";
import { userHome } from "../../workspace/home.ts";

export function configDir(env: Env): string {
  return env.CODEX_HOME || join(userHome(env), ".codex");
}

/** From the weaker to the stronger. */
export function configFiles(env: Env, root: string): [user: string, project: string] {
  return [join(configDir(env), "config.toml"), join(root, ".codex", "config.toml")];
}
