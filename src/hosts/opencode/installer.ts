import { dirname, join } from "node:path";
import { readText, statOf } from "../../lib/files.ts";
import { asArray, type Json, parseObject } from "../../lib/json.ts";
import type { Env } from "../../model/event.ts";
import { type HookName, wiredHooks } from "../../model/hooks.ts";
import { userHome } from "../../workspace/home.ts";
import type { Installer, InstallPlace, SettingsFile, Wiring } from "../shared/installer.ts";
import { samplePayloads } from "../shared/samples.ts";
import { EVENTS, opencode } from "./host.ts";
import { offlineFiles } from "./offline.ts";
import { configDir } from "./paths.ts";
import embedded from "./plugin.ts" with { type: "text" };

const FIRST_WORDS = "// tidemark's plugin for OpenCode";
const COMMANDS = "const COMMANDS: Record<string, string[]> = ";

/** The commands go in as one line of JSON, so no path can become code. */
function pluginText({ hooks, mcp, mcpHooks }: Wiring): string {
  const commands = {
    ...Object.fromEntries(wiredHooks(EVENTS).map((hook) => [hook, hooks[hook]])),
    mcp,
    served: mcpHooks ? mcp : undefined,
  };
  return String(embedded).replace(`${COMMANDS}{}`, () => COMMANDS + JSON.stringify(commands));
}

function commandsIn(text: string): Json {
  const line = text.split(/\r?\n/).find((each) => each.startsWith(COMMANDS));
  return parseObject(line?.slice(COMMANDS.length, -";".length) ?? "") ?? {};
}

/** The plugin chooses the tools itself, each time by a regular expression on a line of its own. */
function matchersIn(text: string): Partial<Record<HookName, string>> {
  return {
    "pre-tool": /^const BEFORE = \/(.*)\/;/m.exec(text)?.[1],
    "post-tool": /^const AFTER = \/(.*)\/;/m.exec(text)?.[1],
  };
}

function pluginPath({ scope, root, env }: InstallPlace): string {
  return join(scope === "user" ? configDir(env) : join(root, ".opencode"), "plugins", "tidemark.ts");
}

function pluginFile(path: string, { scope }: InstallPlace): SettingsFile {
  return {
    path,
    add: (_text, wiring) => pluginText(wiring),
    remove: (text) => (text.startsWith(FIRST_WORDS) ? undefined : text),
    folders: scope === "user" ? [dirname(path)] : [dirname(path), dirname(dirname(path))],
  };
}

/** The config folders that the host reads in every project. */
function personalDirs(env: Env): string[] {
  const optional = [join(userHome(env), ".opencode"), env.OPENCODE_CONFIG_DIR ?? ""];
  return [configDir(env), ...optional.filter((dir) => statOf(dir)?.isDirectory())];
}

export const opencodeInstaller: Installer = {
  host: opencode,
  program: "opencode",
  configDir,
  files(place) {
    const plugin = pluginPath(place);
    const dirs = new Set([...personalDirs(place.env), dirname(dirname(plugin))]);
    return [...[...dirs].flatMap((dir) => offlineFiles(dir, plugin)), pluginFile(plugin, place)];
  },
  wired(place) {
    const file = pluginPath(place);
    const text = readText(file) ?? "";
    const [commands, matchers] = [commandsIn(text), matchersIn(text)];
    return wiredHooks(EVENTS).flatMap((hook) => {
      const served = (hook === "post-tool" && commands.served !== undefined) || undefined;
      const argv = asArray(served ? commands.served : commands[hook]).map(String);
      const event = hook === "session-start" ? "chat.message (first)" : (EVENTS[hook]?.[0] ?? hook);
      return argv[0] ? { hook, event, file, argv, program: argv[0], matcher: matchers[hook], served } : [];
    });
  },
  notes: () => ["Sessions that are open now pick the plugin up when restarted."],
  samplePayload: (hook, _label, sample) => samplePayloads(EVENTS, "bash")(hook, undefined, sample),
  launchArgs: (prompt) => ["--prompt", prompt],
};
