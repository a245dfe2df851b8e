import { join } from "node:path";
import { asObject, type Json } from "../../lib/json.ts";
import { wiredHooks } from "../../model/hooks.ts";
import { commandLine, shellArgv } from "../shared/command-line.ts";
import { folderTrust, readSettings, settingsFile } from "../shared/commented-settings.ts";
import { ownHandlers, programOf } from "../shared/hook-settings.ts";
import { HOOK_TIMEOUT, type Installer, type InstallPlace, type WiredHook, type Wiring } from "../shared/installer.ts";
import { samplePayloads } from "../shared/samples.ts";
import { EVENTS, qwenCode } from "./host.ts";
import { configDir, settingsFiles } from "./paths.ts";
import { PRE_TOOL_MATCHER } from "./tools.ts";

/** Otherwise the model has to search for a tool before it can call it. */
const SERVER_DEFAULTS = { alwaysLoadTools: true };

/** The host sends an empty prompt with every batch of tool results. The shell that it starts anyway drops those. */
function promptLine(argv: string[]): string {
  // `read` starts no process, but takes one byte at a time, so the rest of a long prompt is left to `cat`.
  const readEvent = "IFS= read -r -d '' -n 2000 tidemark_event && tidemark_event+=$(cat)";
  const dropEmpty = `case $tidemark_event in *',"prompt":""}') exit 0;; esac`;
  return `${readEvent}; ${dropEmpty}; ${commandLine(argv, "linux")} <<<"$tidemark_event"`;
}

export function handlersFor(hooks: Wiring["hooks"], platform: string = process.platform): Record<string, Json> {
  // On Windows the host would pick cmd.exe or Git Bash.
  const shell = platform === "win32" ? "powershell" : undefined;
  const entries = wiredHooks(EVENTS).flatMap((hook) => {
    const command = hook === "prompt" && !shell ? promptLine(hooks[hook]) : commandLine(hooks[hook], platform);
    const matcher = hook === "pre-tool" ? PRE_TOOL_MATCHER : undefined;
    const handler = { type: "command", name: `tidemark-${hook}`, command, shell, timeout: HOOK_TIMEOUT, matcher };
    return (EVENTS[hook] ?? []).map((event) => [event, handler]);
  });
  return Object.fromEntries(entries);
}

function settingsPath({ scope, env, root }: InstallPlace): string {
  return settingsFiles(env, root)[scope];
}

function wired(place: InstallPlace): WiredHook[] {
  const file = settingsPath(place);
  return ownHandlers(readSettings(file)).map((own) => ({
    hook: own.hook,
    event: own.event,
    file,
    matcher: own.matcher,
    argv: shellArgv(String(own.handler.command), "bash", process.platform),
    program: programOf(own, place.env),
  }));
}

/** The strongest of `files` that sets something, and what it sets. */
function inForce(files: string[], pick: (settings: Json) => unknown): { path: string; value: unknown } | undefined {
  return files.map((path) => ({ path, value: pick(readSettings(path)) })).findLast(({ value }) => value !== undefined);
}

function problems(place: InstallPlace): string[] {
  if (wired(place).length === 0) return [];
  const { env, root, scope } = place;
  const { defaults, user, project, system } = settingsFiles(env, root);
  const found: string[] = [];
  const off = inForce([defaults, user, project, system], ({ disableAllHooks }) => disableAllHooks);
  if (off?.value) found.push(`${off.path}: Qwen Code's hooks are switched off. Remove "disableAllHooks".`);
  const asksForTrust = inForce(
    [defaults, user, system],
    ({ security }) => asObject(asObject(security).folderTrust).enabled,
  );
  const rules = env.QWEN_CODE_TRUSTED_FOLDERS_PATH || join(configDir(env), "trustedFolders.json");
  if (scope === "project" && asksForTrust?.value && !folderTrust(rules, root))
    found.push(
      `Qwen Code does not trust ${root}, so it runs none of the project's hooks. Start qwen there and trust it.`,
    );
  return found;
}

function cautions({ env, root }: InstallPlace): string[] {
  const recording = inForce(Object.values(settingsFiles(env, root)), ({ general }) => asObject(general).chatRecording);
  if (recording?.value !== false) return [];
  return [
    `${recording.path}: Qwen Code saves no chats, so there is no fill, resumption or recall. Set "general.chatRecording" to true.`,
  ];
}

export const qwenCodeInstaller: Installer = {
  host: qwenCode,
  program: "qwen",
  configDir,
  files: (place) => [settingsFile(settingsPath(place), place.env, handlersFor, SERVER_DEFAULTS)],
  wired,
  notes: ({ scope }, { allowTools }) => [
    "Restart any open Qwen Code session. It shows tidemark's messages at the end of a turn.",
    ...(scope === "project" ? ["Start it in the project's top folder, and approve the project's MCP server."] : []),
    ...(allowTools ? [] : ["To use tidemark's tools without being asked, install with --allow-tools."]),
  ],
  problems,
  cautions,
  samplePayload: samplePayloads(EVENTS, "run_shell_command"),
  launchArgs: (prompt) => ["--prompt-interactive", prompt],
};
