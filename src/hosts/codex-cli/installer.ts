import { dirname, join } from "node:path";
import { UserError } from "../../lib/errors.ts";
import { readText } from "../../lib/files.ts";
import { mainWorktree } from "../../lib/git.ts";
import type { Json } from "../../lib/json.ts";
import type { Env } from "../../model/event.ts";
import { COMMON_EVENTS, wiredHooks } from "../../model/hooks.ts";
import { commandLine, shellArgv } from "../shared/command-line.ts";
import {
  addHandlers,
  isShared,
  type OwnHandler,
  ownHandlers,
  programOf,
  removeHandlersInPlace,
} from "../shared/hook-settings.ts";
import {
  HOOK_TIMEOUT,
  type Installer,
  type InstallPlace,
  type SettingsFile,
  type WiredHook,
  type Wiring,
} from "../shared/installer.ts";
import { parseSettings, unlessEmptied } from "../shared/json-settings.ts";
import { samplePayloads } from "../shared/samples.ts";
import { isServed, servedHandler, WITHOUT_SERVER } from "../shared/served.ts";
import { codexCli } from "./host.ts";
import { configDir, configFiles } from "./paths.ts";
import { inputTemplate } from "./served.ts";
import { registeredServer, serverFile } from "./server-config.ts";
import { PRE_TOOL_MATCHER } from "./tools.ts";
import { problemsWith, REVIEW } from "./trust.ts";

/** The most that the host grants. */
const SESSION_END_TIMEOUT = 3;

/** The user's trust is tied to this exact text, so any change needs a word in `reviewNote`. */
export function handlersFor(
  hooks: Wiring["hooks"],
  platform: string = process.platform,
  served = false,
): Record<string, Json> {
  const entries = wiredHooks(COMMON_EVENTS).flatMap((hook) => {
    const timeout = hook === "session-end" ? SESSION_END_TIMEOUT : HOOK_TIMEOUT;
    const matcher = hook === "pre-tool" ? PRE_TOOL_MATCHER : undefined;
    const handler =
      served && hook === "post-tool"
        ? servedHandler(inputTemplate())
        : { type: "command", command: commandLine(hooks[hook], platform) };
    return (COMMON_EVENTS[hook] ?? []).map((event) => [event, { ...handler, timeout, matcher }]);
  });
  return Object.fromEntries(entries);
}

function configPath({ scope, env, root }: InstallPlace): string {
  return configFiles(env, root)[scope === "user" ? 0 : 1];
}

/** In a linked worktree the host takes the hooks of the main one, provided that both have a `.codex` folder. */
function hooksPath(place: InstallPlace, root = mainWorktree(place.root)): string {
  return join(dirname(configPath({ ...place, root })), "hooks.json");
}

function hooksFile(path: string, env: Env): SettingsFile {
  return {
    path,
    add(text, wiring) {
      const stray = Object.keys(parseSettings(text, path)).find((key) => key !== "hooks" && key !== "description");
      if (stray !== undefined) {
        throw new UserError(
          `${path}: Codex ignores this whole file because of the key "${stray}". Remove that key and run the command again. Nothing was changed.`,
        );
      }
      const served = wiring.mcpHooks && !isShared(text, env);
      return addHandlers(text, path, handlersFor(wiring.hooks, process.platform, served), env);
    },
    remove(text) {
      parseSettings(text, path);
      return unlessEmptied(text, removeHandlersInPlace(text));
    },
  };
}

function handlersIn(file: string): OwnHandler[] {
  return ownHandlers(parseSettings(readText(file), file));
}

/** Why Codex would not run the hooks that are installed at `place`, each with its remedy. */
export function trustProblems(place: InstallPlace): string[] {
  const file = hooksPath(place);
  return problemsWith(handlersIn(file), file, place);
}

function serverProblems(place: InstallPlace): string[] {
  if (!handlersIn(hooksPath(place)).some(({ handler }) => isServed(handler))) return [];
  const { argv, isOff } = registeredServer(configPath(place));
  if (argv && !isOff) return [];
  const remedy = argv ? 'switched off. Remove its "enabled = false"' : 'not registered. Run "tidemark install-hooks"';
  return [
    `${configPath(place)}: tidemark's MCP server, which answers the post-tool hook, is ${remedy}. To do without the server, ${WITHOUT_SERVER}.`,
  ];
}

function wired(place: InstallPlace): WiredHook[] {
  const file = hooksPath(place);
  return handlersIn(file).flatMap((own): WiredHook | [] => {
    const { hook, event, matcher, handler } = own;
    if (isServed(handler)) {
      const { argv } = registeredServer(configPath(place));
      return argv ? { hook, event, file, argv, program: argv[0] ?? "", served: true } : [];
    }
    const argv = shellArgv(String(handler.command), "sh", process.platform);
    return { hook, event, file, argv, program: programOf(own, place.env), matcher };
  });
}

function reviewNote(before: WiredHook[], now: WiredHook[]): string {
  const added = wiredHooks(COMMON_EVENTS).filter((hook) => !before.some((wired) => wired.hook === hook));
  const again =
    before.length > 0 && added.length > 0
      ? `Codex will ask for your trust again, for the new ${added.join(" and ")} hook. `
      : "";
  const changed = before.some(({ hook, matcher }) => hook === "pre-tool" && matcher !== PRE_TOOL_MATCHER)
    ? "The pre-tool hook now skips the calls that it cannot refuse. Guards are off in Codex until you have trusted it again. "
    : "";
  const isRewired = before.length > 0 && before.some(({ served }) => served) !== now.some(({ served }) => served);
  const rewired = isRewired
    ? "The post-tool hook has changed, so restart Codex and trust it again: until then no warning comes in mid-turn. "
    : "";
  return `${again}${changed}${rewired}Codex runs new hooks only after your review, and "codex exec" skips them silently until then. ${REVIEW}`;
}

export const codexCliInstaller: Installer = {
  host: codexCli,
  program: "codex",
  configDir,
  files: (place) => [hooksFile(hooksPath(place), place.env), serverFile(configPath(place))],
  formerFiles(place) {
    const unread = hooksPath(place, place.root);
    return unread === hooksPath(place) ? [] : [hooksFile(unread, place.env)];
  },
  wired,
  notes: (place, { allowTools }, before = []) => [
    reviewNote(before, wired(place)),
    ...(place.scope === "project" ? ["Codex reads a project's hooks only in a folder that you trust."] : []),
    ...(allowTools
      ? []
      : ["Codex may ask before a tidemark tool runs, such as memory_learn. --allow-tools approves them in advance."]),
  ],
  problems: (place) => [...trustProblems(place), ...serverProblems(place)],
  samplePayload: samplePayloads(COMMON_EVENTS, "Bash"),
  launchArgs: (prompt) => [prompt],
};
