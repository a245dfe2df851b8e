import { describe, expect, test } from "bun:test";
import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { addPluginFiles, pluginWiring } from "../../scripts/release/plugin.ts";
import { VERSION } from "../../src/lib/version.ts";
import { binaryName, HOOK_BINARIES } from "../../src/ops/install/binaries.ts";
import { DIST, ROOT, sandbox } from "../support/sandbox.ts";
import { scratchDir } from "../support/scratch.ts";

const readJson = (...path) => JSON.parse(readFileSync(join(...path), "utf8"));
// biome-ignore lint/suspicious/noTemplateCurlyInString: the host fills it in
const PLUGIN_BIN = "${CLAUDE_PLUGIN_ROOT}/bin";

test('hooks.json is current (if not: "npm run hooks-json"), and the manifest has the version', () => {
  expect(readJson(ROOT, "hooks/hooks.json")).toEqual(pluginWiring("linux")["hooks/hooks.json"]);
  expect(readJson(ROOT, "plugin/.claude-plugin/plugin.json").version).toBe(VERSION);
});

test("on Windows the plugin starts each .exe itself, with no shell", () => {
  using dir = scratchDir();
  addPluginFiles(dir.path, "win32");
  const handlers = Object.values(readJson(dir.path, "hooks/hooks.json").hooks).map(([{ hooks }]) => hooks[0]);
  const shipped = [undefined, ...HOOK_BINARIES].map((hook) => `${PLUGIN_BIN}/${binaryName(hook, "win32")}`);
  expect(handlers).toHaveLength(Object.keys(readJson(ROOT, "hooks/hooks.json").hooks).length);
  const programs = handlers.filter(({ type }) => type === "command");
  for (const { command, args } of [...programs, readJson(dir.path, ".mcp.json").mcpServers.tidemark]) {
    expect(shipped).toContain(command);
    expect(args).toBeArray();
  }
});

describe("the plugin's hook, beside the settings", () => {
  const own = join(DIST, "tidemark-prompt");
  test.each([
    ["its own binary", { hooks: [{ command: own, args: [] }] }, false],
    ["the CLI in a shell line", { hooks: [{ command: `'${DIST}/tidemark' hook prompt` }] }, false],
    ["an .exe in a shell line", { hooks: [{ command: '& "C:\\a b\\tidemark-prompt.exe"' }] }, false],
    ["a binary that is gone", { hooks: [{ command: "/gone/tidemark-prompt", args: [] }] }, true],
    ["only some calls", { matcher: "Bash", hooks: [{ command: own, args: [] }] }, true],
    ["a script in a folder named tidemark", { hooks: [{ command: "~/src/tidemark/lint.sh" }] }, true],
    ["the user's own call of the CLI", { hooks: [{ command: "tidemark status >> fill.log" }] }, true],
  ])("that wire %s", (_name, group, speaks) => {
    using box = sandbox({
      files: { ".claude/settings.json": JSON.stringify({ hooks: { UserPromptSubmit: [group] } }) },
    });
    const root = join(box.dir, "plugin");
    mkdirSync(root);
    symlinkSync(DIST, join(root, "bin"));
    const input = JSON.stringify({ session_id: "s1", cwd: box.cwd });
    const run = (pluginRoot) =>
      box.run([join(root, "bin", "tidemark-prompt")], { input, env: { CLAUDE_PLUGIN_ROOT: pluginRoot } }).context;
    expect(run(root) !== "").toBe(speaks);
    // Another plugin's variable, inherited, silences nothing.
    expect(run(box.dir)).toContain("<quality-reinforcement>");
  });
});
