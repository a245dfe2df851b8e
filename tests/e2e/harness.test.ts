// The harness against the real agents, with plain shell hooks in place of tidemark.
import { describe, expect, setDefaultTimeout, test } from "bun:test";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { HOSTS, LIMITS, runAgent, SUMMARY, startAgent } from "./harness/index.ts";

setDefaultTimeout(300_000);

const ECHO = { command: process.execPath, args: [join(import.meta.dir, "harness", "echo-server.ts")] };
const START_OUTPUT = JSON.stringify({
  systemMessage: "for the user",
  hookSpecificOutput: { hookEventName: "SessionStart", additionalContext: "for the model" },
});
const hook = (command) => [{ hooks: [{ type: "command", command }] }];
const hooks = { SessionStart: hook('sleep 1; cat "$HOME/start.json"'), SessionEnd: hook('touch "$HOME/ended"') };

const HOME_FILES = {
  "claude-code": { ".claude/settings.json": { hooks }, ".claude.json": { mcpServers: { echo: ECHO } } },
  "codex-cli": {
    ".codex/hooks.json": { hooks },
    ".codex/config.toml": `# mine\n[mcp_servers.echo]\ncommand = "${ECHO.command}"\nargs = ${JSON.stringify(ECHO.args)}\n`,
  },
  "gemini-cli": { ".gemini/settings.json": `// mine\n${JSON.stringify({ hooks, mcpServers: { echo: ECHO } })}` },
  opencode: {
    ".config/opencode/opencode.jsonc": `// mine\n${JSON.stringify({ mcp: { echo: { type: "local", command: [ECHO.command, ...ECHO.args] } } })}`,
    ".config/opencode/plugins/probe.js": `import { writeFileSync } from "node:fs";
      export const Probe = async ({ client }) => ({
        "chat.message": () => client.tui.showToast({ body: { message: "for the user", variant: "info" } }),
        "experimental.chat.system.transform": async (_, output) => output.system.push("for the model"),
        dispose: async () => writeFileSync(process.env.HOME + "/ended", ""),
      });`,
  },
};

function sandbox(host, moreFiles = {}) {
  const root = mkdtempSync(join(tmpdir(), "harness-"));
  const [home, cwd] = [join(root, "home"), join(root, "repo")];
  const files = { "start.json": START_OUTPUT, ...HOME_FILES[host], ...moreFiles };
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(home, name)), { recursive: true });
    writeFileSync(join(home, name), typeof content === "string" ? content : JSON.stringify(content));
  }
  mkdirSync(cwd);
  writeFileSync(join(cwd, "notes.txt"), "words on disk");
  return {
    home,
    cwd,
    hasEnded: () => existsSync(join(home, "ended")),
    lostComments: () =>
      Object.keys(files).filter(
        (name) => /^\S+ mine/.test(files[name]) && !readFileSync(join(home, name), "utf8").includes(" mine\n"),
      ),
    [Symbol.dispose]: () => rmSync(root, { recursive: true, force: true }),
  };
}

const kinds = (requests) => [...new Set(requests.map(({ kind }) => kind))];
const lastText = (requests) => requests.at(-1).text;
const shout = { tool: "mcp", server: "echo", name: "shout", input: { words: "from the server" } };

function isRunning(pid) {
  const { stdout } = Bun.spawnSync(["ps", "-o", "stat=", "-p", pid]);
  return /^\s*[^Z\s]/.test(stdout.toString());
}

const DRIVERS = [
  // These are slow to start, and the other files cover their drivers.
  ...HOSTS.filter((host) => host !== "copilot-cli" && host !== "qwen-code").map((host) => [host, host, {}]),
  ["claude-code in a terminal", "claude-code", { terminal: true }],
];

describe.each(DRIVERS)("%s", (_name, host, options) => {
  test("plays every kind of reply, compacts, survives API errors and leaves cleanly", async () => {
    using box = sandbox(host);
    await using session = await startAgent(host, { ...box, env: { GIVEN: "handed over" }, options });

    const tools = await session.send({
      prompt: "Use every tool",
      replies: [
        { tool: "write", path: "made.txt", content: "one\ntwo\n" },
        { tool: "read", path: "notes.txt" },
        { tool: "shell", command: "printenv GIVEN" },
        { tool: "todo", items: [{ text: "tidy up", status: "in_progress" }] },
        shout,
        { text: "All used." },
      ],
    });
    expect(tools.map(({ turn, kind }) => [turn, kind])).toEqual(Array(6).fill([0, "main"]));
    expect(tools[0].text).toContain("for the model");
    expect(readFileSync(join(box.cwd, "made.txt"), "utf8")).toBe("one\ntwo\n");
    for (const result of ["words on disk", "handed over", "FROM THE SERVER"]) expect(lastText(tools)).toContain(result);
    expect(lastText(tools)).toMatch(
      /Updated task #1|Successfully updated the todo|"status": "in_progress"|update_plan.*\nScript completed/,
    );
    await session.waitForOutput("All used.");
    expect(session.output).toContain("for the user");
    expect(session.output).not.toContain("for the model");

    const replies = [{ tool: "shell", command: "echo $((6 * 7))nd" }, { text: "The subagent's finding" }];
    const delegated = await session.send({
      prompt: "Delegate\nthis",
      replies: [{ tool: "subagent", prompt: "Look", replies }],
    });
    expect(lastText(delegated.filter(({ kind }) => kind === "subagent"))).toContain("42nd");
    expect(delegated.at(-1)).toMatchObject({ kind: "main", text: expect.stringContaining("The subagent's finding") });

    const { compactsAt } = LIMITS[host];
    const fill = (usage) => ({ prompt: "Fill up", replies: [{ tool: "shell", command: "true", usage }] });
    expect(kinds(await session.send(fill(compactsAt - 1000)))).toEqual(["main"]);
    const overflow = await session.send(fill(compactsAt));
    expect(kinds(overflow)).toEqual(["main", "compact"]);
    expect(lastText(overflow)).toContain(SUMMARY);

    for (const error of ["rate-limit", "bad-request"]) await session.send({ prompt: "Fail", replies: [{ error }] });
    expect(session.output).toMatch(/rate-limit error|usage limit/i);
    await session.send({ prompt: "Go on" });
    expect(kinds(await session.send({ compact: true }))).toEqual(["compact"]);

    expect(box.hasEnded()).toBe(false);
    await session.close();
    expect(box.hasEnded()).toBe(true);
    expect(box.lostComments()).toEqual([]);
    if (host !== "opencode") expect(readFileSync(session.transcriptPath, "utf8")).toContain(session.sessionId);
  });

  test("is killed in mid-turn with all that it started, and resumes", async () => {
    using box = sandbox(host);
    const stray = { tool: "shell", command: "set -m; nohup sleep 600 >/dev/null 2>&1 & echo $! >stray.pid" };
    await using killed = await startAgent(host, { ...box, options });
    await killed.send({ prompt: "Remember the walrus" });
    await killed.send({ prompt: "Work", replies: [stray, { hang: true }] });
    if (killed.transcriptPath)
      await killed.waitFor("the transcript", () => readFileSync(killed.transcriptPath, "utf8").includes("walrus"));
    await killed.kill();
    expect(box.hasEnded()).toBe(false);
    expect(isRunning(readFileSync(join(box.cwd, "stray.pid"), "utf8").trim())).toBe(false);

    const resumed = await runAgent(host, {
      ...box,
      turns: [{ prompt: "Go on" }],
      options: { ...options, resume: killed.sessionId },
    });
    expect(resumed.sessionId).toBe(killed.sessionId);
    expect(lastText(resumed.requests)).toContain("Remember the walrus");
  });
});

describe.each([false, true])("claude-code, terminal: %p", (terminal) => {
  test("forks and clears", async () => {
    using box = sandbox("claude-code");
    await using first = await startAgent("claude-code", { ...box, options: { terminal } });
    await first.send({ prompt: "Remember the walrus" });
    await first.close();

    await using fork = await startAgent("claude-code", {
      ...box,
      options: { terminal, resume: first.sessionId, fork: true },
    });
    expect(lastText(await fork.send({ prompt: "Go on" }))).toContain("walrus");
    const forkId = fork.sessionId;
    await fork.send({ clear: true });
    expect(lastText(await fork.send({ prompt: "Start again" }))).not.toContain("walrus");
    expect(new Set([first.sessionId, forkId, fork.sessionId]).size).toBe(3);
  });

  test.each([true, false])("loads a plugin and a model, with allowMcp: %p", async (allowMcp) => {
    using box = sandbox("claude-code", {
      ".claude.json": {},
      "plugin/.claude-plugin/plugin.json": { name: "probe", version: "1.0.0" },
      "plugin/.mcp.json": { mcpServers: { echo: ECHO } },
    });
    const options = { terminal, allowMcp, pluginDir: join(box.home, "plugin"), model: "claude-opus-4-6" };
    const run = await runAgent("claude-code", { ...box, options, turns: [{ prompt: "Call it", replies: [shout] }] });
    expect(run.requests[0].body.model).toBe("claude-opus-4-6");
    expect(run.approvals).toEqual([expect.stringMatching(/shout/i)]);
    expect(lastText(run.requests).includes("FROM THE SERVER")).toBe(allowMcp);
  });
});

test("Claude Code's terminal shows the status line", async () => {
  const statusLine = { type: "command", command: "grep -o '\"total_input_tokens\":[0-9]*'" };
  using box = sandbox("claude-code", { ".claude/settings.json": { statusLine } });
  await using session = await startAgent("claude-code", { ...box, options: { terminal: true } });
  await session.send({ prompt: "Hello", replies: [{ text: "Hello.", usage: 50_010 }] });
  await session.waitForOutput('"total_input_tokens":50000');
});

test("Gemini CLI's question on behalf of a hook is answered, and a blocked prompt ends its turn", async () => {
  const BeforeTool = hook(`echo '{"decision":"ask","systemMessage":"Really?"}'`);
  const BeforeAgent = hook(`if grep -q forbidden; then echo '{"decision":"deny","reason":"No."}'; fi`);
  using box = sandbox("gemini-cli", { ".gemini/settings.json": { hooks: { BeforeTool, BeforeAgent } } });
  const settings = () => readFileSync(join(box.home, ".gemini", "settings.json"), "utf8");
  const before = settings();
  const turns = [{ prompt: "forbidden" }, { prompt: "Go", replies: [{ tool: "shell", command: "touch ran" }] }];
  const run = await runAgent("gemini-cli", { ...box, turns });
  expect(run.requests.map(({ turn }) => turn)).toEqual([1, 1]);
  expect(run.approvals).toEqual([expect.stringContaining("touch ran")]);
  expect(existsSync(join(box.cwd, "ran"))).toBe(true);
  expect(settings()).toBe(before);
});

test("an agent dies with the test process", async () => {
  using box = sandbox("opencode");
  const replies = [{ tool: "shell", command: "echo $PPID >host.pid" }];
  const script = `
    const { startAgent } = await import(${JSON.stringify(join(import.meta.dir, "harness", "index.ts"))});
    const session = await startAgent("opencode", ${JSON.stringify(box)});
    await session.send(${JSON.stringify({ prompt: "Go", replies })});
    process.kill(process.pid, "SIGKILL");`;
  await Bun.spawn([process.execPath, "-e", script], { stderr: "inherit" }).exited;
  const pid = readFileSync(join(box.cwd, "host.pid"), "utf8").trim();
  const deadline = Date.now() + 60_000;
  while (isRunning(pid) && Date.now() < deadline) await Bun.sleep(50);
  expect(isRunning(pid)).toBe(false);
});

test.each(HOSTS)("a failure of %s says what it printed", async (host) => {
  using box = sandbox(host);
  const start = startAgent(host, { ...box, options: { args: ["--no-such-flag"] } });
  await expect(start).rejects.toThrow(
    /at start-up: exited with \d+.*The host printed:.*(such-flag|--hostname|--safe-mode)/s,
  );
});
