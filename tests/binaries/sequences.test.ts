/** Orders of events, on transcripts written by hand: spaced JSON, no ids, and no field that is optional. */
import { describe, expect, test } from "bun:test";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { block, sandbox } from "../support/sandbox.ts";

const SMALL = "claude-sonnet-4-6";
const LARGE = "claude-opus-5-6";

function bareSession(box, id = "s1") {
  const path = join(box.dir, `${id}.jsonl`);
  const write = (record) => appendFileSync(path, `${JSON.stringify(record, null, 1).replace(/\n */g, " ")}\n`);
  const fire = (hook, fields) => box.hook(hook, { session_id: id, transcript_path: path, cwd: box.cwd, ...fields });
  return {
    path,
    write,
    fire,
    submit(prompt) {
      const { context } = fire("prompt", { prompt });
      write({ type: "user", message: { content: prompt } });
      return context;
    },
    reply(input_tokens, model = SMALL, fields = {}) {
      const message = { model, content: [{ type: "text", text: "Working." }], usage: { input_tokens } };
      write({ type: "assistant", message, ...fields });
    },
    tool: (fields) => fire("post-tool", { tool_name: "Read", ...fields }).context,
    /** Returns what the start hook said. */
    compact(signals = ["announce", "start", "boundary"], fields = {}) {
      if (signals.includes("announce")) fire("pre-compact", fields);
      const context = signals.includes("start") ? fire("session-start", { source: "compact", ...fields }).context : "";
      if (signals.includes("boundary")) write({ type: "system", subtype: "compact_boundary" });
      return context;
    },
  };
}

const reporting = (model, size) => ({ model, context_window: { context_window_size: size } });
const timesTold = (...texts) => texts.join().split("Never touch the schema").length - 1;

function atWork(box, id) {
  const session = bareSession(box, id);
  session.submit("Rewrite the importer for speed. Never touch the schema.");
  session.reply(150_000);
  session.tool();
  return session;
}

describe("compactions", () => {
  const SIGNALS = [
    "announce start boundary",
    "announce start",
    "announce boundary",
    "start boundary",
    "announce",
    "start",
    "boundary",
  ];

  test.each(SIGNALS)("one known by %s, and a second by its boundary alone, each bring the state back once", (first) => {
    using box = sandbox();
    const session = atWork(box);
    for (const signals of [first, "boundary"]) {
      const start = session.compact(signals.split(" "));
      const prompt = session.submit("go on");
      expect(timesTold(start, prompt)).toBe(1);
      expect(prompt).toContain("<compaction-alert>");
      expect(block(prompt, "context-monitor")).toContain("unknown");
      session.reply(30_000);
      expect(session.submit("go on")).not.toContain("<compaction-alert>");
      session.reply(150_000);
      expect(session.tool()).toContain("WARNING");
    }
  });

  test.each(["announce start boundary", "start boundary"])("two in a row by %s are both resumed from", (signals) => {
    using box = sandbox();
    const session = atWork(box);
    expect([1, 2].map(() => timesTold(session.compact(signals.split(" "))))).toEqual([1, 1]);
    expect(session.submit("go on")).toContain("compaction 2");
    expect(session.submit("go on")).not.toContain("<compaction-alert>");
  });

  test("a start event that comes twice is one compaction", () => {
    using box = sandbox();
    const session = atWork(box);
    expect(timesTold(session.compact(["announce", "start"]), session.compact(["start", "boundary"]))).toBe(1);
    expect(session.submit("go on")).toContain("compaction 1");
  });

  test("an alert names no checkpoint of an earlier compaction", () => {
    using box = sandbox();
    const session = atWork(box);
    session.compact();
    expect(session.submit("go on")).toContain("cx-001");
    session.reply(90_000);
    session.tool();
    session.compact(["boundary"]);
    expect(session.submit("go on")).not.toContain("cx-001");
  });

  test("a subagent's, and a neighbour's, are not this session's", () => {
    using box = sandbox();
    const [session, neighbour] = [atWork(box), atWork(box, "s2")];
    expect(session.compact(["announce", "start"], { agent_id: "a1" })).not.toContain("<resumption-context>");
    expect(timesTold(neighbour.compact())).toBe(1);
    const prompt = session.submit("go on");
    expect(prompt).toContain("75% full");
    expect(prompt).not.toContain("<compaction-alert>");
  });

  test.each(["resume", "fork"])("old ones raise no alert after a %s, and the next is counted on", (source) => {
    using box = sandbox();
    const session = bareSession(box);
    session.write({ type: "user", message: { content: "Rewrite the importer for speed. Never touch the schema." } });
    session.compact(["boundary"]);
    session.reply(90_000);
    const told = session.fire("session-start", { source }).context + session.submit("go on");
    expect(told).not.toMatch(/<(?:compaction-alert|resumption-context|last-session|first-turn)>/);
    session.reply(70_000);
    expect(session.tool() + session.submit("go on")).not.toContain("<compaction-alert>");
    expect(timesTold(session.compact())).toBe(1);
    expect(session.submit("go on")).toContain("compaction 2");
  });
});

describe("a switch to a model with a larger window", () => {
  function nearlyFull(box) {
    const session = bareSession(box);
    session.reply(100_000);
    session.tool(reporting(SMALL, 200_000));
    session.reply(178_000);
    return session;
  }

  test("holds at a tool call whose reply is not in the transcript yet", () => {
    using box = sandbox();
    expect(nearlyFull(box).tool(reporting(LARGE, 1_000_000))).toBe("");
  });

  test("holds at the next prompt once the status line has shown it", () => {
    using box = sandbox();
    const session = nearlyFull(box);
    const context_window = { context_window_size: 1_000_000, current_usage: { input_tokens: 178_000 } };
    session.fire("statusline", { model: { id: LARGE }, context_window });
    session.write({ type: "user", message: { content: "<command-name>/model</command-name>" } });
    expect(session.submit("go on")).toContain("178k of 400k");
  });

  test.each([
    [LARGE, {}, "179k of 400k"],
    [SMALL, { requestedModel: `${SMALL}[1m]` }, "179k of 1M"],
  ])("holds after a reply of %s %j that used no tool", (model, fields, expected) => {
    using box = sandbox();
    const session = nearlyFull(box);
    session.reply(179_000, model, fields);
    expect(session.submit("go on")).toContain(expected);
  });
});

test.each([
  ["sonnet[1m]", "178k of 1M"],
  [`${SMALL}[1m]`, "178k of 1M"],
  ["opus[1m]", "178k of 200k"],
])("with %s in the settings, a Sonnet reply that lacks the mark is %s", (model, expected) => {
  using box = sandbox();
  box.write(join(box.home, ".claude/settings.json"), JSON.stringify({ model }));
  const session = bareSession(box);
  session.reply(178_000);
  expect(session.submit("go on")).toContain(expected);
});

test("the commands read such a transcript without being told its agent", () => {
  using box = sandbox();
  const { path, write } = atWork(box);
  const call = (name, input, result) => {
    write({ type: "assistant", message: { content: [{ type: "tool_use", name, input }] } });
    write({ type: "user", message: { content: [{ type: "tool_result", ...result }] } });
  };
  call("Edit", { file_path: "/p/a.ts" }, {});
  call("Bash", { command: "npm test" }, { is_error: true, content: "Exit code 1\nError: no rows" });
  expect(box.cli(["status", "--json", "--transcript", path]).json).toMatchObject({ tokens: 150_000, fill: 0.75 });
  expect(box.cli(["snapshot", "--json", "--transcript", path]).json).toMatchObject({
    constraints: ["Never touch the schema."],
    files_edited: ["/p/a.ts"],
    failing: [{ command: "npm test", line: "Error: no rows" }],
  });
});
