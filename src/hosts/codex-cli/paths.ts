import { join } from "node:path";
import { statOf } from "../../lib/files.ts";
import type { Env } from "../../model/event.ts";
import { userHome } from "../../workspace/home.ts";

export function configDir(env: Env): string {
  return env.CODEX_HOME || join(userHome(env), ".codex");
}

export function instructionFiles(root: string, env: Env): string[] {
  return [root, configDir(env)].map((dir) => {
    const override = join(dir, "AGENTS.override.md");
    return statOf(override) ? override : join(dir, "AGENTS.md");
  });
}

/** From the weaker to the stronger. */
export function configFiles(env: Env, root: string): [user: string, project: string] {
  return [join(configDir(env), "config.toml"), join(root, ".codex", "config.toml")];
}
