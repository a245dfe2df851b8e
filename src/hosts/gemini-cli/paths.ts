import { join } from "node:path";
import type { Env } from "../../model/event.ts";
import { userHome } from "../../workspace/home.ts";

export function configDir(env: Env): string {
  return join(env.GEMINI_CLI_HOME || userHome(env), ".gemini");
}

function systemSettings(env: Env): string {
  if (env.GEMINI_CLI_SYSTEM_SETTINGS_PATH) return env.GEMINI_CLI_SYSTEM_SETTINGS_PATH;
  if (process.platform === "win32") return "C:\\ProgramData\\gemini-cli\\settings.json";
  return `${process.platform === "darwin" ? "/Library/Application Support/GeminiCli" : "/etc/gemini-cli"}/settings.json`;
}

/** From the weakest to the strongest. */
export function settingsFiles(env: Env, root: string): [user: string, project: string, system: string] {
  return [join(configDir(env), "settings.json"), join(root, ".gemini", "settings.json"), systemSettings(env)];
}
