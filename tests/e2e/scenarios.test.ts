// Each agent plays the same two sessions once. Every row of the table then looks at what its model received.
import { afterAll, describe, expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { blocks, withAllAgents } from "../support/agents.ts";
import { HOSTS, LIMITS, runAgent, SUMMARY } from "./harness/index.ts";

const GOAL = "Add rate limiting to the login route";
const CORRECTION = "No, never use moment in this project. Always use date-fns instead.";
const MEMORY = "Write commit subjects in the imperative";
const NOTE = "Token bucket, since bursts are normal";
const GUARD_REASON = "Ask the release team for a deploy.";

const write = (path) => ({ tool: "write", path, content: "export {};\n" });
const shell = (command) => ({ tool: "shell", command });
const mcp = (name, input) => ({ tool: "mcp", server: "tidemark", name, input });
/** Claude Code writes a reply's usage a moment after it starts the tool. */
const workAt = (usage) => ({ ...shell("sleep 0.5"), usage: Math.round(usage) });

const FIRST_SESSION = [
  {
    prompt: GOAL,
    replies: [
      write("limiter.ts"),
      { tool: "todo", items: [{ text: "Cover the burst case", status: "in_progress" }] },
      mcp("session_note", { type: "decision", text: NOTE }),
      { tool: "subagent", prompt: "Look around", replies: [shell("touch deployed-by-subagent"), { text: "Looked." }] },
      shell("sh check.sh"),
      { text: "One check still fails." },
    ],
  },
  { prompt: CORRECTION, replies: [{ text: "Understood." }] },
];

function secondSession(host) {
  const { compactsAt } = LIMITS[host];
  // Gemini CLI compresses at half its model's window, so that half is the working window.
  const window = host === "gemini-cli" ? compactsAt : LIMITS[host].window;
  const critical = Math.min(0.8 * window, 0.96 * compactsAt);
  return [
    {
      prompt: "Now make the limit configurable. Do not touch the billing module.",
      replies: [
        write("too-early.ts"),
        mcp("acknowledge_context", { intent: "Make the limit configurable" }),
        write("settings.ts"),
        shell("touch deployed"),
        { text: "Started." },
      ],
    },
    {
      prompt: "go on",
      replies: [
        ...[0.72, 0.9, 0.91, 1.005].map((share) => workAt(share * critical)),
        workAt(compactsAt + 1000),
        // An agent that compacts in the background takes a moment to write that down.
        // One more of the same command would trip Gemini CLI's loop detection.
        shell("sleep 0.6"),
        shell("true"),
        { text: "Configurable now." },
      ],
    },
    { prompt: "thanks" },
  ];
}

const ofTurn = ({ requests }, turn, kind = "main") =>
  requests.filter((each) => each.turn === turn && each.kind === kind);
const tierOf = (request) =>
  /NOMINAL|LOW|WARNING|CRITICAL|EMERGENCY/.exec(blocks(request, "context-monitor").at(-1))?.[0];

const SCENARIOS = {
  "the start blocks arrive once, and a first session gets no briefing"({ first }) {
    const last = first.requests.at(-1);
    for (const tag of ["project-context", "quality-framework"]) expect(blocks(last, tag)).toHaveLength(1);
    for (const tag of ["last-session", "first-turn"]) expect(blocks(last, tag)).toEqual([]);
  },

  "an approved memory is there from the first request"({ first }) {
    expect(blocks(first.requests[0], "memories")).toEqual([expect.stringContaining(MEMORY)]);
  },

  "every prompt is reinforced"({ first }) {
    expect([0, 1].map((turn) => blocks(ofTurn(first, turn)[0], "quality-reinforcement").length)).toEqual([1, 2]);
  },

  "the briefing and the first turn are in the first request, and still in the second"({ second }) {
    for (const request of second.requests.slice(0, 2)) {
      const briefings = blocks(request, "last-session");
      expect(briefings).toHaveLength(1);
      for (const fact of [GOAL, "limiter.ts", "Cover the burst case", "expected 429"])
        expect(briefings[0]).toContain(fact);
      expect(blocks(request, "first-turn")).toEqual([expect.stringContaining("1 open todo")]);
    }
  },

  "a note made through MCP reaches the next session"({ second }) {
    expect(blocks(second.requests[0], "last-session")[0]).toContain(NOTE);
  },

  "the lock holds writes back until the agent acknowledges"({ second, has }) {
    expect(blocks(second.requests[1], "guard")).toEqual([expect.stringContaining("acknowledge your briefing")]);
    expect([has("too-early.ts"), has("settings.ts")]).toEqual([false, true]);
  },

  "a guard refuses a tool, and the model reads why"({ second, has }) {
    expect(blocks(ofTurn(second, 0).at(-1), "guard").at(-1)).toContain(GUARD_REASON);
    expect(has("deployed")).toBe(false);
  },

  "a subagent is guarded, and hears nothing of its parent's fill"({ first, has, host }) {
    const last = ofTurn(first, 0, "subagent").at(-1);
    expect(blocks(last, "guard")).toEqual([expect.stringContaining(GUARD_REASON)]);
    expect(has("deployed-by-subagent")).toBe(false);
    expect(blocks(last, "context-monitor")).toEqual([]);
    // No hook can speak at the start of these agents' subagents.
    expect(blocks(last, "memories")).toHaveLength(["gemini-cli", "qwen-code"].includes(host) ? 0 : 1);
  },

  "each tier is announced once, in mid-turn"({ second }) {
    const climb = ofTurn(second, 1).slice(0, 5);
    expect(climb.map(tierOf)).toEqual(["NOMINAL", "LOW", "WARNING", "WARNING", "CRITICAL"]);
    const before = blocks(climb[0], "context-monitor").length;
    expect(climb.map((request) => blocks(request, "context-monitor").length - before)).toEqual([0, 1, 2, 2, 3]);
  },

  "an automatic compaction is followed by one resumption, with the memories"({ second, host, box }) {
    const after = second.requests.slice(second.requests.findLastIndex(({ kind }) => kind === "compact") + 1);
    expect(after[0].text).toContain(SUMMARY);
    // No hook can speak in time after these agents' compactions: the next tool result is the first chance.
    const resumed = after.slice(["gemini-cli", "copilot-cli", "qwen-code"].includes(host) ? 1 : 0);
    for (const request of resumed) expect(blocks(request, "resumption-context")).toHaveLength(1);
    const [resumption] = blocks(resumed[0], "resumption-context");
    for (const fact of ["make the limit configurable", "billing module", "settings.ts"])
      expect(resumption).toContain(fact);
    const memories = blocks(resumed[0], "memories").at(-1);
    expect(memories).toContain(MEMORY);
    expect(resumed[0].text).toContain(`${memories}\n\n${resumption}`);
    expect(blocks(after.at(-1), "compaction-alert")).toHaveLength(1);
    expect(tierOf(after.at(-1))).toBe("NOMINAL");
    expect(box.cli(["status", "--json"]).json).toMatchObject({ host, compactions: 1, tier: "NOMINAL" });
  },

  "a correction is queued at the end, and not injected before it is approved"({ queued, second }) {
    expect(queued.map(({ text }) => text).join()).toContain("moment");
    expect(blocks(second.requests[0], "memories")[0]).not.toContain("moment");
  },

  "memory mine finds it in the agent's own history, and none of our text"({ box }) {
    const env = { TIDEMARK_HOME: join(box.dir, "fresh") };
    expect(box.cli(["memory", "mine"], { env }).status).toBe(0);
    const found = box.cli(["memory", "list", "--pending", "--json"], { env }).json.map(({ text }) => text);
    expect(found.join()).toContain("moment");
    expect(found.filter((text) => !/moment|date-fns|billing/.test(text))).toEqual([]);
  },

  "no hook had a fault to log"({ box }) {
    expect(box.log()).toBe("");
  },
};

describe.each(HOSTS)("%s", (host) => {
  const played = { host };
  let failed = "";

  async function play() {
    played.box?.[Symbol.dispose]();
    const box = withAllAgents({ files: { "check.sh": "echo 'Error: expected 429'; exit 1\n" } });
    Object.assign(played, { box, has: (path) => existsSync(join(box.cwd, path)) });
    for (const args of [
      ["memory", "add", MEMORY],
      ["guard", "add", "--command", "touch", "--reason", GUARD_REASON],
      ["config", "set", "first_turn.lock", "true", "--scope", "user"],
    ])
      expect(box.cli(args).stderr).toBe("");
    played.first = await runAgent(host, { ...box.place, turns: FIRST_SESSION });
    played.queued = box.cli(["memory", "list", "--pending", "--json"]).json;
    played.second = await runAgent(host, { ...box.place, turns: secondSession(host) });
  }
  afterAll(() => played.box?.[Symbol.dispose]());

  test.each(Object.keys(SCENARIOS))(
    "%s",
    async (name) => {
      // The scenarios share two sessions, so another try has to play them again.
      if (!played.second || failed === name) await play();
      failed = name;
      SCENARIOS[name](played);
      failed = "";
    },
    300_000,
  );
});
