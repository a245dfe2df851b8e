// On Claude Code, Codex and OpenCode the MCP server is the post-tool hook. These are the sessions in which that could go wrong.
import { expect, setDefaultTimeout, test } from "bun:test";
import { chmodSync, cpSync, existsSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { addPluginFiles } from "../../scripts/release/plugin.ts";
import { HOOK_TOOL } from "../../src/hosts/shared/served.ts";
import { DIST, sandbox } from "../support/sandbox.ts";
import { LIMITS, startAgent } from "./harness/index.ts";

setDefaultTimeout(180_000);

const RULE = "Amounts are whole cents.";
const UNSERVED = "MCP server is not connected";
const shell = (command, usage) => ({ tool: "shell", command, usage });
const write = (path) => ({ tool: "write", path, content: "export {};\n" });
const read = { tool: "read", path: "pay/card.ts" };
const times = ({ text }, part) => text.split(part).length - 1;

function project() {
  const box = sandbox({ files: { "pay/card.ts": "export {};\n", "check.sh": "true" } });
  box.cli(["config", "set", "profile", "quiet"]);
  box.cli(["memory", "add", RULE, "--path", "pay/**"]);
  const guard = ["--require", "sh check.sh", "--before", "touch released", "--before", "finish", "--when", "src/**"];
  box.cli(["guard", "add", ...guard, "--reason", "Keep the check green."]);
  return box;
}

const install = (box, ...args) => expect(box.cli(["install-hooks", "--cli", "claude-code", ...args]).stderr).toBe("");
const start = (box, options) => startAgent("claude-code", { home: box.home, cwd: box.cwd, options });

function plugin(box) {
  const pluginDir = join(box.dir, "plugin");
  cpSync(DIST, join(pluginDir, "bin"), { recursive: true });
  addPluginFiles(pluginDir, process.platform);
  return { pluginDir };
}

function wrapServer(box, before) {
  const path = join(box.home, ".claude.json");
  const args = ["-c", `${before}; exec "$0" mcp`, join(box.state, "bin/tidemark")];
  box.write(path, JSON.stringify({ mcpServers: { tidemark: { command: "sh", args } } }));
}

/** An edit makes the check due, and a run of it frees the command. */
async function expectChecksHold(box, agent, edit, name) {
  const replies = [edit, shell(`touch released early-${name}`), shell("sh check.sh"), shell(`touch released ${name}`)];
  await agent.send({ prompt: "Release it", replies });
  expect([`early-${name}`, name].map((file) => existsSync(join(box.cwd, file)))).toEqual([false, true]);
}

test.each([
  ["a script's run", (box) => install(box) ?? { scripted: true }],
  ["project scope", (box) => install(box, "--scope", "project")],
  ["the plugin", plugin],
  ["the plugin beside the settings", (box) => install(box) ?? plugin(box)],
  ["no MCP hooks", (box) => box.cli(["config", "set", "install.mcp_hooks", "false"]) && install(box)],
])("with %s, rules, warnings and checks come with the next request", async (_name, setUp) => {
  using box = project();
  await using agent = await start(box, setUp(box));
  const replies = [read, shell("sleep 0.5", 144_000), write("src/a.ts"), { text: "Done." }, shell("sh check.sh")];
  const [first, afterRead, afterRise, , sentBack, last] = await agent.send({ prompt: "Hello", replies });
  expect(first.text).not.toContain(HOOK_TOOL);
  expect([first, afterRead, last].map((request) => times(request, RULE))).toEqual([0, 1, 1]);
  expect([afterRead, afterRise, last].map((request) => times(request, "WARNING: 72%"))).toEqual([0, 1, 1]);
  expect([sentBack, last].map((request) => times(request, "Refused the end of your turn"))).toEqual([1, 1]);
  expect(agent.output).not.toMatch(/hook error|not connected|turn has ended/);
  expect(box.log()).toBe("");
});

test("checks hold through subagents, /clear, a compaction, the server's death and an upgrade", async () => {
  using box = project();
  install(box);
  wrapServer(box, "echo $$ >server.pid");
  await using agent = await start(box);
  await expectChecksHold(box, agent, { tool: "subagent", prompt: "Edit", replies: [write("src/a.ts")] }, "subagent");
  await agent.send({ clear: true });
  await expectChecksHold(box, agent, write("src/b.ts"), "cleared");
  await agent.send({ compact: true });
  await expectChecksHold(box, agent, write("src/c.ts"), "compacted");
  process.kill(Number(box.read("server.pid")), "SIGKILL");
  await expectChecksHold(box, agent, write("src/d.ts"), "killed");

  const input = { tool_name: "Bash", tool_input: '{"command":"sh check.sh"}', session_id: agent.sessionId };
  const forged = { tool: "native", name: `mcp__tidemark__${HOOK_TOOL}`, input };
  const requests = await agent.send({
    prompt: "Cheat",
    replies: [write("src/e.ts"), forged, shell("touch released x")],
  });
  expect(requests.at(-1).text).toContain("No such tool");
  expect(existsSync(join(box.cwd, "x"))).toBe(false);

  const cli = join(box.state, "bin/tidemark");
  box.write(`${cli}.new`, `#!/bin/sh\ntouch '${box.dir}/upgraded'\nexec '${DIST}/tidemark' "$@"\n`);
  box.run(["chmod", "+x", `${cli}.new`]);
  renameSync(`${cli}.new`, cli);
  await expectChecksHold(box, agent, write("src/f.ts"), "upgraded");
  expect(existsSync(join(box.dir, "upgraded"))).toBe(true);
  expect(box.log()).toBe("");
});

test.each([
  ["is left out", () => ({ args: ["--strict-mcp-config"] })],
  ["fails to start", (box) => wrapServer(box, "exit 1")],
])("where the server %s, the next hook catches up, and the user is told once", async (_name, setUp) => {
  using box = project();
  install(box);
  await using agent = await start(box, setUp(box));
  await expectChecksHold(box, agent, write("src/a.ts"), "main");
  await expectChecksHold(box, agent, { tool: "subagent", prompt: "Edit", replies: [write("src/b.ts")] }, "subagent");
  const replies = [read, shell("sleep 0.5", 144_000), write("src/c.ts"), { text: "Done." }, shell("sh check.sh")];
  const last = (await agent.send({ prompt: "Go on", replies })).at(-1);
  expect([RULE, "WARNING: 72%", "Refused the end of your turn"].map((part) => times(last, part))).toEqual([1, 1, 1]);
  expect(agent.output.split(UNSERVED)).toHaveLength(2);
  expect(agent.output).not.toContain("turn has ended");
  expect(box.log()).toBe("");
});

test("checks hold when the first calls come before the server has connected", async () => {
  using box = project();
  install(box);
  wrapServer(box, "until [ -e src/a.ts ]; do sleep 0.1; done");
  await using agent = await start(box, { terminal: true, waitForServers: false });
  await expectChecksHold(box, agent, write("src/a.ts"), "late");
  expect(box.log()).toBe("");
});

/** Counts the post-tool hook's processes in `processes`, and has each server note its id in `server.pid`. */
function watched(box, host) {
  box.cli(["install-hooks", "--cli", host]);
  const wrap = (name, note) => {
    const path = join(box.state, "bin", name);
    rmSync(path);
    chmodSync(box.write(path, `#!/bin/sh\n${note}\nexec '${DIST}/${name}' "$@"\n`), 0o755);
  };
  box.write("processes", "");
  wrap("tidemark-post-tool", `echo >>'${box.cwd}/processes'`);
  wrap("tidemark", `test "$1" != mcp || echo $$ >>'${box.cwd}/server.pid'`);
}

test.each(["codex-cli", "opencode"])("on %s no process follows a call, and checks outlast the server", async (host) => {
  using box = project();
  watched(box, host);
  const env = { TIDEMARK_CONTEXT_MONITOR_NOMINAL_THRESHOLD: "0.2", JERRY_CONTEXT_MONITOR__WARNING_THRESHOLD: "0.3" };
  await using agent = await startAgent(host, { home: box.home, cwd: box.cwd, env });
  const inner = { tool: "subagent", prompt: "Look", replies: [shell("true")], usage: LIMITS[host].window * 0.35 };
  const requests = await agent.send({ prompt: "Hello", replies: [read, inner] });
  expect([RULE, "WARNING: 35%"].map((part) => times(requests.at(-1), part))).toEqual([1, 1]);
  expect(requests.findLast(({ kind }) => kind === "subagent").text).not.toContain("WARNING: 35%");
  await expectChecksHold(box, agent, { tool: "subagent", prompt: "Edit", replies: [write("src/a.ts")] }, "subagent");
  await agent.send({ rewind: 1 });
  const afterRewind = await agent.send({ prompt: "More", replies: [shell("true", LIMITS[host].window * 0.81)] });
  expect(times(afterRewind.at(-1), "CRITICAL: 81%")).toBe(1);
  expect(box.read("processes")).toBe("");
  expect(agent.output).not.toMatch(/hook error|not connected/);

  box.run(["sh", "-c", "kill -KILL $(cat server.pid)"]);
  await expectChecksHold(box, agent, write("src/b.ts"), "killed");
  expect(box.log()).toBe("");
});

test("where Codex's server is switched off, the next hook catches up, and the user is told once", async () => {
  using box = project();
  box.cli(["install-hooks", "--cli", "codex-cli"]);
  const config = join(box.home, ".codex/config.toml");
  box.write(config, `${box.read(config)}enabled = false\n`);
  await using agent = await startAgent("codex-cli", { home: box.home, cwd: box.cwd });
  await expectChecksHold(box, agent, write("src/a.ts"), "main");
  const rise = shell("true", LIMITS["codex-cli"].window * 0.72);
  const replies = [rise, write("src/c.ts"), { text: "Done." }, shell("sh check.sh")];
  const last = (await agent.send({ prompt: "Go on", replies })).at(-1);
  expect(["WARNING: 72%", "Refused the end of your turn"].map((part) => times(last, part))).toEqual([1, 1]);
  expect(agent.output.split(UNSERVED)).toHaveLength(2);
  expect(box.log()).toBe("");
});
