import { describe, expect, test } from "bun:test";
import { join } from "node:path";
import { claudeSession } from "../support/claude.ts";
import { block, sandbox, tokens } from "../support/sandbox.ts";

const monitor = (result) => block(result.context, "context-monitor");
const statusOf = (box, session) => box.cli(["status", "--transcript", session.transcript, "--json"]).json;

describe("the working window", () => {
  const OPUS = "claude-opus-5-6";
  test.each([
    [
      "a 200k model, not rescaled",
      "claude-sonnet-4-6",
      130_000,
      {},
      {},
      { window: 200_000, compacts_at: 167_000, fill: 0.65, tier: "LOW" },
    ],
    ["a 1M model with no suffix", OPUS, 178_000, {}, {}, { window: 400_000, compacts_at: 367_000, tier: "NOMINAL" }],
    ["an unknown model", "mystery", 178_000, {}, {}, { window: 1_000_000, tier: "NOMINAL", window_source: "assumed" }],
    ["usage above an inferred window", "claude-opus-4-6", 295_000, {}, {}, { window: 1_000_000, fill: 0.295 }],
    ["usage above the inferred default", OPUS, 452_000, {}, {}, { window: 1_000_000, fill: 0.452 }],
    [
      "usage above a configured window",
      OPUS,
      250_000,
      { TIDEMARK_CONTEXT_MONITOR_CONTEXT_WINDOW_TOKENS: "200000" },
      {},
      { window: 200_000, fill: 1 },
    ],
    ["1M turned off", OPUS, 100_000, { CLAUDE_CODE_DISABLE_1M_CONTEXT: "1" }, {}, { window: 200_000 }],
    [
      "a window variable below the least",
      OPUS,
      66_000,
      { CLAUDE_CODE_AUTO_COMPACT_WINDOW: "5000" },
      {},
      { window: 100_000, compacts_at: 67_000, tier: "CRITICAL" },
    ],
    [
      "a percentage",
      OPUS,
      475_000,
      { CLAUDE_AUTOCOMPACT_PCT_OVERRIDE: "50" },
      {},
      { window: 1_000_000, compacts_at: 490_000, tier: "CRITICAL" },
    ],
    ["a window setting", OPUS, 100_000, {}, { autoCompactWindow: 250_000 }, { window: 250_000, compacts_at: 217_000 }],
    [
      "a model's own setting",
      OPUS,
      100_000,
      {},
      { modelSettings: { [OPUS]: { autoCompactWindow: 600_000 } } },
      { window: 600_000 },
    ],
    ["a window with a unit", OPUS, 100_000, { CLAUDE_CODE_AUTO_COMPACT_WINDOW: "200k" }, {}, { compacts_at: 167_000 }],
    ["shorter replies", OPUS, 100_000, {}, { env: { CLAUDE_CODE_MAX_OUTPUT_TOKENS: 8000 } }, { compacts_at: 379_000 }],
    ["an older model", "claude-opus-4-5-20251101", 100_000, {}, {}, { window: 200_000, compacts_at: 200_000 }],
    ["a cloud's name", "us.anthropic.claude-sonnet-4-6-v1:0", 100_000, {}, {}, { compacts_at: 167_000 }],
    ["a gateway's spelling", "anthropic/claude-opus-4.7", 100_000, {}, {}, { window: 400_000 }],
    ["all compaction off", OPUS, 375_000, { DISABLE_COMPACT: "1" }, {}, { window: 1_000_000, compacts_at: null }],
    ["compaction off", OPUS, 100_000, {}, { autoCompactEnabled: false }, { window: 1_000_000, compacts_at: null }],
    [
      "[1m] chosen in the settings",
      "claude-sonnet-4-6",
      178_000,
      {},
      { model: "claude-sonnet-4-6[1m]" },
      { window: 1_000_000, tier: "NOMINAL" },
    ],
  ])("%s", (_name, model, used, env, settings, expected) => {
    using box = sandbox({ git: false, env });
    box.write(join(box.home, ".claude/settings.json"), JSON.stringify(settings));
    const session = claudeSession(box, "s1", { model });
    session.say("Done.", used);
    expect(statusOf(box, session)).toMatchObject({ tokens: used, ...expected });
  });

  test("compaction can be off in the host's state file", () => {
    using box = sandbox({ git: false });
    box.write(
      join(box.home, ".claude.json"),
      JSON.stringify({ history: "x".repeat(99_000), autoCompactEnabled: false }),
    );
    const session = claudeSession(box, "s1", { model: OPUS });
    session.say("Done.", 375_000);
    expect(statusOf(box, session)).toMatchObject({ window: 1_000_000, compacts_at: null });
  });

  test.each([
    ["team-gateway/coder", "150k of 200k"],
    ["eu.anthropic.claude-sonnet-4-6-v1:0", "150k of 200k"],
    [OPUS, "150k of 400k"],
  ])("after a report of Sonnet 4.6, a reply from %s is at %s", (model, expected) => {
    using box = sandbox();
    const session = claudeSession(box, "s1", { model });
    session.workAt(30_000, { model: "claude-sonnet-4-6", context_window: { context_window_size: 200_000 } });
    session.say("Done.", 150_000);
    expect(monitor(session.submit("Next"))).toContain(expected);
  });

  test("a size that a tool event reported holds for later prompts", () => {
    using box = sandbox();
    const session = claudeSession(box, "s1", { model: "mystery" });
    session.say("Done.", 150_000);
    expect(monitor(session.submit("One"))).toContain("150k of an assumed 1M");
    session.workAt(150_000, { model: "mystery", context_window: { context_window_size: 200_000 } });
    expect(monitor(session.submit("Two"))).toContain(
      "WARNING: 75% full (150k of 200k tokens); 17k left until compaction",
    );
    session.say("Done.", 210_000);
    expect(monitor(session.submit("Three"))).toMatch(/100% full .* compaction is due/);
  });
});

describe("the reading", () => {
  test("is the last real main-chain reply, never a sum", () => {
    using box = sandbox({ git: false });
    const session = claudeSession(box);
    for (let reply = 0; reply < 50; reply++) session.say("Done.", 40_000);
    const reply = (model, input_tokens) => ({ role: "assistant", model, content: [], usage: { input_tokens } });
    session.record({ type: "assistant", isSidechain: true, message: reply("claude-haiku-4-5", 170_000) });
    session.record({ type: "progress", data: { message: { type: "assistant", message: reply("x", 180_000) } } });
    session.record({ type: "system", subtype: "microcompact_boundary" });
    session.record({ type: "assistant", message: reply("<synthetic>", 0) });
    session.prompt(`An image: ${"x".repeat(1_100_000)}`);
    expect(statusOf(box, session)).toMatchObject({ tokens: 40_000, compactions: 0, model: "claude-sonnet-4-6" });
  });

  const replyWith = (usage) => ({ type: "assistant", message: { role: "assistant", model: "m", content: [], usage } });

  test("leaves out an advisor's request", () => {
    using box = sandbox({ git: false });
    const session = claudeSession(box);
    const request = (type, input_tokens) => ({ type, input_tokens });
    const iterations = [request("message", 80_000), request("advisor_message", 81_000), request("message", 82_000)];
    session.record(replyWith({ input_tokens: 162_000, iterations }));
    expect(statusOf(box, session).tokens).toBe(82_000);
  });

  test("is unknown while replies carry no usage", () => {
    using box = sandbox({ git: false });
    const session = claudeSession(box);
    const both = () => [
      statusOf(box, session).tokens,
      box.cli(["snapshot", "--transcript", session.transcript, "--json"]).json.context_tokens,
    ];
    session.say("Done.", 60_000);
    for (let reply = 0; reply < 12; reply++) session.record(replyWith({ input_tokens: 0, output_tokens: 0 }));
    expect(both()).toEqual([null, null]);
    session.say("Done.", 90_000);
    expect(both()).toEqual([90_000, 90_000]);
  });

  test.each([
    ["the boundary is written", (session) => session.compact()],
    ["only the host's event has come", (session) => session.start("compact")],
  ])("is unknown after a compaction when %s", (_name, compact) => {
    using box = sandbox();
    const session = claudeSession(box);
    session.say("Done.", 180_000);
    compact(session);
    const text = monitor(session.submit("Go on"));
    expect(text).toContain("unknown");
    expect(text).not.toMatch(/%|EMERGENCY/);
    expect(statusOf(box, session)).toMatchObject({ tokens: null, fill: null, compactions: 1 });
  });
});

describe("tiers", () => {
  test("every prompt has the fill, and a warning never stalls the run", () => {
    using box = sandbox();
    const session = claudeSession(box);
    for (const [used, tier, budget] of [
      [109_999, "NOMINAL", 40],
      [110_000, "LOW", 40],
      [140_000, "WARNING", 200],
      [160_000, "CRITICAL", 200],
      [176_000, "EMERGENCY", 200],
    ]) {
      session.say("Done.", used);
      const text = monitor(session.submit("Next"));
      expect(text).toContain(`${tier}:`);
      expect(text).toMatch(/carry on/i);
      expect(text).not.toMatch(/stop|wrap up|ask the user|left out/i);
      expect(text.includes("State is saved")).toBe(budget > 40);
      expect(tokens(text)).toBeLessThanOrEqual(budget);
    }
  });

  test("after a tool call each rise is told once per cycle, and CRITICAL saves a checkpoint", () => {
    using box = sandbox();
    const session = claudeSession(box);
    const told = (...fills) => fills.map((used) => /[A-Z]{3,}(?=:)/.exec(session.workAt(used).context)?.[0] ?? "");
    expect(told(30_000, 115_000, 120_000, 145_000, 139_000, 146_000)).toEqual(["", "LOW", "", "WARNING", "", ""]);
    expect(box.cli(["checkpoint", "list", "--json"]).json).toEqual([]);
    expect(told(161_000, 162_000)).toEqual(["CRITICAL", ""]);
    expect(box.cli(["checkpoint", "list", "--json"]).json).toMatchObject([{ id: "cx-001", trigger: "critical" }]);
    session.compaction();
    expect(told(25_000, 145_000)).toEqual(["", "WARNING"]);
  });

  test("a failed command's event carries the warning under its own name", () => {
    using box = sandbox();
    const { json } = claudeSession(box).workAt(145_000, { hook_event_name: "PostToolUseFailure" });
    expect(json.hookSpecificOutput.hookEventName).toBe("PostToolUseFailure");
  });

  test("a drop with no compaction re-arms the tiers and raises no alert", () => {
    using box = sandbox();
    const session = claudeSession(box);
    expect(monitor(session.workAt(150_000))).toContain("WARNING");
    expect(session.workAt(120_000).stdout).toBe("");
    expect(session.submit("Next").context).not.toContain("compaction-alert");
    expect(monitor(session.workAt(150_000))).toContain("WARNING");
  });

  test("a subagent hears nothing and does not use up its parent's warning", () => {
    using box = sandbox();
    const session = claudeSession(box);
    expect(session.workAt(170_000, { agent_id: "a1" }).stdout).toBe("");
    expect(monitor(session.workAt(170_000))).toContain("CRITICAL");
  });

  test("the monitor can be turned off", () => {
    using box = sandbox({ env: { TIDEMARK_CONTEXT_MONITOR_ENABLED: "false" } });
    const session = claudeSession(box);
    expect(session.workAt(170_000).stdout).toBe("");
    expect(monitor(session.submit("Next"))).toBeUndefined();
  });
});
