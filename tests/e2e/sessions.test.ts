import { describe, expect, setDefaultTimeout, test } from "bun:test";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { blocks, withAllAgents } from "../support/agents.ts";
import { HOSTS, runAgent, startAgent } from "./harness/index.ts";

setDefaultTimeout(300_000);

const KEPT = "Add rate limiting to the login route. Never touch the pelican module.";
const UNDONE = "Rewrite the walrus page in plain HTML. From now on always use tabs for the walrus.";
const write = (path) => ({ tool: "write", path, content: "export {};\n" });
const todo = (text) => ({ tool: "todo", items: [{ text, status: "in_progress" }] });

describe.each(HOSTS)("%s", (host) => {
  const options = { terminal: true };

  test("what the user rewinds is gone from the snapshot, the checkpoint, the handover, proposals and recall", async () => {
    using box = withAllAgents();
    const said = (...args) => box.cli([...args, "--json"]).stdout;
    await using session = await startAgent(host, { ...box.place, options });
    await session.send({ prompt: KEPT, replies: [write("limiter.ts")] });
    await session.send({ prompt: UNDONE, replies: [todo("Restyle the walrus"), write("walrus.html")] });
    await session.waitFor("the turn to be indexed", () => said("recall", "walrus").includes("plain HTML"));
    said("memory", "mine");
    said("checkpoint", "create");
    expect(said("memory", "list", "--status", "pending")).toContain("tabs");
    expect(said("snapshot")).toContain("Restyle the walrus");

    await session.send({ rewind: 1 });
    await session.send({ prompt: "go on" });
    await session.send({ compact: true });
    const [request] = (await session.send({ prompt: "go on" })).slice(-1);
    await session.close();
    const next = await runAgent("codex-cli", { ...box.place, turns: [{ prompt: "go on" }] });

    const handover = ["last-session", "resumption-context"].flatMap((tag) => blocks(next.requests[0], tag));
    const snapshot = said("snapshot", "--session", session.sessionId);
    for (const text of [
      blocks(request, "resumption-context").join(),
      handover.join(),
      snapshot,
      said("checkpoint", "show"),
    ]) {
      expect(text).toContain("Never touch the pelican module");
      expect(text).toContain("limiter.ts");
      expect(text).not.toContain("walrus");
    }
    said("memory", "mine");
    expect(said("memory", "list", "--status", "pending")).not.toContain("tabs");
    expect(said("recall", "walrus")).not.toContain("plain HTML");
    expect(said("recall", "pelican")).toContain("rate limiting");
  });

  test("a rule from a rewound turn is told again, and one from a turn that stands is not", async () => {
    using box = withAllAgents();
    const rules = { pay: "Amounts are whole cents.", mail: "Subjects are plain text." };
    for (const [folder, text] of Object.entries(rules)) {
      box.write(`${folder}/a.ts`, "export {};\n");
      box.cli(["memory", "add", text, "--path", `${folder}/**`]);
    }
    const read = (folder, usage) => ({ tool: "read", path: `${folder}/a.ts`, usage });
    // Some agents write a reply's usage to the transcript late.
    const pause = (usage) => ({ tool: "shell", command: "sleep 0.5", usage });
    await using session = await startAgent(host, { ...box.place, options });
    await session.send({ prompt: KEPT, replies: [read("pay", 30_000)] });
    await session.send({ prompt: UNDONE, replies: [read("mail", 50_000), pause(50_000)] });
    await session.send({ rewind: 1 });
    const replies = [pause(31_000), read("mail"), read("pay")];
    const requests = await session.send({ prompt: "go on", replies });
    const times = ({ text }) => Object.values(rules).map((rule) => text.split(rule).length - 1);
    expect(times(requests.at(-1))).toEqual([1, 1]);
    expect(box.log()).toBe("");
  });

  // Each of its sessions takes several seconds to start.
  if (host === "qwen-code") return;

  test("a rewind can reach back into the time before the session was resumed", async () => {
    using box = withAllAgents();
    const { sessionId } = await runAgent(host, {
      ...box.place,
      options,
      turns: [{ prompt: KEPT }, { prompt: UNDONE }],
    });
    const turns = [{ prompt: "Now the walrus menu too." }, { rewind: 2 }, { prompt: "go on" }];
    const resumed = await runAgent(host, { ...box.place, options: { ...options, resume: sessionId }, turns });
    expect(resumed.requests.at(-1).text).not.toContain("walrus page");
    expect(box.cli(["snapshot", "--json"]).json.prompts).toEqual([KEPT, "go on"]);
  });

  test("the stop hook's reason is not the user's, and replies with no usage leave the fill unknown", async () => {
    using box = withAllAgents();
    box.cli(["guard", "add", "--require", "make check", "--before", "finish", "--reason", "Never skip the check."]);
    const unmeasured = { tool: "shell", command: "true", usage: 0 };
    const turns = [
      { prompt: KEPT, replies: [write("limiter.ts"), { text: "Done.", usage: 60_000 }] },
      { prompt: "go on", replies: [unmeasured, unmeasured, unmeasured, { text: "Done." }] },
      { prompt: "go on" },
    ];
    await using session = await startAgent(host, box.place);
    for (const turn of turns) {
      await session.send(turn);
      await session.waitFor("the agent to be sent back", () =>
        session.requests.at(-1).text.includes("Never skip the check."),
      );
    }
    await session.close();
    expect(blocks(session.requests.at(-1), "context-monitor").at(-1)).toContain("unknown");
    expect(box.cli(["snapshot", "--json"]).json).toMatchObject({
      prompts: [KEPT, "go on", "go on"],
      context_tokens: null,
    });
  });

  test("a script's question is briefed, and leaves the real work in place", async () => {
    using box = withAllAgents();
    await runAgent(host, { ...box.place, turns: [{ prompt: KEPT }] });
    const turns = [{ prompt: "Explain in detail which ocean is the deepest one on the planet." }];
    const run = await runAgent(host, { ...box.place, options: { scripted: true }, turns });
    expect(blocks(run.requests[0], "last-session").join()).toContain(KEPT);
    expect(box.cli(["snapshot", "--json"]).json.goal).toContain("ocean");
    expect(box.cli(["resume"]).stdout).toContain(KEPT);
  });
});

// No hook can speak at the start of these agents' subagents.
test.each(HOSTS.filter((host) => host !== "gemini-cli" && host !== "qwen-code"))(
  "%s: a subagent gets the session's constraints",
  async (host) => {
    using box = withAllAgents();
    const delegate = { prompt: "go on", replies: [{ tool: "subagent", prompt: "Find the callers." }] };
    const { requests } = await runAgent(host, { ...box.place, turns: [{ prompt: KEPT }, delegate] });
    const told = blocks(
      requests.find(({ kind }) => kind === "subagent"),
      "session-constraints",
    );
    expect(told).toEqual([expect.stringContaining("Never touch the pelican module.")]);
  },
);

test("a message typed while Claude Code works is a prompt, once", async () => {
  using box = withAllAgents();
  await using session = await startAgent("claude-code", { ...box.place, options: { terminal: true } });
  const command = "touch started; until [ -f typed ]; do sleep 0.1; done";
  const working = session.send({ prompt: KEPT, replies: [{ tool: "shell", command }] });
  await session.waitFor("the command to start", () => existsSync(join(box.cwd, "started")));
  const typing = session.send({ prompt: "Never rename the walrus." });
  await session.waitFor("the message to be queued", () => box.read(session.transcriptPath).includes('"enqueue"'));
  box.write("typed", "");
  await Promise.all([working, typing]);
  await session.close();
  const { prompts, prompt_counts } = box.cli(["snapshot", "--json"]).json;
  expect([prompts, prompt_counts.queued]).toEqual([[KEPT, "Never rename the walrus."], 1]);
});

test("a Codex fork has the history before it", async () => {
  using box = withAllAgents();
  const { sessionId } = await runAgent("codex-cli", { ...box.place, turns: [{ prompt: KEPT }] });
  const options = { resume: sessionId, fork: true };
  const fork = await runAgent("codex-cli", { ...box.place, options, turns: [{ prompt: "go on" }] });
  expect(box.cli(["snapshot", "--session", fork.sessionId, "--json"]).json.prompts).toEqual([KEPT, "go on"]);
});

test("the limit of Codex's profile is the compaction point", async () => {
  using box = withAllAgents();
  box.write(join(box.home, ".codex/small.config.toml"), "model_auto_compact_token_limit = 90_000\n");
  await runAgent("codex-cli", { ...box.place, turns: [{ prompt: KEPT }] });
  expect(box.cli(["status", "--json"]).json.compacts_at).toBe(244_800);
  const options = { scripted: true, args: ["--profile", "small"] };
  await runAgent("codex-cli", { ...box.place, options, turns: [{ prompt: "go on" }] });
  expect(box.cli(["status", "--json"]).json.compacts_at).toBe(90_000);
});

test("after EnterWorktree, Claude Code is told of the worktree and its branch", async () => {
  using box = withAllAgents();
  const enter = { tool: "native", name: "EnterWorktree", input: { name: "x" } };
  const turns = [{ prompt: KEPT, replies: [enter] }, { compact: true }, { prompt: "go on" }];
  const last = (await runAgent("claude-code", { ...box.place, turns })).requests.at(-1);
  expect(blocks(last, "project-context").at(-1)).toMatch(/Root: .*worktrees\/x\nBranch: worktree-x/);
  expect(blocks(last, "resumption-context").join()).toContain(KEPT);
});
