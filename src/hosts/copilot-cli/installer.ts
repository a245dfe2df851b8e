import { dirname, join } from "node:path";
import { peekText, readText, statOf } from "../../lib/files.ts";
import type { Json } from "../../lib/json.ts";
import type { Env } from "../../model/event.ts";
import { type HookName, wiredHooks } from "../../model/hooks.ts";
import { commandLine, quotePosix, shellArgv } from "../shared/command-line.ts";
import { addHandlers, ownHandlers, programOf, removeHandlers } from "../shared/hook-settings.ts";
import {
  HOOK_TIMEOUT,
  type Installer,
  type InstallPlace,
  type SettingsFile,
  type Wiring,
} from "../shared/installer.ts";
import { parseSettings, unlessEmptied, valueAt } from "../shared/json-settings.ts";
import { addServer, removeServer } from "../shared/mcp-servers.ts";
import { tellingFields } from "../shared/payload.ts";
import { copilotCli, EVENTS } from "./host.ts";
import { configDir, settingsFiles } from "./paths.ts";
import { PRE_TOOL_MATCHER } from "./tools.ts";

const DIALECT = { comments: true, trailingCommas: true };

/**
 * The host refuses a tool call whose hook fails, so that line succeeds even if the binary is gone or crashes.
 * The `exec` form would spare the shell, but there a notice for the user makes the host drop the text for the model.
 */
function commandFor(hook: HookName, argv: string[], platform: string): Json {
  const command = commandLine(argv, platform);
  if (hook !== "pre-tool") return { command };
  if (platform === "win32") return { command, powershell: `${command}; exit 0` };
  return { command: `${argv.map(quotePosix).join(" ")} || exit 0` };
}

export function handlersFor(hooks: Wiring["hooks"], platform: string = process.platform): Record<string, Json> {
  const entries = wiredHooks(EVENTS).flatMap((hook) => {
    const matcher = hook === "pre-tool" ? PRE_TOOL_MATCHER : undefined;
    const handler = { type: "command", ...commandFor(hook, hooks[hook], platform), timeout: HOOK_TIMEOUT, matcher };
    return (EVENTS[hook] ?? []).map((event) => [event, handler]);
  });
  return Object.fromEntries(entries);
}

/** Not the `hooks` folders: VS Code and GitHub's cloud agent run what is in those too. */
function settingsPath({ scope, env, root }: InstallPlace): string {
  const [user, , local] = settingsFiles(env, root);
  return scope === "user" ? user : local;
}

function settingsFile(path: string, env: Env): SettingsFile {
  return {
    path,
    add(text, { hooks }) {
      parseSettings(text, path, DIALECT);
      return addHandlers(text, path, handlersFor(hooks), env);
    },
    remove(text, original) {
      parseSettings(text, path, DIALECT);
      return unlessEmptied(text, removeHandlers(text, original));
    },
  };
}

function serverFile({ scope, env, root }: InstallPlace): SettingsFile {
  const path = scope === "user" ? join(configDir(env), "mcp-config.json") : join(root, ".github", "mcp.json");
  return {
    path,
    folders: scope === "user" ? [] : [join(dirname(path), "copilot"), dirname(path)],
    add(text, { mcp }) {
      parseSettings(text, path, DIALECT);
      return addServer(text, path, mcp, env, { type: "local", tools: ["*"] });
    },
    remove(text) {
      parseSettings(text, path, DIALECT);
      return unlessEmptied(text, removeServer(text));
    },
  };
}

function cautions({ scope, root }: InstallPlace): string[] {
  const hiding = join(root, ".mcp.json");
  if (scope === "user" || !statOf(hiding)) return [];
  return [
    `${hiding} keeps Copilot CLI from reading .github/mcp.json, so it lacks tidemark's tools. Install with --scope user instead.`,
  ];
}

function samplePayload(hook: HookName, event: string | undefined): Json {
  const call = { toolName: "bash", toolArgs: { command: "true" } };
  if (event === "subagentStart") return { agentId: "sample" };
  if (event === "postToolUseFailure") return { ...call, error: "Sample error" };
  if (hook === "post-tool") return { ...call, toolResult: { textResultForLlm: "" } };
  return hook === "pre-tool" ? call : tellingFields()[hook];
}

export const copilotCliInstaller: Installer = {
  host: copilotCli,
  program: "copilot",
  configDir,
  files: (place) => [settingsFile(settingsPath(place), place.env), serverFile(place)],
  wired(place) {
    const file = settingsPath(place);
    return ownHandlers(parseSettings(readText(file), file, DIALECT)).map((own) => {
      const argv = shellArgv(String(own.handler.command), "bash", process.platform);
      return { hook: own.hook, event: own.event, file, argv, program: programOf(own, place.env), matcher: own.matcher };
    });
  },
  notes: ({ scope }) => [
    "Sessions that are open now pick the hooks up when restarted.",
    ...(scope === "project" ? ["Copilot CLI runs a project's hooks only in a folder that you trust."] : []),
    'It asks before a tidemark tool runs, such as memory_learn, unless you start it with "--allow-tool=tidemark".',
  ],
  problems: ({ env, root }) =>
    settingsFiles(env, root)
      .filter((path) => valueAt(peekText(path) ?? "", ["disableAllHooks"]) === true)
      .map((path) => `${path}: "disableAllHooks" keeps Copilot CLI from running any hook. Remove that setting.`),
  cautions,
  samplePayload: (hook, event, { sessionId, cwd }) => ({ sessionId, cwd, ...samplePayload(hook, event) }),
  launchArgs: (prompt) => ["--interactive", prompt],
};
