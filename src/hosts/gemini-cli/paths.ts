import { dirname, join } from "node:path";
import type { Env } from "../../model/event.ts";
import { userHome } from "../../workspace/home.ts";

export function configDir(env: Env): string {
  return join(env.GEMINI_CLI_HOME || userHome(env), ".gemini");
}

export function instructionFiles(root: string, env: Env): string[] {
  return [join(root, "GEMINI.md"), join(configDir(env), "GEMINI.md")];
}

/** Under the macOS sandbox the host keeps its chats in the second. */
export function chatDirs(env: Env): string[] {
  return [join(configDir(env), "tmp"), join(dirname(configDir(env)), ".cache", ".gemini", "tmp")];
}

export function systemDefaults(env: Env): string {
  return env.GEMINI_CLI_SYSTEM_DEFAULTS_PATH || join(dirname(systemSettings(env)), "system-defaults.json");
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
