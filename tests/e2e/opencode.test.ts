import { expect, test } from "bun:test";
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { block, sandbox } from "../support/sandbox.ts";
import { runAgent, startAgent } from "./harness/index.ts";

const TIMEOUT = 120_000;
const count = (text, piece) => text.split(piece).length - 1;
function install(box, ...args) {
  box.cli(["config", "set", "profile", "full"]);
  expect(box.cli(["install-hooks", "--cli", "opencode", ...args]).stderr).toBe("");
}

/** The conversation without the cache marks, which move with every request. */
const conversation = ({ body }) =>
  JSON.parse(JSON.stringify(body.messages, (key, value) => (key === "cache_control" ? undefined : value)));

test(
  "installed at both scopes and offline, it starts at once, says each thing once and keeps the cached prefix",
  async () => {
    using box = sandbox({ files: { "package.json": "{}" } });
    install(box);
    install(box, "--scope", "project");
    // The host's retries alone would take 70 s.
    await using session = await startAgent("opencode", {
      home: box.home,
      cwd: box.cwd,
      options: { npmOffline: false, timeoutMs: 45_000 },
    });
    await session.send({
      prompt: "Fix the login bug",
      replies: [
        { tool: "shell", command: "echo broken; exit 1", usage: 145_000 },
        { tool: "read", path: "missing.txt", usage: 161_000 },
        { tool: "shell", command: "true" },
      ],
    });
    await session.send({ prompt: "go on" });
    await session.waitForOutput("context is CRITICAL; checkpoint cx-001 saved");
    await session.close();

    const { requests } = session;
    const last = requests.at(-1).text;
    expect(count(last, "</quality-framework>")).toBe(1);
    expect(count(last, "</quality-reinforcement>")).toBe(2);
    expect(requests[1].text).toContain("WARNING: 73% full");
    // The host runs no hook after a tool that fails.
    expect(requests[2].text).toContain("CRITICAL: 81% full");
    for (const [index, request] of requests.slice(1).entries()) {
      const before = conversation(requests[index]);
      expect(conversation(request).slice(0, before.length)).toEqual(before);
      expect(request.body.system).toEqual(requests[0].body.system);
    }
    expect(box.cli(["status", "--json"]).json).toMatchObject({
      tokens: 161_000,
      window: 200_000,
      compacts_at: 168_000,
      window_source: "host",
    });
    expect(box.cli(["snapshot", "--json"]).json).toMatchObject({ prompts: ["Fix the login bug", "go on"] });
    expect(box.git("status", "--porcelain")).toBe("");
    expect(box.log()).toBe("");
  },
  TIMEOUT,
);

test(
  "a manual compaction resumes through the summary, and a continued session is not briefed as a new one",
  async () => {
    using box = sandbox();
    install(box);
    // GPT models get a patch tool in place of write and edit.
    const patchText = "*** Begin Patch\n*** Add File: login.ts\n+export {};\n*** End Patch";
    const patch = { tool: "native", name: "apply_patch", input: { patchText }, usage: 150_000 };
    const first = await runAgent("opencode", {
      options: { model: "gpt-5" },
      home: box.home,
      cwd: box.cwd,
      turns: [
        { prompt: "Fix the login bug", replies: [patch] },
        { compact: true },
        { prompt: "go on", replies: [{ text: "Fixed.", usage: 120_000 }] },
      ],
    });
    expect(first.requests.find(({ kind }) => kind === "compact").text).toContain("Keep in the summary");
    const after = first.requests.at(-1).text;
    expect(block(after, "resumption-context")).toContain("login.ts");
    expect(after.slice(after.lastIndexOf("<context-monitor>"))).toContain("Fill unknown");
    expect(box.cli(["checkpoint", "show", "--json"]).json.trigger).toBe("manual");

    const options = { resume: first.sessionId };
    const { requests } = await runAgent("opencode", {
      home: box.home,
      cwd: box.cwd,
      options,
      turns: [{ prompt: "and now the docs" }],
    });
    const { text } = requests[0];
    expect(text.slice(text.lastIndexOf("<context-monitor>"))).toContain("LOW: 60% full");
    expect(text).not.toContain("</last-session>");
    expect(count(text, "</resumption-context>")).toBe(1);
    expect(count(text, "</quality-framework>")).toBe(count(after, "</quality-framework>"));
    expect(box.cli(["status", "--json"]).json.compactions).toBe(1);
    expect(box.log()).toBe("");
  },
  TIMEOUT,
);

test(
  "with the binaries deleted, the agent works as if tidemark had never been there",
  async () => {
    using box = sandbox();
    install(box);
    rmSync(box.state, { recursive: true });
    const turns = [
      { prompt: "Write it", replies: [{ tool: "write", path: "a.txt", content: "a" }] },
      { compact: true },
    ];
    const run = await runAgent("opencode", { home: box.home, cwd: box.cwd, turns });
    expect(existsSync(join(box.cwd, "a.txt"))).toBe(true);
    expect(run.output).toBe("Done.");
  },
  TIMEOUT,
);
