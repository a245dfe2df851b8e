import type { Json } from "../../lib/json.ts";
import { type HookName, wiredHooks } from "../../model/hooks.ts";
import { commandLine, shellArgv } from "../shared/command-line.ts";
import { readSettings, settingsFile } from "../shared/commented-settings.ts";
import { ownHandlers, programOf } from "../shared/hook-settings.ts";
import { HOOK_TIMEOUT, type Installer, type InstallPlace, type Wiring } from "../shared/installer.ts";
import { samplePayloads } from "../shared/samples.ts";
import { EVENTS, geminiCli } from "./host.ts";
import { configDir, settingsFiles } from "./paths.ts";
import { PRE_TOOL_MATCHER } from "./tools.ts";
import { problemsWith, sandboxCautions } from "./trust.ts";

/** With the trigger `auto`, PreCompress comes before every request, and tells nothing that the fill does not. */
const MATCHERS: Partial<Record<HookName, string>> = { "pre-tool": PRE_TOOL_MATCHER, "pre-compact": "manual" };

/** The host takes a shell's "not found" for a refusal, so each command first looks for its binary. */
export function handlersFor(hooks: Wiring["hooks"], platform: string = process.platform): Record<string, Json> {
  const entries = wiredHooks(EVENTS).map((hook) => {
    const command = commandLine(hooks[hook], platform);
    const matcher = MATCHERS[hook];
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

/** Why Gemini CLI would not run the hooks that are installed at `place`, each with its remedy. */
export function trustProblems(place: InstallPlace): string[] {
  return problemsWith(ownHandlers(readSettings(settingsPath(place))), place);
}

export const geminiCliInstaller: Installer = {
  host: geminiCli,
  program: "gemini",
  configDir,
  files: (place) => [settingsFile(settingsPath(place), place.env, handlersFor)],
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
