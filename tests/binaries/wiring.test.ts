// Which calls the tool hooks are wired for, and the MCP server as the post-tool hook.
import { expect, test } from "bun:test";
import { chmodSync, existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { servedInput } from "../../src/hosts/claude-code/served.ts";
import { INSTALLERS, installerFor } from "../../src/hosts/installers.ts";
import { servedAnswer, servedRequest } from "../../src/hosts/shared/served.ts";
import { DIST, ROOT, sandbox } from "../support/sandbox.ts";

const CLAUDE = ["install-hooks", "--cli", "claude-code"];
const hooksOf = (box) => JSON.parse(box.read(join(box.home, ".claude/settings.json"))).hooks;
const released = (box, file) =>
  readFileSync(join(ROOT, "tests/fixtures/0.1.0/home", file), "utf8").replace(/\/[^"' ]*\/\.tidemark/g, box.state);
const OWN_TOOLS = ["mcp__tidemark__", "mcp__plugin_tidemark_tidemark__", "mcp_tidemark_", "tidemark_", "tidemark-"];

test.each(INSTALLERS.map((installer) => [installer.host.name, installer]))(
  "%s waits for the pre-tool hook before each tool that runs, writes or is ours",
  async (host, installer) => {
    using box = sandbox();
    box.cli(["install-hooks", "--cli", host]);
    const wired = installer.wired({ scope: "user", root: box.cwd, env: box.env });
    const matcher = new RegExp(wired.find(({ hook }) => hook === "pre-tool").matcher ?? "");
    const source = join(ROOT, "src/hosts", host, "tools.ts");
    const { toolCall } = await import(source);
    const quoted = [...readFileSync(source, "utf8").matchAll(/"([\w.]+)"/g)].map(([, name]) => name);
    const names = [...quoted, ...OWN_TOOLS.map((prefix) => `${prefix}memory_learn`)];
    const guarded = names.filter((name) => ["shell", "write", "own"].includes(toolCall(name, {}).kind));
    expect(guarded.length).toBeGreaterThan(2);
    expect(guarded.filter((name) => !matcher.test(name))).toEqual([]);
  },
);

test("an upgrade rewires the settings of 0.1.0 in place, the switch undoes it, and uninstall leaves nothing", () => {
  using box = sandbox();
  box.write(join(box.home, ".claude/settings.json"), released(box, ".claude/settings.json"));
  expect(box.cli(CLAUDE).stdout).toContain("Restart open sessions");
  expect(hooksOf(box).PreToolUse).toMatchObject([{ matcher: expect.stringContaining("Bash") }]);
  expect(hooksOf(box).PostToolUse).toMatchObject([{ hooks: [{ type: "mcp_tool", server: "tidemark" }] }]);
  box.cli(["config", "set", "install.mcp_hooks", "false"]);
  box.cli(CLAUDE);
  expect(hooksOf(box).PostToolUse).toEqual(hooksOf(box).PostToolUseFailure);
  box.cli(["config", "set", "install.mcp_hooks", "true"]);
  box.cli(CLAUDE);
  box.cli(["uninstall-hooks"]);
  expect(box.run(["grep", "-rs", "--include=*.json", "tidemark", join(box.home, ".claude")]).stdout).toBe("");
});

test("an upgrade says once that Codex must trust the pre-tool hook again", () => {
  using box = sandbox();
  box.write(join(box.home, ".codex/hooks.json"), released(box, ".codex/hooks.json"));
  const install = () => box.cli(["install-hooks", "--cli", "codex-cli"]).stdout;
  expect(install()).toMatch(/Guards are off in Codex until you have trusted it again.*post-tool hook has changed/);
  expect(install()).not.toContain("again");
  box.cli(["config", "set", "install.mcp_hooks", "false"]);
  expect(install()).toContain("post-tool hook has changed");
  expect(box.read(join(box.home, ".codex/hooks.json"))).not.toContain("mcp_tool");
});

test.each([
  ["not registered", () => ""],
  ["switched off", (config) => `${config}enabled = false\n`],
])("doctor says when Codex's server is %s", (fault, change) => {
  using box = sandbox();
  box.cli(["install-hooks", "--cli", "codex-cli"]);
  expect(box.cli(["doctor"]).stdout).not.toContain("answers the post-tool hook");
  const path = join(box.home, ".codex/config.toml");
  box.write(path, change(box.read(path)));
  expect(box.cli(["doctor"]).stdout).toContain(`answers the post-tool hook, is ${fault}`);
});

test("on Qwen Code the shell drops the prompt event of a tool's results, and hands on any other as it is", () => {
  using box = sandbox();
  box.cli(["install-hooks", "--cli", "qwen-code"]);
  const wired = installerFor("qwen-code").wired({ scope: "user", root: box.cwd, env: box.env });
  const { argv, program } = wired.find(({ hook }) => hook === "prompt");
  rmSync(program);
  chmodSync(box.write(program, "#!/bin/sh\ncat >received\n"), 0o755);
  for (const cwd of [box.cwd, "/deep".repeat(800)]) box.run(argv, { input: JSON.stringify({ cwd, prompt: "" }) });
  expect(existsSync(join(box.cwd, "received"))).toBe(false);
  // The shell reads a long one in two parts, which may meet among spaces or inside a character.
  const long = [" ", "語", "a語", "😀\n"].map((part) => part.repeat(40_000));
  for (const prompt of [" $(touch made) `x` * \\ \n\t é 語 ", ',"prompt":""}', ...long]) {
    for (const LC_ALL of ["C", "C.UTF-8"]) {
      const input = JSON.stringify({ cwd: box.cwd, prompt });
      box.run(argv, { input, env: { LC_ALL } });
      expect(box.read("received")).toBe(`${input}\n`);
    }
  }
});

test("somebody else's handler in our group gets no matcher", () => {
  using box = sandbox();
  const hooks = [`${box.state}/bin/tidemark-pre-tool`, "audit"].map((command) => ({ type: "command", command }));
  box.write(join(box.home, ".claude/settings.json"), JSON.stringify({ hooks: { PreToolUse: [{ hooks }] } }));
  box.cli(CLAUDE);
  expect(hooksOf(box).PreToolUse.map(Object.keys)).toEqual([["hooks"]]);
});

test.each([
  ["not registered", () => ({})],
  ["switched off here", (state, box) => ({ ...state, projects: { [box.cwd]: { disabledMcpServers: ["tidemark"] } } })],
])("doctor says when the server is %s", (fault, change) => {
  using box = sandbox();
  box.cli(CLAUDE);
  expect(box.cli(["doctor"]).stdout).not.toContain("answers the post-tool hook");
  const path = join(box.home, ".claude.json");
  box.write(path, JSON.stringify(change(JSON.parse(box.read(path)), box)));
  expect(box.cli(["doctor"]).stdout).toContain(`answers the post-tool hook, is ${fault}`);
});

test("the server sees a change of rules or config at once, and answers nonsense with silence", async () => {
  using box = sandbox();
  const server = Bun.spawn([join(DIST, "tidemark"), "mcp"], { cwd: box.cwd, env: box.env, stdin: "pipe" });
  const reader = server.stdout.getReader();
  async function ask(session_id, more) {
    const call = { tool_name: "Read", tool_input: { file_path: "pay/card.ts" } };
    server.stdin.write(servedRequest(servedInput({ session_id, cwd: box.cwd, ...call, ...more })));
    await server.stdin.flush();
    return servedAnswer(Buffer.from((await reader.read()).value).toString());
  }
  try {
    expect(await ask("a")).toBe("");
    box.cli(["memory", "add", "Amounts are whole cents.", "--path", "pay/**"]);
    expect(await ask("a", { hook_event_name: "Stop" })).toBe("");
    expect(box.log()).toContain("not an event that this hook serves");
    expect(await ask("a")).toContain("whole cents");
    expect(await ask("a")).toBe("");
    box.cli(["config", "set", "rules.enabled", "false"]);
    expect(await ask("b")).toBe("");
  } finally {
    server.stdin.end();
  }
  expect(await server.exited).toBe(0);
});
