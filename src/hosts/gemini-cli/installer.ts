import { asObject, asString, isObject, type Json } from "../../lib/json.ts";
import type { Env } from "../../model/event.ts";
import { wiredHooks } from "../../model/hooks.ts";
import { programName } from "../../shell/parse.ts";
import { commandLine, shellArgv } from "../shared/command-line.ts";
import { addHandlers, ownHandlers, programOf, removeHandlers } from "../shared/hook-settings.ts";
import {
  HOOK_TIMEOUT,
  type Installer,
  type InstallPlace,
  type SettingsFile,
  type Wiring,
} from "../shared/installer.ts";
import { parseSettings, removeAt, setAt, unlessEmptied, valueAt, wrongShape } from "../shared/json-settings.ts";
import { asWritten } from "../shared/portable.ts";
import { samplePayloads } from "../shared/samples.ts";
import { EVENTS, geminiCli } from "./host.ts";
import { configDir, settingsFiles } from "./paths.ts";
import { PRE_TOOL_MATCHER } from "./tools.ts";
import { DIALECT, problemsWith, readSettings, sandboxCautions } from "./trust.ts";

const SERVER = ["mcpServers", "tidemark"];

/** The host takes a shell's "not found" for a refusal, so each command first looks for its binary. */
export function handlersFor(hooks: Wiring["hooks"], platform: string = process.platform): Record<string, Json> {
  const entries = wiredHooks(EVENTS).map((hook) => {
    const command = commandLine(hooks[hook], platform);
    const matcher = hook === "pre-tool" ? PRE_TOOL_MATCHER : undefined;
    return [
      EVENTS[hook]?.[0],
      { type: "command", name: `tidemark-${hook}`, command, timeout: HOOK_TIMEOUT * 1000, matcher },
    ];
  });
  return Object.fromEntries(entries);
}

function settingsPath({ scope, env, root }: InstallPlace): string {
  return settingsFiles(env, root)[scope === "user" ? 0 : 1];
}

function settingsFile(path: string, env: Env): SettingsFile {
  return {
    path,
    add(text, { hooks, mcp: [command, ...args], allowTools }) {
      const { mcpServers = {} } = parseSettings(text, path, DIALECT);
      if (!isObject(mcpServers)) throw wrongShape(path, '"mcpServers"', "an object");
      const known = asObject(mcpServers.tidemark);
      // The host expands variables, and not `~`.
      const written = String(known.command).startsWith("$") ? known.command : undefined;
      const server = {
        ...known,
        command: asWritten(written, command, env),
        args,
        ...(allowTools ? { trust: true } : {}),
      };
      return setAt(addHandlers(text, path, handlersFor(hooks), env), SERVER, server);
    },
    remove(text, original) {
      parseSettings(text, path, DIALECT);
      const isOurs = programName(asString(valueAt(text, [...SERVER, "command"])) ?? "") === "tidemark";
      return unlessEmptied(text, removeHandlers(isOurs ? removeAt(text, SERVER) : text, original));
    },
  };
}

/** Why Gemini CLI would not run the hooks that are installed at `place`, each with its remedy. */
export function trustProblems(place: InstallPlace): string[] {
  return problemsWith(ownHandlers(readSettings(settingsPath(place))), place);
}

export const geminiCliInstaller: Installer = {
  host: geminiCli,
  program: "gemini",
  configDir,
  files: (place) => [settingsFile(settingsPath(place), place.env)],
  wired(place) {
    const file = settingsPath(place);
    return ownHandlers(readSettings(file)).map((own) => {
      const argv = shellArgv(String(own.handler.command), "bash", process.platform);
      return { hook: own.hook, event: own.event, file, argv, program: programOf(own, place.env), matcher: own.matcher };
    });
  },
  notes: ({ scope }, { allowTools }) => [
    "Gemini CLI runs hooks only in folders that you trust. Sessions that are open now pick them up when restarted.",
    'It shows "Executing Hook" for a few seconds after each one. Set "hooksConfig.notifications" to false to hide that.',
    ...(scope === "project" ? ["It reads a project's settings only when started in the project's top folder."] : []),
    ...(allowTools
      ? []
      : ["It asks before a tidemark tool runs, such as memory_learn. --allow-tools marks the server as trusted."]),
  ],
  problems: trustProblems,
  cautions: sandboxCautions,
  samplePayload: samplePayloads(EVENTS, "run_shell_command"),
  launchArgs: (prompt) => ["--prompt-interactive", prompt],
};
