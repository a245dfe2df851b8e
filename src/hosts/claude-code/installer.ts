import { peekText, readText } from "../../lib/files.ts";
import { mainWorktree } from "../../lib/git.ts";
import { asArray, asObject, asString, type Json, parseObject } from "../../lib/json.ts";
import { wiredHooks } from "../../model/hooks.ts";
import { programName } from "../../shell/parse.ts";
import {
  addHandlers,
  isShared,
  type OwnHandler,
  ownHandlers,
  programOf,
  removeHandlers,
} from "../shared/hook-settings.ts";
import {
  HOOK_TIMEOUT,
  type Installer,
  type InstallPlace,
  type SettingsFile,
  type WiredHook,
  type Wiring,
} from "../shared/installer.ts";
import { parseSettings, removeAt, setAt, unlessEmptied, valueAt } from "../shared/json-settings.ts";
import { asWritten, expandPath } from "../shared/portable.ts";
import { samplePayloads } from "../shared/samples.ts";
import { isServed, servedHandler, WITHOUT_SERVER } from "../shared/served.ts";
import { claudeCode, EVENTS } from "./host.ts";
import { configDir, settingsFiles, stateFile } from "./paths.ts";
import { inputTemplate, servedInput } from "./served.ts";
import { addStatusLine, removeStatusLine } from "./status-line.ts";
import { PRE_TOOL_MATCHER } from "./tools.ts";

const TOOLS_RULE = "mcp__tidemark";
const ALLOWED = ["permissions", "allow"];

/**
 * Copilot CLI runs a project's Claude Code hooks too, through a shell and without `args`, and refuses a tool call if
 * one fails. It takes these fields before `command`, and Claude Code ignores them.
 */
const NOT_FOR_OTHERS = { bash: "exit 0", powershell: "exit 0" };

/**
 * With `args` the host starts the program itself: no shell to pay for, and no quoting to get wrong.
 * With a `server`, that answers the hook after a call that succeeded.
 */
export function handlersFor(hooks: Wiring["hooks"], server?: string, more: Json = {}): Record<string, Json> {
  const entries = wiredHooks(EVENTS).flatMap((hook) => {
    const [command, ...args] = hooks[hook];
    const handler = { type: "command", command, args, timeout: HOOK_TIMEOUT, ...more };
    return (EVENTS[hook] ?? []).map((event) => {
      if (event === "PreToolUse") return [event, { ...handler, matcher: PRE_TOOL_MATCHER }];
      return [
        event,
        server && event === "PostToolUse"
          ? { ...servedHandler(inputTemplate(), server), timeout: HOOK_TIMEOUT }
          : handler,
      ];
    });
  });
  return Object.fromEntries(entries);
}

function settingsPath({ scope, env, root }: InstallPlace): string {
  const [user, , local] = settingsFiles(env, root);
  return scope === "user" ? user : local;
}

function settingsFile(place: InstallPlace): SettingsFile {
  const path = settingsPath(place);
  const all = settingsFiles(place.env, place.root);
  return {
    path,
    add(text, wiring) {
      const allowed = asArray(asObject(parseSettings(text, path).permissions).allow).includes(TOOLS_RULE);
      // Copilot CLI rejects a project's whole file over a call to the server.
      const server = wiring.mcpHooks && place.scope === "user" && !isShared(text, place.env) ? "tidemark" : undefined;
      const wired = addStatusLine(
        addHandlers(
          text,
          path,
          handlersFor(wiring.hooks, server, place.scope === "project" ? NOT_FOR_OTHERS : {}),
          place.env,
        ),
        wiring,
        all.slice(0, all.indexOf(path)),
        place.env,
      );
      return wiring.allowTools && !allowed ? setAt(wired, [...ALLOWED, -1], TOOLS_RULE) : wired;
    },
    remove(text, original) {
      parseSettings(text, path);
      const unwired = removeStatusLine(removeHandlers(text, original));
      const rule = unwired === text ? -1 : asArray(valueAt(unwired, ALLOWED)).indexOf(TOOLS_RULE);
      return unlessEmptied(text, rule === -1 ? unwired : removeAt(unwired, [...ALLOWED, rule]));
    },
  };
}

/** The host keeps MCP servers in its state file, a project's uncommitted ones too, under its main worktree. */
function serverFile({ scope, env, root }: InstallPlace): SettingsFile {
  const path = stateFile(env);
  const location = [
    ...(scope === "user" ? [] : ["projects", mainWorktree(root).replaceAll("\\", "/")]),
    "mcpServers",
    "tidemark",
  ];
  return {
    path,
    add(text, { mcp: [command, ...args] }) {
      parseSettings(text, path);
      const known = asObject(valueAt(text ?? "", location));
      // The host expands only the form with braces.
      const written = String(known.command).startsWith("${") ? known.command : undefined;
      return setAt(text, location, { type: "stdio", ...known, command: asWritten(written, command, env), args });
    },
    remove(text) {
      parseSettings(text, path);
      const isOurs = programName(asString(valueAt(text, [...location, "command"])) ?? "") === "tidemark";
      return isOurs ? unlessEmptied(text, removeAt(text, location)) : text;
    },
  };
}

/** The server that the host starts in this project, and whether the user has switched it off there. */
function serverIn({ env, root }: InstallPlace): { argv?: string[]; isOff: boolean } {
  const state = parseObject(readText(stateFile(env)) ?? "{}") ?? {};
  const project = asObject(asObject(state.projects)[mainWorktree(root).replaceAll("\\", "/")]);
  const { command, args } = asObject(asObject(project.mcpServers).tidemark ?? asObject(state.mcpServers).tidemark);
  const argv = typeof command === "string" ? [expandPath(command, env), ...asArray(args).map(String)] : undefined;
  return { argv, isOff: asArray(project.disabledMcpServers).includes("tidemark") };
}

function handlersAt(place: InstallPlace): OwnHandler[] {
  const file = settingsPath(place);
  return ownHandlers(parseSettings(readText(file), file));
}

function serverProblems(place: InstallPlace): string[] {
  if (!handlersAt(place).some(({ handler }) => isServed(handler))) return [];
  const { argv, isOff } = serverIn(place);
  if (argv && !isOff) return [];
  const [fault, remedy] = argv ? ["switched off here", "Enable it under /mcp, or run"] : ["not registered", "Run"];
  return [
    `${stateFile(place.env)}: tidemark's MCP server, which answers the post-tool hook, is ${fault}. ${remedy} "tidemark install-hooks". To do without the server, ${WITHOUT_SERVER}.`,
  ];
}

export const claudeCodeInstaller: Installer = {
  host: claudeCode,
  program: "claude",
  configDir,
  files: (place) => [settingsFile(place), serverFile(place)],
  wired(place) {
    const file = settingsPath(place);
    return handlersAt(place).flatMap((own): WiredHook | [] => {
      const { hook, event, matcher, handler } = own;
      if (isServed(handler)) {
        const { argv } = serverIn(place);
        return argv ? { hook, event, file, argv, program: argv[0] ?? "", served: true } : [];
      }
      const { command, args } = handler;
      const argv = Array.isArray(args) ? [command, ...args].map(String) : ["sh", "-c", String(command)];
      return { hook, event, file, argv, program: programOf(own, place.env), matcher };
    });
  },
  notes: (place, { allowTools, statusline }, before = []) => [
    ...(statusline ? [] : ["--statusline also shows the fill in the status line, beside any that you have."]),
    before.length > 0 &&
    !before.some(({ served }) => served) &&
    handlersAt(place).some(({ handler }) => isServed(handler))
      ? "The MCP server now answers the post-tool hook. Restart open sessions: their older server cannot."
      : "Sessions that are open now pick the hooks up when restarted.",
    ...(allowTools
      ? []
      : [
          "Claude Code asks before a tidemark tool runs, such as memory_learn. --allow-tools adds a permission rule for them.",
        ]),
  ],
  problems: (place) =>
    settingsFiles(place.env, place.root)
      .filter((path) => parseObject(peekText(path) ?? "{}")?.disableAllHooks === true)
      .map((path) => `${path}: "disableAllHooks" keeps Claude Code from running any hook. Remove that setting.`)
      .concat(serverProblems(place)),
  hasPlugin: ({ env, root }) =>
    settingsFiles(env, root).some((path) =>
      Object.entries(asObject(parseObject(peekText(path) ?? "{}")?.enabledPlugins)).some(
        ([name, on]) => on === true && name.startsWith("tidemark@"),
      ),
    ),
  samplePayload: samplePayloads(EVENTS, "Bash"),
  servedInput,
  launchArgs: (prompt) => [prompt],
};
