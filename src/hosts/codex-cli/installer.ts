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
import { codexCli } from "./host.ts";
import { configDir, configFiles } from "./paths.ts";
import { serverFile } from "./server-config.ts";
import { PRE_TOOL_MATCHER } from "./tools.ts";
import { problemsWith, REVIEW } from "./trust.ts";

/** The most that the host grants. */
const SESSION_END_TIMEOUT = 3;

/** The user's trust is tied to this exact text, so any change needs a word in `reviewNote`. */
export function handlersFor(hooks: Wiring["hooks"], platform: string = process.platform): Record<string, Json> {
  const entries = wiredHooks(COMMON_EVENTS).flatMap((hook) => {
    const timeout = hook === "session-end" ? SESSION_END_TIMEOUT : HOOK_TIMEOUT;
    const matcher = hook === "pre-tool" ? PRE_TOOL_MATCHER : undefined;
    return (COMMON_EVENTS[hook] ?? []).map((event) => [
      event,
      { type: "command", command: commandLine(hooks[hook], platform), timeout, matcher },
    ]);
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
      return addHandlers(text, path, handlersFor(wiring.hooks), env);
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

function reviewNote(before: WiredHook[]): string {
  const added = wiredHooks(COMMON_EVENTS).filter((hook) => !before.some((wired) => wired.hook === hook));
  const again =
    before.length > 0 && added.length > 0
      ? `Codex will ask for your trust again, for the new ${added.join(" and ")} hook. `
      : "";
  const changed = before.some(({ hook, matcher }) => hook === "pre-tool" && matcher !== PRE_TOOL_MATCHER)
    ? "The pre-tool hook now skips the calls that it cannot refuse. Guards are off in Codex until you have trusted it again. "
    : "";
  return `${again}${changed}Codex runs new hooks only after your review, and "codex exec" skips them silently until then. ${REVIEW}`;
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
  wired(place) {
    const file = hooksPath(place);
    return handlersIn(file).map((own) => {
      const argv = shellArgv(String(own.handler.command), "sh", process.platform);
      return { hook: own.hook, event: own.event, file, argv, program: programOf(own, place.env), matcher: own.matcher };
    });
  },
  notes: ({ scope }, { allowTools }, before = []) => [
    reviewNote(before),
    ...(scope === "project" ? ["Codex reads a project's hooks only in a folder that you trust."] : []),
    ...(allowTools
      ? []
      : ["Codex may ask before a tidemark tool runs, such as memory_learn. --allow-tools approves them in advance."]),
  ],
  problems: trustProblems,
  samplePayload: samplePayloads(COMMON_EVENTS, "Bash"),
  launchArgs: (prompt) => [prompt],
};
