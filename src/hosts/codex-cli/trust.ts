/** Reads what the user has let Codex run. Nothing here writes: that trust is theirs to give. */

import { createHash } from "node:crypto";
import { join } from "node:path";
import { canonicalPath, readText, statOf } from "../../lib/files.ts";
import { mainWorktree } from "../../lib/git.ts";
import { asObject, isObject, type Json } from "../../lib/json.ts";
import { parseToml } from "../../lib/toml.ts";
import type { OwnHandler } from "../shared/hook-settings.ts";
import type { InstallPlace } from "../shared/installer.ts";
import { isServed } from "../shared/served.ts";
import { configFiles } from "./paths.ts";

export const REVIEW = 'Start codex and accept them at "Hooks need review", or later under /hooks.';

/** The host hashes a handler as JSON with sorted keys and its defaults filled in. */
function trustHash(eventName: string, handler: Json, matcher?: string): string {
  const defaults = isServed(handler) ? {} : { async: false };
  const definition = { event_name: eventName, hooks: [{ ...defaults, ...handler }], matcher };
  const sorted = (_key: string, value: unknown): unknown =>
    isObject(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;
  return `sha256:${createHash("sha256").update(JSON.stringify(definition, sorted)).digest("hex")}`;
}

function reviewOf(
  file: string,
  { event, location, handler, matcher }: OwnHandler,
  records: Json,
): "on" | "off" | "waiting" {
  const eventName = event.replace(/(?<=.)[A-Z]/g, "_$&").toLowerCase();
  const key = `:${eventName}:${location[2]}:${location[4]}`;
  const record = asObject(records[file + key] ?? records[canonicalPath(file) + key]);
  if (record.enabled === false) return "off";
  // With options that the user added, we cannot tell which hash is due.
  const isAsInstalled = Object.keys(handler).length === (isServed(handler) ? 5 : 3);
  const trusted = isAsInstalled ? record.trusted_hash === trustHash(eventName, handler, matcher) : record.trusted_hash;
  return trusted ? "on" : "waiting";
}

function isTrustedFolder(user: Json, root: string): boolean {
  const levels = [root, mainWorktree(root)].map((folder) => asObject(asObject(user.projects)[folder]).trust_level);
  return levels.find(Boolean) === "trusted";
}

export function problemsWith(handlers: OwnHandler[], file: string, place: InstallPlace): string[] {
  if (handlers.length === 0) return [];
  const configs = configFiles(place.env, place.root).map((path) => ({ path, ...readConfig(path) }));
  const user = configs[0]?.config ?? {};
  const trusted = isTrustedFolder(user, place.root);
  const problems: string[] = [];

  const deciding = configs.slice(0, trusted ? 2 : 1).findLast(({ enabled }) => enabled !== undefined);
  if (deciding?.enabled === false)
    problems.push(`${deciding.path}: Codex's hooks are switched off. Set "hooks = true" under [features].`);
  if (place.scope === "project" && !trusted)
    problems.push(`Codex does not trust ${place.root}, so it ignores ${file}. Start codex there and trust the folder.`);
  if (place.scope === "project" && !statOf(join(place.root, ".codex")))
    problems.push(
      `Codex ignores ${file} in a worktree with no .codex folder. Run "tidemark install-hooks --cli codex-cli --scope project" here.`,
    );
  const records = asObject(asObject(user.hooks).state);
  const eventsThatAre = (review: string): string =>
    handlers.flatMap((own) => (reviewOf(file, own, records) === review ? own.event : [])).join(", ");
  const [waiting, off] = [eventsThatAre("waiting"), eventsThatAre("off")];
  if (waiting) problems.push(`Codex skips the hooks that you have not reviewed (${waiting}). ${REVIEW}`);
  if (off) problems.push(`Some hooks are disabled in Codex (${off}). Enable them under /hooks.`);
  return problems;
}

function readConfig(path: string): { config: Json; enabled: unknown } {
  const config = parseToml(readText(path) ?? "", path);
  const { hooks, codex_hooks } = asObject(config.features);
  return { config, enabled: hooks ?? codex_hooks };
}
