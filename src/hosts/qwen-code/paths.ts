import { join, resolve } from "node:path";
import { asObject } from "../../lib/json.ts";
import type { Env } from "../../model/event.ts";
import { userHome } from "../../workspace/home.ts";
import { peekSettings } from "../shared/peek-settings.ts";

/** `node:crypto` would cost every hook its load. */
declare const Bun: { CryptoHasher: new (name: string) => { update(text: string): { digest(as: "hex"): string } } };

function folderFrom(setting: string, env: Env): string {
  return /^~(?:[\\/]|$)/.test(setting) ? join(userHome(env), setting.slice(1)) : resolve(setting);
}

export function configDir(env: Env): string {
  return folderFrom(env.QWEN_HOME || "~/.qwen", env);
}

/** Where the host keeps its chats. */
export function runtimeDir(env: Env): string {
  return env.QWEN_RUNTIME_DIR ? folderFrom(env.QWEN_RUNTIME_DIR, env) : configDir(env);
}

function systemSettings(env: Env): string {
  if (env.QWEN_CODE_SYSTEM_SETTINGS_PATH) return env.QWEN_CODE_SYSTEM_SETTINGS_PATH;
  if (process.platform === "win32") return "C:\\ProgramData\\qwen-code\\settings.json";
  return `${process.platform === "darwin" ? "/Library/Application Support/QwenCode" : "/etc/qwen-code"}/settings.json`;
}

/** From the weakest to the strongest. The project is the folder that the host was started in. */
export function settingsFiles(env: Env, root: string): Record<"defaults" | "user" | "project" | "system", string> {
  const system = systemSettings(env);
  return {
    defaults: env.QWEN_CODE_SYSTEM_DEFAULTS_PATH || join(system, "..", "system-defaults.json"),
    user: join(configDir(env), "settings.json"),
    project: join(root, ".qwen", "settings.json"),
    system,
  };
}

/** The value in force of a key under `context`. */
export function contextSetting(key: string, env: Env, root: string): unknown {
  return peekSettings(Object.values(settingsFiles(env, env.QWEN_PROJECT_DIR || root)), [key])
    .map(({ context }) => asObject(context)[key])
    .findLast((value) => value !== undefined);
}

export function instructionFiles(root: string, env: Env): string[] {
  const names = [contextSetting("fileName", env, root) ?? ["QWEN.md", "AGENTS.md"]]
    .flat()
    .filter((name) => typeof name === "string");
  const named = [root, configDir(env)].flatMap((folder) => names.map((name) => join(folder, name)));
  return [...named, join(root, ".qwen", "QWEN.local.md")];
}

/** The log of what was typed in the terminal UI, which is filed under a hash of the folder that it was started in. */
export function typedLog(transcript: string, started: string): string {
  const hash = new Bun.CryptoHasher("sha256").update(process.platform === "win32" ? started.toLowerCase() : started);
  return join(transcript, "..", "..", "..", "..", "tmp", hash.digest("hex"), "logs.json");
}

/** Only the terminal UI writes this file. */
export function terminalMark(transcript: string): string {
  return transcript.replace(/\.jsonl$/, ".runtime.json");
}
