/** Run on its own, this prints `hooks/hooks.json`. */
import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { handlersFor } from "../../src/hosts/claude-code/installer.ts";
import { groupOf } from "../../src/hosts/shared/hook-settings.ts";
import { binaryName, HOOK_BINARIES, wiringFor } from "../../src/ops/install/binaries.ts";

// biome-ignore lint/suspicious/noTemplateCurlyInString: the host fills it in
const BIN = "${CLAUDE_PLUGIN_ROOT}/bin";
/** The host's name for the server that comes with the plugin. */
const SERVER = "plugin:tidemark:tidemark";

/** What the installer would wire, with the plugin's own binaries: file → content. */
export function pluginWiring(platform: string): Record<"hooks/hooks.json" | ".mcp.json", object> {
  const shipped = HOOK_BINARIES.map((hook) => binaryName(hook, "linux"));
  const { hooks, mcp } = wiringFor(BIN, "claude-code", shipped, "linux");
  // Windows takes forward slashes too, but starts no program without its ending.
  const suffix = platform === "win32" ? ".exe" : "";
  const groups = Object.entries(handlersFor(hooks, SERVER)).map(([event, { matcher, ...handler }]) => [
    event,
    [groupOf(handler.command ? { ...handler, command: `${handler.command}${suffix}` } : handler, matcher)],
  ]);
  return {
    "hooks/hooks.json": { hooks: Object.fromEntries(groups) },
    ".mcp.json": { mcpServers: { tidemark: { command: `${mcp[0]}${suffix}`, args: mcp.slice(1) } } },
  };
}

/** Makes `dir`, whose `bin/` holds the binaries, a Claude Code plugin and a marketplace that offers it. */
export function addPluginFiles(dir: string, platform: string): void {
  cpSync("plugin", dir, { recursive: true });
  mkdirSync(join(dir, "hooks"), { recursive: true });
  for (const [file, content] of Object.entries(pluginWiring(platform))) {
    writeFileSync(join(dir, file), `${JSON.stringify(content, null, 2)}\n`);
  }
}

if (import.meta.main) console.log(JSON.stringify(pluginWiring("linux")["hooks/hooks.json"], null, 2));
