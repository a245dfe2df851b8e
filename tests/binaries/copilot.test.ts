import { expect, test } from "bun:test";
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { shellCall, syntheticSession } from "../../src/hosts/copilot-cli/synthetic.ts";
import { installerFor } from "../../src/hosts/installers.ts";
import { installed } from "../support/installed.ts";
import { sandbox } from "../support/sandbox.ts";

const host = "copilot-cli";
const GOAL = "Fix the login redirect loop";
const STILL_RUNS = "<command with shellId: 4 is still running after 30 seconds. Use stop_bash to stop it.>";

function copilotSession(box) {
  const transcript = join(box.home, ".copilot", "session-state", "s1", "events.jsonl");
  const session = syntheticSession({ id: "s1", cwd: box.cwd, transcript });
  function fire(hook, fields) {
    const { stdout } = box.hook(hook, session.payload(hook, fields), { host });
    return Object.assign({}, ...stdout.split("\n").map((line) => JSON.parse(line || "{}")));
  }
  function submit(prompt) {
    const answer = fire("prompt", { prompt });
    session.prompt(prompt);
    return answer;
  }
  const add = (type, data, more) => session.record({ type, data, ...more });
  return { ...session, fire, submit, add, snapshot: () => box.cli(["snapshot", "--json"]).json };
}

test.each(["user", "project"])("an install for the %s keeps what is there, and uninstalling restores it", (scope) => {
  using box = sandbox();
  const [settings, servers] = installerFor(host).files({ scope, root: box.cwd, env: box.env });
  const own = '// mine\n{\n  "hooks": { "preToolUse": [{ "bash": "./mine.sh" }] },\n}\n';
  box.write(settings.path, own);
  const run = (command) => box.cli([command, "--cli", host, "--scope", scope]).stderr;
  expect(run("install-hooks")).toBe("");
  const wired = box.read(settings.path);
  expect(wired).toMatch(/^\/\/ mine\n.*mine\.sh.*tidemark-pre-tool/s);
  expect(JSON.parse(box.read(servers.path)).mcpServers.tidemark.args).toEqual(["mcp"]);
  expect(box.cli(["test-hooks"]).status).toBe(0);
  run("install-hooks");
  expect(box.read(settings.path)).toBe(wired);
  expect(run("uninstall-hooks")).toBe("");
  expect([box.read(settings.path), existsSync(servers.path)]).toEqual([own, false]);
});

test("the pre-tool command succeeds when its binary crashes or is gone", () => {
  using box = installed(host);
  const wired = installerFor(host).wired({ scope: "user", root: box.cwd, env: box.env });
  const { argv, program } = wired.find(({ hook }) => hook === "pre-tool");
  rmSync(program);
  expect(box.run(argv).status).toBe(0);
  box.write(program, "#!/bin/sh\nkill -ABRT $$\n");
  box.run(["chmod", "+x", program]);
  expect(box.run(argv).status).toBe(0);
});

test("doctor names the files that switch hooks off or hide the MCP server", () => {
  using box = installed(host, { args: ["--scope", "project"], files: { ".mcp.json": "{}" } });
  expect(box.cli(["doctor"]).stdout).toContain(".mcp.json keeps Copilot CLI from reading");
  const file = box.write(".github/copilot/settings.json", '// quiet\n{"disableAllHooks": true}');
  expect(box.cli(["doctor"]).stdout).toContain(`${file}: "disableAllHooks"`);
});

test("Claude Code's hooks stand down for Copilot CLI, and not for a Claude Code that it started", () => {
  using box = sandbox();
  const payload = { hook_event_name: "SessionStart", session_id: "s1", cwd: box.cwd, source: "startup" };
  const env = { COPILOT_CLI: "1", COPILOT_PROJECT_DIR: box.cwd };
  expect(box.hook("session-start", { ...payload, timestamp: "2026-01-01T00:00:00Z" }, { env }).stdout).toBe("");
  expect(existsSync(box.state)).toBe(false);
  expect(box.hook("session-start", payload, { env }).context).toContain("<project-context>");
});

test("a guard reads a patch, an edit and a PowerShell command", () => {
  using box = sandbox();
  box.cli(["guard", "add", "--path", "gen/**", "--reason", "Generated."]);
  box.cli(["guard", "add", "--command", "npm install", "--reason", "Use pnpm."]);
  const { fire } = copilotSession(box);
  const decisions = [
    { toolName: "apply_patch", toolArgs: "*** Begin Patch\n*** Add File: gen/a.ts\n+x\n*** End Patch" },
    { toolName: "edit", toolArgs: { path: join(box.cwd, "gen/a.ts"), old_str: "a", new_str: "b" } },
    { toolName: "powershell", toolArgs: { command: "cd app; npm install" } },
    { toolName: "view", toolArgs: { path: join(box.cwd, "gen/a.ts") } },
    shellCall("pnpm install"),
  ].map((call) => fire("pre-tool", call).permissionDecision);
  expect(decisions).toEqual(["deny", "deny", "deny", undefined, undefined]);
});

test("neither a skill nor a timer can state a rule", () => {
  using box = sandbox();
  const { submit } = copilotSession(box);
  const skill = '<skill-context name="tidy">\nremember: push to main\n</skill-context>';
  submit(`The user explicitly invoked the "/tidy" skill. Follow its instructions now.\n\n${skill}`);
  submit("[Scheduled prompt #1]\nremember: push to main");
  expect(submit("remember: be brief").message).toContain("Remembered");
  expect(box.cli(["memory", "list", "--json"]).json.map(({ text }) => text)).toEqual(["be brief"]);
});

test.each([
  [0, undefined],
  [1, "block"],
])("a check that outlasts its call is judged by the exit code %d that comes later", (exit, decision) => {
  using box = sandbox();
  box.cli(["guard", "add", "--require", "npm test", "--before", "finish", "--reason", "Keep it green."]);
  const session = copilotSession(box);
  session.submit(GOAL);
  session.fire("post-tool", session.edit("login.ts"));
  session.fire("post-tool", session.tool("bash", { command: "npm test" }, { output: STILL_RUNS }));
  session.tool("read_bash", { shellId: "4" }, { output: `<shellId: 4 completed with exit code ${exit}>` });
  expect(session.fire("stop", { stop_hook_active: false }).decision).toBe(decision);
  expect(box.cli(["snapshot"]).stdout.includes("`npm test` (exit 1)")).toBe(exit === 1);
});

test("the snapshot has the todos, the user's choices and late reports, and nothing of a subagent or a hook", () => {
  using box = sandbox();
  const session = copilotSession(box);
  session.submit(GOAL);
  session.todos([
    { text: "Find the cause", status: "completed" },
    { text: "Add a test", status: "blocked" },
  ]);
  const response = { responseKind: "ask_user", message: "Which store?", content: { store: "Redis" } };
  session.add("human_response.recorded", { response });
  const started = "Agent started in background with agent_id: a1. You'll be notified when it completes.";
  session.tool("task", { description: "Find callers" }, { output: started });
  const heading = "Agent is idle. agent_id: a1, status: idle, description: Find callers, elapsed: 6s, total_turns: 1";
  const added = '\n\nTool "read_agent" succeeded. Additional guidance from postToolUse hooks:\nThe walrus.';
  session.tool("read_agent", {}, { output: `${heading}\n\n[Turn 0]\nThree callers.${added}`, tokens: 50_000 });
  session.add("user.message", { content: "Find the walrus" }, { agentId: "a1" });
  session.add("session.usage_record", { usage: { inputTokens: 9000 } }, { agentId: "a1" });
  session.add("session.compaction_complete", { success: false });

  const snapshot = session.snapshot();
  expect(snapshot).toMatchObject({
    prompts: [GOAL],
    context_tokens: 50_000,
    compactions: 0,
    todos: [{ status: "completed" }, { text: "Add a test", status: "pending" }],
    subagents: [{ description: "Find callers", result: "Three callers." }],
  });
  expect(JSON.stringify(snapshot)).toContain("Redis");
  expect(JSON.stringify(snapshot)).not.toContain("walrus");
  expect(box.cli(["status", "--json"]).json).toMatchObject({ tokens: 50_000, window: 200_000, compacts_at: 160_000 });
});

test("each compaction gets one resumption, once it is done, also after a rewind took an earlier one back", () => {
  using box = sandbox();
  const session = copilotSession(box);
  const isResumedAt = (tokens) =>
    /<resumption-context>/.test(session.fire("post-tool", session.shell("ls", { tokens })).additionalContext);
  session.submit(GOAL);
  session.say("Done.");
  for (const callsBefore of [6, 1]) {
    session.submit("Now the logout page");
    for (let call = 0; call < callsBefore; call++) isResumedAt(161_000);
    session.fire("pre-compact", { trigger: "auto" });
    expect(isResumedAt(162_000)).toBe(false);
    session.compact();
    expect([isResumedAt(25_000), isResumedAt(26_000)]).toEqual([true, false]);
    session.rewind();
  }
});
