import { expect, test } from "bun:test";
import { join } from "node:path";
import { codexCli } from "../../src/hosts/codex-cli/host.ts";
import { trustProblems } from "../../src/hosts/codex-cli/installer.ts";
import { shellCall, syntheticSession } from "../../src/hosts/codex-cli/synthetic.ts";
import { installed } from "../support/installed.ts";
import { block, sandbox } from "../support/sandbox.ts";

function codexSession(box, options = {}, id = "s1") {
  const transcript = join(box.home, ".codex", "sessions", "2026", "01", "01", `rollout-${id}.jsonl`);
  const session = syntheticSession({ id, cwd: box.cwd, transcript, ...options });
  const fire = (hook, fields) => box.hook(hook, session.payload(hook, fields), { host: "codex-cli" });
  return { ...session, fire, status: () => box.cli(["status", "--transcript", transcript, "--json"]).json };
}

test("running totals are not the fill", () => {
  using box = sandbox();
  const session = codexSession(box);
  for (let reply = 0; reply < 50; reply++) session.say("Done.", 40_000);
  expect(session.status()).toMatchObject({ tokens: 40_000, window: 258_400, compacts_at: 244_800, tier: "NOMINAL" });
});

test("in mid-turn the fill is current, and measured against the stated window", () => {
  using box = sandbox();
  const session = codexSession(box, { window: 475_000 });
  expect(session.fire("post-tool", session.shell("true", { tokens: 240_000 })).stdout).toBe("");
  expect(session.fire("post-tool", session.shell("true", { tokens: 340_000 })).context).toContain("WARNING");
});

test.each([
  ["model_auto_compact_token_limit = 100_000 # early", 100_000],
  ["model_auto_compact_token_limit = 900000", 244_800],
  ["# model_auto_compact_token_limit = 1\n[profiles.x]\nmodel_auto_compact_token_limit = 2", 244_800],
])("with %j it compacts at %d", (config, compacts_at) => {
  using box = sandbox();
  box.write(join(box.home, ".codex", "config.toml"), config);
  const session = codexSession(box);
  session.say("Done.", 98_000);
  expect(session.status()).toMatchObject({ compacts_at, tier: compacts_at === 100_000 ? "CRITICAL" : "NOMINAL" });
});

test("a configured window that is too large does not hide the compaction", () => {
  using box = sandbox({ env: { TIDEMARK_CONTEXT_MONITOR_CONTEXT_WINDOW_TOKENS: "1000000" } });
  const session = codexSession(box);
  session.say("Done.", 240_000);
  expect(session.status()).toMatchObject({ window: 1_000_000, compacts_at: 244_800, tier: "CRITICAL" });
});

test("answers hold only the keys that the host's schema has", () => {
  using box = sandbox();
  const session = codexSession(box);
  box.cli(["guard", "add", "--command", "git push", "--reason", "Only people push"]);
  session.prompt("Fix the login bug");
  expect(session.fire("pre-tool", shellCall("git push")).json.hookSpecificOutput).toEqual({
    hookEventName: "PreToolUse",
    permissionDecision: "deny",
    permissionDecisionReason: expect.stringContaining("Only people push"),
  });
  expect(session.fire("pre-compact", { trigger: "auto" }).json).toEqual({ systemMessage: expect.any(String) });
});

test("a plan that only the hook saw is in the resumption, and a subagent's is not", () => {
  using box = sandbox();
  const session = codexSession(box);
  const plan = (step) => ({ tool_name: "update_plan", tool_input: { plan: [{ step, status: "pending" }] } });
  session.prompt("Fix the login bug");
  session.fire("post-tool", plan("mend the cookie check"));
  session.fire("post-tool", { ...plan("look around"), agent_id: "a", transcript_path: join(box.dir, "other.jsonl") });
  session.fire("pre-compact", { trigger: "auto" });
  session.compact();
  const resumption = block(session.fire("session-start", { source: "compact" }).context, "resumption-context");
  expect(resumption).toContain("mend the cookie check");
  expect(resumption).not.toContain("look around");
});

test("subagents' rollouts are not listed", () => {
  using box = sandbox();
  const [main, child] = [codexSession(box), codexSession(box, {}, "s2")];
  main.prompt("Fix it");
  box.write(child.transcript, `${JSON.stringify({ type: "session_meta", payload: { source: { subagent: {} } } })}\n`);
  expect(codexCli.transcript.list(box.env).map(({ path }) => path)).toEqual([main.transcript]);
});

test("the installed hooks run, and the review is left to the user", () => {
  using box = installed("codex-cli");
  expect(box.cli(["test-hooks", "--json"]).json.filter(({ ok }) => !ok)).toEqual([]);
  const problems = () => trustProblems({ scope: "user", root: box.cwd, env: box.env });
  expect(problems()).toEqual([expect.stringContaining("not reviewed")]);
  box.write(join(box.home, ".codex", "config.toml"), "[features]\nhooks = false\n");
  expect(problems()[0]).toContain("switched off");
});
