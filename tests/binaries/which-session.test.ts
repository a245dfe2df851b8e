import { describe, expect, test } from "bun:test";
import { join } from "node:path";
import { syntheticSession as codexSession } from "../../src/hosts/codex-cli/synthetic.ts";
import { claudeSession } from "../support/claude.ts";
import { block, sandbox } from "../support/sandbox.ts";

const GOAL = "Add rate limiting to the login route. Never touch the pelican module.";
const QUESTION = "Which ocean is the deepest one on the planet?";

/** One turn with its hooks, in the agent's environment `env`. */
function work(box, id, prompt, { env, edits } = {}) {
  const session = claudeSession(box, id);
  const start = session.fire("session-start", { source: "startup" }, { env });
  session.fire("prompt", { prompt }, { env });
  session.prompt(prompt);
  if (edits) session.edit(edits);
  session.say("Done.");
  return { ...session, told: start.context, end: () => session.fire("session-end", {}, { env }) };
}

describe("a scripted run", () => {
  const script = { CLAUDE_CODE_ENTRYPOINT: "sdk-cli", CLAUDE_CODE_SESSION_ATTENDED: "0" };
  test.each([
    ["that only asks leaves the real work in place", { env: script }, GOAL],
    ["inside a session's shell does too", { env: { ...script, CLAUDE_CODE_ENTRYPOINT: "cli" } }, GOAL],
    ["that edits is work", { env: script, edits: "ocean.md" }, QUESTION],
    ["is not an editor's session", { env: { ...script, CLAUDE_CODE_ENTRYPOINT: "sdk-ts" } }, QUESTION],
  ])("%s", (_name, options, expected) => {
    using box = sandbox();
    work(box, "real", GOAL).end();
    const run = work(box, "run", QUESTION, options);
    run.end();
    expect(block(run.told, "last-session")).toContain(GOAL);
    expect(box.cli(["resume"]).stdout).toContain(expected);
    expect(block(claudeSession(box, "next").start().context, "last-session")).toContain(expected);
  });

  test.each([
    ["does not count the edits that it inherits", undefined, false],
    ["counts its own edit of an inherited file", "login.ts", true],
  ])("that only steers %s", (_name, edits, isLast) => {
    using box = sandbox();
    work(box, "real", GOAL, { edits: "login.ts" }).end();
    work(box, "run", "From now on always use pnpm, not npm.", { env: script, edits }).end();
    const last = block(claudeSession(box, "next").start().context, "last-session");
    expect(last).toContain("login.ts");
    expect(last.includes("pnpm")).toBe(isLast);
  });

  test("is told of a waiting checkpoint, and leaves it for the user", () => {
    using box = sandbox();
    const real = work(box, "real", GOAL);
    real.fire("pre-compact", { trigger: "auto" });
    real.end();
    const run = work(box, "run", QUESTION, { env: script });
    run.end();
    for (const told of [run.told, claudeSession(box, "next").start().context])
      expect(block(told, "resumption-context")).toContain(GOAL);
  });
});

test.each([
  ["by its process", { CLAUDE_PID: String(process.pid) }, { CLAUDE_PID: String(process.ppid) }],
  ["by its end", {}, {}],
])("/clear names the cleared session %s, not a newer neighbour", (_name, env, neighbours) => {
  using box = sandbox();
  const cleared = work(box, "cleared", GOAL, { env });
  work(box, "neighbour", "Rewrite the billing page in plain HTML.", { env: neighbours });
  cleared.end();
  const told = block(
    claudeSession(box, "next").fire("session-start", { source: "clear" }, { env }).context,
    "last-session",
  );
  expect(told).toContain("Add rate limiting");
});

test("a session that enters a worktree is in it, and one that enters another repository is not", () => {
  using box = sandbox();
  const tree = join(box.cwd, ".claude/worktrees/x");
  box.git("worktree", "add", "-q", "-b", "feature-x", tree);
  box.git("init", "-q", "-b", "other", "vendor");
  const env = { CLAUDE_PROJECT_DIR: box.cwd };
  const session = work(box, "s1", GOAL, { env });
  const placeAt = (cwd) =>
    block(session.fire("session-start", { source: "compact", cwd }, { env }).context, "project-context");
  expect(placeAt(join(box.cwd, "vendor"))).toContain("Branch: main");
  expect(placeAt(tree)).toContain(`Root: ${tree}\nBranch: feature-x`);
});

test("a subagent is told the constraints that stand", () => {
  using box = sandbox();
  const session = work(box, "s1", GOAL);
  session.prompt("Never use the walrus operator.");
  session.rewind();
  session.prompt("go on");
  const { context } = session.fire("session-start", { hook_event_name: "SubagentStart", agent_id: "a1" });
  expect(block(context, "session-constraints")).toContain("Never touch the pelican module.");
  expect(context).not.toMatch(/walrus|rate limiting/);
});

test("sessions that no hook saw can be resumed and inspected", () => {
  using box = sandbox();
  const mine = claudeSession(box, "0a1b2c3d-mine", { now: () => Date.now() - 60_000 });
  mine.prompt(GOAL);
  mine.say("Done.", 50_000);
  const transcript = join(box.home, ".codex/sessions/2026/01/01/rollout-2026-01-01T00-00-00-9f8e7d6c.jsonl");
  const elsewhere = codexSession({ id: "9f8e7d6c", cwd: box.home, transcript });
  elsewhere.prompt("Rewrite the billing page in plain HTML.");
  elsewhere.say("Done.", 70_000);

  expect(box.cli(["resume"]).stdout).toContain(GOAL);
  expect(box.cli(["status", "--json"]).json).toMatchObject({ session: mine.id, tokens: 50_000 });
  expect(box.cli(["resume", "--session", "9f8e"]).stdout).toContain("billing page");
  expect(box.cli(["status", "--session", "9f8e7d6c", "--json"]).json).toMatchObject({
    host: "codex-cli",
    tokens: 70_000,
  });
  expect(box.cli(["status", "--session", "beef"]).stderr).toContain('no session "beef"');
});
