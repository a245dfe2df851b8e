import { afterAll, beforeAll, describe, expect, setDefaultTimeout, test } from "bun:test";
import { mkdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { addPluginFiles } from "../../scripts/release/plugin.ts";
import { handlersFor } from "../../src/hosts/claude-code/installer.ts";
import { VERSION } from "../../src/lib/version.ts";
import { binaryName, HOOK_BINARIES, wiringFor } from "../../src/ops/install/binaries.ts";
import { agentProgram, baseEnvironment } from "../e2e/harness/environment.ts";
import { runAgent } from "../e2e/harness/index.ts";
import { DIST, ROOT, sandbox } from "../support/sandbox.ts";
import { scratchDir } from "../support/scratch.ts";
import { RESUMED, SLOW, unpackSuite } from "./support.ts";

setDefaultTimeout(SLOW);
const readJson = (...path) => JSON.parse(readFileSync(join(...path), "utf8"));
const count = (text, part) => text.split(part).length - 1;
// biome-ignore lint/suspicious/noTemplateCurlyInString: the host fills it in
const PLUGIN_BIN = "${CLAUDE_PLUGIN_ROOT}/bin";

test("hooks.json is what the installer wires, and the manifest has the version", () => {
  const names = HOOK_BINARIES.map((hook) => binaryName(hook, "linux"));
  const wiring = wiringFor(PLUGIN_BIN, "claude-code", names, "linux");
  const groups = Object.entries(handlersFor(wiring.hooks)).map(([event, handler]) => [event, [{ hooks: [handler] }]]);
  expect(readJson(ROOT, "hooks/hooks.json")).toEqual({ hooks: Object.fromEntries(groups) });
  const { command, args } = readJson(ROOT, "plugin/.mcp.json").mcpServers.tidemark;
  expect([command, ...args]).toEqual(wiring.mcp);
  expect(readJson(ROOT, "plugin/.claude-plugin/plugin.json").version).toBe(VERSION);
});

test("on Windows the plugin starts each .exe itself, with no shell", () => {
  using dir = scratchDir();
  addPluginFiles(dir.path, "win32");
  const handlers = Object.values(readJson(dir.path, "hooks/hooks.json").hooks).map(([{ hooks }]) => hooks[0]);
  const shipped = [undefined, ...HOOK_BINARIES].map((hook) => `${PLUGIN_BIN}/${binaryName(hook, "win32")}`);
  expect(handlers).toHaveLength(8);
  for (const { command, args } of [...handlers, readJson(dir.path, ".mcp.json").mcpServers.tidemark]) {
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

describe("the unpacked archive, in the real Claude Code", () => {
  let dir: ReturnType<typeof scratchDir>;
  let plugin = "";
  beforeAll(() => {
    dir = scratchDir();
    plugin = unpackSuite(join(dir.path, "my downloads"));
  }, SLOW);
  afterAll(() => dir[Symbol.dispose]());

  function claudePlugin(box, ...args) {
    const env = { ...baseEnvironment(box.home), CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1" };
    const run = box.run([agentProgram("claude"), "plugin", ...args], { env });
    expect([run.status, run.stderr]).toEqual([0, ""]);
    return run.stdout;
  }
  const play = (box, turns, options) => runAgent("claude-code", { home: box.home, cwd: box.cwd, turns, options });
  const WORK = {
    prompt: "Fix the login redirect loop",
    replies: [{ tool: "write", path: "src/login.ts", content: "export {};\n" }, { text: "Done." }],
  };

  function expectEverythingOnce({ requests: [{ text, body }] }, toolPrefix) {
    for (const tag of ["project-context", "quality-reinforcement", "context-monitor"])
      expect([tag, count(text, `</${tag}>`)]).toEqual([tag, 1]);
    const names = body.tools.map(({ name }) => name);
    expect(names.filter((name) => name.endsWith("memory_learn"))).toEqual([`${toolPrefix}memory_learn`]);
    expect(count(text, "tidemark carries the user's rules")).toBe(1);
  }

  test("validates as a plugin and as a marketplace", () => {
    using box = sandbox();
    for (const path of [plugin, join(plugin, ".claude-plugin", "plugin.json")])
      expect(claudePlugin(box, "validate", path)).toMatch(/Validation passed\s*$/);
  });

  test("installed from its marketplace, it resumes after a compaction and serves its commands", async () => {
    using box = sandbox();
    claudePlugin(box, "marketplace", "add", plugin);
    claudePlugin(box, "install", "tidemark@tidemark");
    expect(box.cli(["doctor"]).stdout).toContain("Wired through the plugin.");
    box.cli(["memory", "import", "--pending", box.write("rules.md", "- Keep prices in cents.\n")]);
    const commands = ["status", "checkpoint", "review"].map((name) => ({ prompt: `/tidemark:${name}` }));
    const run = await play(box, [WORK, { compact: true }, { prompt: "go on" }, ...commands]);
    const textOf = (turn) => run.requests.find((request) => request.turn === turn).text;
    expectEverythingOnce(run, "mcp__plugin_tidemark_tidemark__");
    expect(textOf(2)).toMatch(RESUMED);
    expect(textOf(3)).toMatch(/Compactions +1/);
    expect(textOf(4)).toContain("Saved checkpoint cx-002");
    expect(textOf(5)).toContain("Keep prices in cents.");
    expect(textOf(5)).toMatch(/"\/[^"]+\/bin\/tidemark" memory review/);
    expect(run.approvals).toEqual([]);

    expect(box.run([join(plugin, "bin", "tidemark"), "install-hooks", "--cli", "claude-code"]).status).toBe(0);
    expectEverythingOnce(await play(box, [WORK]), "mcp__tidemark__");
    expect(box.log()).toBe("");
  });

  test("reached through a link, it yields to a project's settings until their binaries are gone", async () => {
    using box = sandbox();
    const pluginDir = join(box.dir, "link");
    symlinkSync(plugin, pluginDir);
    expect(box.cli(["install-hooks", "--cli", "claude-code", "--scope", "project"]).status).toBe(0);
    expectEverythingOnce(await play(box, [WORK], { pluginDir }), "mcp__tidemark__");
    rmSync(box.state, { recursive: true });
    expectEverythingOnce(await play(box, [WORK], { pluginDir }), "mcp__plugin_tidemark_tidemark__");
  });
});
