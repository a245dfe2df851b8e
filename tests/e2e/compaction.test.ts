import { expect, test } from "bun:test";
import { sandbox } from "../support/sandbox.ts";
import { runAgent, startAgent } from "./harness/index.ts";

const TIMEOUT = 240_000;
const count = (text, part) => text.split(part).length - 1;
const lastBlock = (text, tag) => text.slice(text.lastIndexOf(`<${tag}>`), text.lastIndexOf(`</${tag}>`));

function installed(...flags) {
  const box = sandbox({ files: { "check.sh": "echo 'FAIL login: expected 302, got 200'; exit 1\n" } });
  expect(box.cli(["install-hooks", "--cli", "claude-code", ...flags]).status).toBe(0);
  box.cli(["config", "set", "profile", "full"]);
  return box;
}

test(
  "a real Claude Code session rises through every tier and survives a manual and a mid-turn compaction",
  async () => {
    using box = installed();
    // The transcript may lag one reply behind the hook, so each fill is held for two calls.
    const at = (usage) => [1, 2].map(() => ({ tool: "shell", command: "sleep 0.3", usage }));
    const run = await runAgent("claude-code", {
      home: box.home,
      cwd: box.cwd,
      turns: [
        {
          prompt: "Fix the login redirect loop. Never touch the migrations folder.",
          replies: [
            { tool: "todo", items: [{ text: "Add a regression test", status: "in_progress" }] },
            { tool: "write", path: "src/login.ts", content: "export {};\n" },
            { tool: "shell", command: "sh check.sh" },
            ...at(115_000),
            ...at(142_000),
            ...at(161_000),
            { text: "Next I will correct the status code." },
          ],
        },
        { compact: true },
        {
          prompt: "go on",
          replies: [
            { tool: "write", path: "src/status.ts", content: "export {};\n", usage: 30_000 },
            { tool: "shell", command: "sleep 0.3", usage: 180_000 },
            { text: "Carrying on.", usage: 25_000 },
          ],
        },
        { prompt: "yes" },
        { prompt: "Thanks" },
      ],
    });
    const requests = (turn, kind = "main") =>
      run.requests.filter((each) => each.turn === turn && each.kind === kind).map(({ text }) => text);

    for (const tag of ["project-context", "quality-framework", "quality-reinforcement", "context-monitor"])
      expect(requests(0)[0]).toContain(`</${tag}>`);
    expect(requests(0)[0]).not.toContain("<resumption-context>");
    expect(
      requests(0)
        .at(-1)
        .match(/\b[A-Z]+(?=: \d+% full)/g),
    ).toEqual(["LOW", "WARNING", "CRITICAL"]);
    expect(requests(0).at(-1)).toContain("State is saved (checkpoint cx-001)");

    for (const turn of [1, 2]) expect(requests(turn, "compact")[0]).toContain("Keep in the summary");
    const state = [
      "Fix the login redirect loop",
      "Never touch the migrations folder.",
      "src/login.ts",
      "Add a regression test",
    ];
    for (const fact of [...state, "expected 302, got 200"])
      expect(lastBlock(requests(2)[0], "resumption-context")).toContain(fact);
    expect(count(requests(2)[0], "<compaction-alert>")).toBe(1);
    expect(lastBlock(requests(2)[0], "context-monitor")).toContain("unknown");

    const afterAutomatic = requests(2).at(-1);
    expect(requests(2, "compact")[0] + afterAutomatic).toContain("EMERGENCY: 90% full");
    for (const fact of [...state, "src/status.ts", "failed, not rerun since the latest edits: `sh check.sh`"])
      expect(lastBlock(afterAutomatic, "resumption-context")).toContain(fact);
    expect(lastBlock(requests(3)[0], "compaction-alert")).toContain("compaction 2");
    expect(lastBlock(requests(3)[0], "context-monitor")).toContain("(25k of 200k tokens)");
    expect(count(requests(4)[0], "<compaction-alert>")).toBe(count(requests(3)[0], "<compaction-alert>"));

    expect(run.output).toContain("checkpoint cx-002 was saved");
    expect(box.cli(["checkpoint", "list", "--json"]).json.map(({ trigger }) => trigger)).toEqual([
      "critical",
      "manual",
      "emergency",
      "auto",
    ]);
    expect(box.git("status", "--porcelain")).toBe("?? src/\n");
    expect(box.log()).toBe("");
  },
  TIMEOUT,
);

test(
  "the start blocks reach the model after /clear, on resume and in a fork",
  async () => {
    using box = installed();
    const play = (turns, options) => runAgent("claude-code", { home: box.home, cwd: box.cwd, turns, options });
    const first = await play([
      { prompt: "Fix the login redirect loop" },
      { clear: true },
      { prompt: "Write the changelog" },
    ]);
    expect(first.requests.at(-1).text).toMatch(/<quality-framework[\s\S]*<last-session>\nCleared .*login redirect/);
    for (const [branch, fork] of [
      ["resumed", false],
      ["forked", true],
    ]) {
      box.git("checkout", "-q", "-b", branch);
      const { requests } = await play([{ prompt: "go on" }], { resume: first.sessionId, fork });
      expect(requests[0].text).toContain(`Branch: ${branch}`);
    }
  },
  TIMEOUT,
);

test(
  "the status line shows in the terminal",
  async () => {
    using box = installed("--statusline");
    await using session = await startAgent("claude-code", {
      home: box.home,
      cwd: box.cwd,
      options: { terminal: true },
    });
    await session.send({ prompt: "Fix the login redirect loop", replies: [{ text: "Done.", usage: 144_000 }] });
    await session.waitForOutput("72% WARNING · 23k to compaction");
    expect(
      box.read(`${box.state}/sessions/claude-code_${box.cli(["status", "--json"]).json.session}.journal.jsonl`),
    ).toMatch(/"reported":\{[^}]*"tokens":14\d{4}/);
  },
  TIMEOUT,
);
