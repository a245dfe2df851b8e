/** Where tidemark is both a plugin and in the settings, the plugin stands down, so that nothing is said twice. */

import { basename, isAbsolute, join } from "node:path";
import { canonicalPath, peekText, statOf } from "../../lib/files.ts";
import { mainWorktree } from "../../lib/git.ts";
import { asArray, asObject, asString, type Json, parseObject } from "../../lib/json.ts";
import type { Env, HookEvent } from "../../model/event.ts";
import { findRoot } from "../../workspace/workspace.ts";
import { ownCommand } from "../shared/own-command.ts";
import { isServed } from "../shared/served.ts";
import { settingsFiles, stateFile } from "./paths.ts";
import { PRE_TOOL_MATCHER } from "./tools.ts";

const MAX_STATE_BYTES = 64 * 1024 * 1024;
const FAILURE = "PostToolUseFailure";

/** The variable alone proves nothing: an agent that some plugin started hands it on to all its hooks. */
export function runsAsPlugin({ CLAUDE_PLUGIN_ROOT: root }: Env): boolean {
  const { execPath } = process;
  return Boolean(root) && canonicalPath(join(root ?? "", "bin", basename(execPath))) === canonicalPath(execPath);
}

/** Wiring that outlived its binaries answers nothing. */
function isGone(entry: Json): boolean {
  const command = asString(entry.command) ?? "";
  return Array.isArray(entry.args) && isAbsolute(command) && !statOf(command);
}

function isOwnHook(handler: Json): boolean {
  return ownCommand(handler) !== undefined && !isGone(handler);
}

function isWired(hooks: Json, event: string): boolean {
  return (
    asArray(hooks[event])
      .map(asObject)
      // Any other matcher may leave some calls unserved, and a guard must see them all.
      .filter(({ matcher }) => !matcher || matcher === "*" || matcher === PRE_TOOL_MATCHER)
      .flatMap((group) => asArray(group.hooks).map(asObject))
      // A call to the server names no binary, so the hook that is installed with it has to tell.
      .some((handler) => (isServed(handler) ? event !== FAILURE && isWired(hooks, FAILURE) : isOwnHook(handler)))
  );
}

export function isDuplicate(event: HookEvent, env: Env): boolean {
  if (!runsAsPlugin(env)) return false;
  return settingsFiles(env, event.projectDir ?? event.cwd).some((path) =>
    isWired(asObject(parseObject(peekText(path) ?? "{}")?.hooks), event.hostEvent ?? ""),
  );
}

/** This is the plugin's MCP server, and the host starts the one that `install-hooks` registered too. */
export function isDuplicateServer(dir: string, env: Env): boolean {
  if (!runsAsPlugin(env)) return false;
  const path = stateFile(env);
  const state = parseObject(peekText(path, MAX_STATE_BYTES) ?? "{}") ?? {};
  const folder = mainWorktree(findRoot(env.CLAUDE_PROJECT_DIR || dir, env).root);
  const project = asObject(asObject(state.projects)[folder.replaceAll("\\", "/")]);
  const server = asObject(project.mcpServers).tidemark ?? asObject(state.mcpServers).tidemark;
  return server !== undefined && !isGone(asObject(server)) && !asArray(project.disabledMcpServers).includes("tidemark");
}
