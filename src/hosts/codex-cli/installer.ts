import { dirname, join } from "node:path";
import { UserError } from "../../lib/errors.ts";
import { readText } from "../../lib/files.ts";
import type { Json } from "../../lib/json.ts";
import { COMMON_EVENTS, wiredHooks } from "../../model/hooks.ts";
import { commandLine, shellArgv } from "../shared/command-line.ts";
import { addHandlers, type OwnHandler, ownHandlers, removeHandlersInPlace } from "../shared/hook-settings.ts";
import {
  HOOK_TIMEOUT,
  type Installer,
  type InstallPlace,
  type SettingsFile,
  type Wiring,
} from "../shared/installer.ts";
import { parseSettings, unlessEmptied } from "../shared/json-settings.ts";
import { samplePayloads } from "../shared/samples.ts";
import { codexCli } from "./host.ts";
import { configDir, configFiles } from "./paths.ts";
import { serverFile } from "./server-config.ts";
import { problemsWith, REVIEW } from "./trust.ts";

/** The most that the host grants. */
const SESSION_END_TIMEOUT = 3;

/** The user's trust is tied to this exact text, so it must not change from one version to the next. */
export function handlersFor(hooks: Wiring["hooks"], platform: string = process.platform): Record<string, Json> {
  const entries = wiredHooks(COMMON_EVENTS).flatMap((hook) => {
    const timeout = hook === "session-end" ? SESSION_END_TIMEOUT : HOOK_TIMEOUT;
    return (COMMON_EVENTS[hook] ?? []).map((event) => [
      event,
      { type: "command", command: commandLine(hooks[hook], platform), timeout },
    ]);
  });
  return Object.fromEntries(entries);
}

function configPath({ scope, env, root }: InstallPlace): string {
  return configFiles(env, root)[scope === "user" ? 0 : 1];
}

function hooksPath(place: InstallPlace): string {
  return join(dirname(configPath(place)), "hooks.json");
}

function hooksFile(path: string): SettingsFile {
  return {
    path,
    add(text, wiring) {
      const stray = Object.keys(parseSettings(text, path)).find((key) => key !== "hooks" && key !== "description");
      if (stray !== undefined) {
        throw new UserError(
          `${path}: Codex ignores this whole file because of the key "${stray}". Remove that key and run the command again. Nothing was changed.`,
        );
      }
      return addHandlers(text, path, handlersFor(wiring.hooks));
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

export const codexCliInstaller: Installer = {
  host: codexCli,
  program: "codex",
  configDir,
  files: (place) => [hooksFile(hooksPath(place)), serverFile(configPath(place))],
  wired(place) {
    const file = hooksPath(place);
    return handlersIn(file).map(({ hook, event, program, handler }) => {
      return { hook, event, file, program, argv: shellArgv(String(handler.command), "sh", process.platform) };
    });
  },
  notes: ({ scope }, { allowTools }) => [
    `Codex runs new hooks only after your review, and "codex exec" skips them silently until then. ${REVIEW}`,
    ...(scope === "project" ? ["Codex reads a project's hooks only in a folder that you trust."] : []),
    ...(allowTools ? [] : ["Codex may ask before a tidemark tool runs. --allow-tools approves them in advance."]),
  ],
  problems: trustProblems,
  samplePayload: samplePayloads(COMMON_EVENTS, "Bash"),
  launchArgs: (prompt) => [prompt],
};
