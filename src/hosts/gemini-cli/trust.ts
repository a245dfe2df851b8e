/** Reads what the user has let Gemini CLI run. Nothing here writes: that trust is theirs to give. */

import { join } from "node:path";
import { asArray, asObject, type Json } from "../../lib/json.ts";
import { folderTrust, readSettings } from "../shared/commented-settings.ts";
import type { OwnHandler } from "../shared/hook-settings.ts";
import type { InstallPlace } from "../shared/installer.ts";
import { configDir, settingsFiles } from "./paths.ts";

function isTrusted({ env, root }: InstallPlace, layers: Json[]): boolean {
  if (env.GEMINI_RESTRICTED_MODE === "true" || env.GEMINI_CLI_TRUST_WORKSPACE === "false") return false;
  const switches = layers.map(({ security }) => asObject(asObject(security).folderTrust).enabled);
  if (env.GEMINI_CLI_TRUST_WORKSPACE === "true" || switches.findLast((on) => on !== undefined) === false) return true;
  return folderTrust(env.GEMINI_CLI_TRUSTED_FOLDERS_PATH || join(configDir(env), "trustedFolders.json"), root) === true;
}

export function problemsWith(handlers: OwnHandler[], place: InstallPlace): string[] {
  if (handlers.length === 0) return [];
  const layers = settingsFiles(place.env, place.root).map((path) => ({ path, settings: readSettings(path) }));
  const problems: string[] = [];
  // A project has no say in whether it is trusted.
  const outside = layers.filter((_, index) => index !== 1).map(({ settings }) => settings);
  if (!isTrusted(place, outside)) {
    problems.push(
      `Gemini CLI does not trust ${place.root}, so it runs no hook and no MCP server there. Start gemini in that folder and trust it, or use /permissions.`,
    );
  }
  const deciding = layers.findLast(({ settings }) => asObject(settings.hooksConfig).enabled !== undefined);
  if (deciding && asObject(deciding.settings.hooksConfig).enabled === false)
    problems.push(`${deciding.path}: Gemini CLI's hooks are switched off. Set "hooksConfig.enabled" to true.`);
  for (const { path, settings } of layers) {
    const disabled = asArray(asObject(settings.hooksConfig).disabled);
    const names = handlers
      .map(({ handler }) => handler.name ?? handler.command)
      .filter((name) => disabled.includes(name));
    if (names.length > 0)
      problems.push(`${path}: "hooksConfig.disabled" lists ${names.join(", ")}. Take them off that list.`);
  }
  return problems;
}

/** The host runs its hooks inside its sandbox: a container has no tidemark, and the macOS profiles forbid writes to its home. */
export function sandboxCautions({ env, root }: InstallPlace): string[] {
  const settings = settingsFiles(env, root).map((path) => asObject(readSettings(path).tools).sandbox);
  const sandbox = env.GEMINI_SANDBOX || settings.findLast((each) => each !== undefined);
  if (!sandbox || ["0", "false"].includes(String(sandbox)) || asObject(sandbox).enabled === false) return [];
  return [
    "Gemini CLI's sandbox is on, and in it hooks cannot reach tidemark's home, so nothing is saved. Let the sandbox write there (a profile of your own on macOS, SANDBOX_MOUNTS for a container), or turn it off.",
  ];
}
