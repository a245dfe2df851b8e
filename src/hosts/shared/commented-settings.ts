/** The settings of Gemini CLI and of Qwen Code, its fork: JSON with comments, which holds hooks and MCP servers alike. */
import { dirname } from "node:path";
import { canonicalPath, pathWithin, readText } from "../../lib/files.ts";
import type { Json } from "../../lib/json.ts";
import type { Env } from "../../model/event.ts";
import { addHandlers, removeHandlers } from "./hook-settings.ts";
import type { SettingsFile, Wiring } from "./installer.ts";
import { parseSettings, setAt, unlessEmptied } from "./json-settings.ts";
import { addServer, removeServer } from "./mcp-servers.ts";

const DIALECT = { comments: true };

export function readSettings(path: string): Json {
  return parseSettings(readText(path), path, DIALECT);
}

/** `serverDefaults` are more fields of the MCP server's entry, which the user may overrule. */
export function settingsFile(
  path: string,
  env: Env,
  handlersFor: (hooks: Wiring["hooks"]) => Record<string, Json>,
  serverDefaults: Json = {},
): SettingsFile {
  return {
    path,
    add(text, { hooks, mcp, allowTools }) {
      parseSettings(text, path, DIALECT);
      const wired = addServer(addHandlers(text, path, handlersFor(hooks), env), path, mcp, env, serverDefaults);
      return allowTools ? setAt(wired, ["mcpServers", "tidemark", "trust"], true) : wired;
    },
    remove(text, original) {
      parseSettings(text, path, DIALECT);
      return unlessEmptied(text, removeHandlers(removeServer(text), original));
    },
  };
}

/** What a `trustedFolders.json` says of a folder, if anything. The longest rule that covers the folder decides. */
export function folderTrust(file: string, folder: string): boolean | undefined {
  const covers = ([path, level]: [string, unknown]): boolean =>
    pathWithin(canonicalPath(level === "TRUST_PARENT" ? dirname(path) : path), folder) !== undefined;
  const [rule] = Object.entries(readSettings(file))
    .filter(covers)
    .sort(([a], [b]) => b.length - a.length);
  return rule && (rule[1] === "TRUST_FOLDER" || rule[1] === "TRUST_PARENT");
}
