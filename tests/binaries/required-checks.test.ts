import { describe, expect, test } from "bun:test";
import { chmodSync, rmSync } from "node:fs";
import { join } from "node:path";
import { syntheticSession as codexSession } from "../../src/hosts/codex-cli/synthetic.ts";
import { HOSTS } from "../../src/hosts/registry.ts";
import { pastMatches, suggestGuard } from "../../src/knowledge/guards/offer.ts";
import { openWorkspace } from "../../src/workspace/workspace.ts";
import { claudeSession } from "../support/claude.ts";
import { block, DIST, sandbox } from "../support/sandbox.ts";
import { WITHOUT_PRIVILEGE } from "../support/unprivileged.ts";

const bash = (command, more) => ({ tool_name: "Bash", tool_input: { command, ...more } });

function requiring(more, files = {}) {
  const guard = `[[guard]]\nrequire = "npm test"\nreason = "Keep it green."\n${more}\n`;
  return sandbox({ files: { "src/a.ts": "", ".gitignore": "dist\n", ".tidemark/guards.toml": guard, ...files } });
}

/** A Claude Code session in its first turn. */
function agentIn(box) {
  const session = claudeSession(box);
  session.submit("Fix the login");
  return {
    ...session,
    edit: (path, more) => session.fire("post-tool", { tool_name: "Edit", tool_input: { file_path: path }, ...more }),
    ran(command, { exit = 0, stdout = "", ...input } = {}) {
      const ending = exit
        ? { hook_event_name: "PostToolUseFailure", error: `Exit code ${exit}\n${stdout}` }
        : { tool_response: { stdout } };
      session.fire("post-tool", { ...bash(command, input), ...ending });
    },
    refusal(command) {
      const { stdout } = session.fire("pre-tool", bash(command));
      return stdout && (JSON.parse(stdout).hookSpecificOutput?.permissionDecisionReason ?? "");
    },
    stop: (fields) => session.fire("stop", { stop_hook_active: false, ...fields }),
  };
}

describe("a check before a command", () => {
  test("is owed from an edit until it passes", () => {
    using box = sandbox();
    const added = box.cli([
      "guard",
      "add",
      "--require",
      "npm test",
      "--before",
      "git commit",
      "--when",
      "src/**",
      "--reason",
      "Keep it green.",
    ]);
    expect(added.stdout).toContain("require `npm test` to pass before `git commit`, after edits to `src/**`");
    expect(box.cli(["guard", "test", "git commit -m x"]).stdout).toContain("`npm test` has to pass first");
    const agent = agentIn(box);
    agent.edit("README.md");
    expect(agent.refusal("git commit -m x")).toBe("");
    agent.edit("src/a.ts");
    expect(block(agent.refusal("git commit -m x"), "guard")).toMatch(
      /`npm test` has not passed.*src\/a.ts[\s\S]*green/,
    );
    expect(agent.stop().stdout).toBe("");
    agent.ran("npm test", { exit: 1 });
    expect(agent.refusal("git commit -m x")).toContain("`npm test` failed");
    agent.ran("npm run test -- --silent");
    expect(agent.refusal("git commit -m x")).toBe("");
    expect(agent.refusal("sed -i s/a/b/ src/a.ts && git commit -am x")).toContain("has not passed");
    agent.edit("src/b.ts", { agent_id: "helper" });
    expect(agent.refusal("git commit -m x")).toContain("src/b.ts");
    expect(box.cli(["guard", "list", "--json"]).json).toMatchObject([{ requires: ["npm test"], refusals: 4 }]);
  });

  test("may stand in the same line, if the command waits for it", () => {
    using box = requiring('before = "git commit"');
    box.git("init", "../stranger");
    const agent = agentIn(box);
    agent.edit("src/a.ts");
    const passing = [
      "npm test && git add -A && git commit -m x",
      "npm test > out.txt 2>&1 && git commit -m x",
      "set -o pipefail; npm test | tee out.txt && git commit -m x",
      "git commit --dry-run",
      "git -C ../stranger commit -m x",
      "echo git commit",
    ];
    const refused = [
      "npm test; git commit -m x",
      "npm test | tail && git commit -m x",
      "npm test --help && git commit -m x",
      "npm test && echo >> src/a.ts && git commit -am x",
      "git commit -m x && npm test",
    ];
    expect(passing.filter(agent.refusal)).toEqual([]);
    expect(refused.filter((line) => !agent.refusal(line))).toEqual([]);
  });

  test.each([
    ["npm test | tail", { stdout: "done" }, "exit code was hidden"],
    ["npm test | tail", { stdout: "2 failed, 3 passed" }, "failed"],
    ["npm test || true", {}, "exit code was hidden"],
    ["npm test", { run_in_background: true }, "exit code was hidden"],
    ["npm test && rm src/a.ts", {}, "has not passed"],
    ["npm test 2>&1 | tail -5", { stdout: "Tests: 5 passed" }, undefined],
    ["sed -i s/a/b/ src/a.ts && npm test && rm -rf dist && mkdir out && echo > /tmp/x", {}, undefined],
  ])("after %j %j", (command, ending, owed) => {
    using box = requiring('before = "git commit"');
    const agent = agentIn(box);
    agent.edit("src/a.ts");
    agent.ran(command, ending);
    expect(agent.refusal("git commit")).toEqual(owed ? expect.stringContaining(owed) : "");
  });

  test("sees a script's edit of a file that the command names", async () => {
    using box = requiring('before = "git commit"');
    const agent = agentIn(box);
    const script = "python3 - <<'EOF'\nrewrite('src/a.ts')\nEOF";
    agent.ran(script);
    expect(agent.refusal("git commit")).toBe("");
    box.write("src/a.ts", "changed");
    agent.ran(script);
    expect(agent.refusal("git commit")).toContain("src/a.ts");
    agent.ran("npm test");
    agent.ran("git add src/a.ts");
    expect(agent.refusal("git commit")).toBe("");
  });

  test("stands apart in each worktree, and each of several has to pass", () => {
    using box = sandbox();
    box.git("worktree", "add", "../tree");
    box.cli([
      "guard",
      "add",
      "--require",
      "make lint",
      "--require",
      "pytest",
      "--before",
      "git push",
      "--reason",
      "CI is slow.",
    ]);
    const agent = agentIn(box);
    agent.edit("../tree/a.py");
    expect(agent.refusal("git push")).toBe("");
    agent.ran("make lint && pytest");
    expect(agent.refusal("git -C ../tree push")).toContain("make lint");
    agent.ran("cd ../tree && make lint");
    expect(agent.refusal("git -C ../tree push")).toContain("pytest");
    agent.ran("cd ../tree && uv run pytest -q");
    expect(agent.refusal("git -C ../tree push")).toBe("");
  });
});

describe("a check before finishing", () => {
  test("sends the agent back once, then tells the user, and leaves later turns alone", () => {
    using box = requiring('before = "finish"');
    const agent = agentIn(box);
    expect(agent.stop().stdout).toBe("");
    agent.edit("src/a.ts");
    expect(agent.stop({ background_tasks: [{ type: "subagent", status: "running" }] }).stdout).toBe("");
    expect(block(agent.stop().context, "guard")).toMatch(/`npm test` has not passed[\s\S]*green/);
    agent.edit("src/b.ts");
    // Not even a host that forgets to mark the second stop gets a second round.
    const second = agent.stop();
    expect([second.context, second.notice]).toEqual(["", expect.stringContaining("`npm test` has not passed")]);
    agent.submit("Why?");
    expect(agent.stop().stdout).toBe("");
    agent.submit("Go on");
    agent.ran("echo x >> src/a.ts");
    expect(agent.stop().context).toContain("npm test");
    agent.ran("npm test");
    expect(agent.stop({ stop_hook_active: true }).stdout).toBe("");
  });

  test("is not owed after an interrupt, a failed edit or a file outside the work", () => {
    using box = requiring('before = "finish"');
    const agent = agentIn(box);
    agent.edit("src/a.ts");
    agent.submit("Stop, what are you doing?");
    agent.edit("src/a.ts", { hook_event_name: "PostToolUseFailure", error: "No match" });
    for (const path of [join(box.dir, "plan.md"), "dist/a.js", ".git/MESSAGE"]) agent.edit(path);
    expect(agent.stop().stdout).toBe("");
  });

  test.each([
    ["that only warns", 'action = "warn"', {}],
    ["after another hook's send-back", "", { stop_hook_active: true }],
  ])("%s tells the user alone", (_, more, fields) => {
    using box = requiring(`before = "finish"\n${more}`);
    const agent = agentIn(box);
    agent.edit("src/a.ts");
    const { context, notice } = agent.stop(fields);
    expect([context, notice]).toEqual(["", expect.stringContaining("npm test")]);
  });

  test("sends nobody back when that cannot be remembered", () => {
    using box = requiring('before = "finish"');
    const agent = agentIn(box);
    agent.edit("src/a.ts");
    chmodSync(join(box.state, "sessions/claude-code_s1.journal.jsonl"), 0o400);
    const input = JSON.stringify(agent.payload("stop", { stop_hook_active: false }));
    const { context, notice } = box.run([...WITHOUT_PRIVILEGE, join(DIST, "tidemark-stop")], { input });
    expect([context, notice]).toEqual(["", expect.stringContaining("npm test")]);
  });

  test.each([
    ["passed", 0, "", false, false],
    ["failed without a word", 1, "", false, true],
    ["passed, though it printed a failure", 0, "1 failed as expected", false, false],
    ["failed, and no transcript is kept", 1, "1 failing", true, true],
  ])("on Codex, where it %s", (_, exit, output, isEphemeral, isOwed) => {
    using box = requiring('before = "finish"');
    const session = codexSession({ id: "c1", cwd: box.cwd, transcript: join(box.home, "rollout-1.jsonl") });
    const fire = (hook, fields) => box.hook(hook, session.payload(hook, fields), { host: "codex-cli" });
    session.shell("npm test", { exit: 1 - exit });
    fire("post-tool", session.edit("src/a.ts"));
    fire("post-tool", { tool_name: "Bash", tool_input: { command: "npm test" }, tool_response: output });
    session.shell("npm test", { exit, output });
    if (isEphemeral) rmSync(session.transcript);
    expect(fire("stop", { stop_hook_active: false }).stdout.includes('"decision":"block"')).toBe(isOwed);
  });
});

test.each([
  [["--require", "npm test"], "require needs before"],
  [["--require", "npm test", "--before", "commit"], '"git commit"'],
  [["--require", "a && b", "--before", "finish"], "list each command"],
  [["--command", "a", "--when", "src/**"], "go with require"],
])("guard add %j names the fault", (args, fault) => {
  using box = sandbox();
  expect(box.cli(["guard", "add", ...args, "--reason", "No."]).stderr).toContain(fault);
});

test("an offer finds the project's command, and the times that past sessions went without it", () => {
  using box = sandbox({ files: { "package.json": '{"scripts":{"lint":"x","test":"y"}}', "pnpm-lock.yaml": "" } });
  const past = claudeSession(box);
  for (const [index, check] of ["pnpm run lint", "pnpm test", "ls"].entries()) {
    past.prompt("Go on");
    past.edit(`src/${index}.ts`);
    past.shell(check);
    past.shell(`git commit -m ${index}`);
    past.say("Done.");
  }
  const runtime = { workspace: openWorkspace(box.cwd, box.env), hosts: HOSTS, deadline: Infinity, log: console.error };
  const tripped = (rule) =>
    pastMatches(runtime, suggestGuard(rule, { root: box.cwd }))
      .map(({ text }) => text)
      .sort();
  expect(tripped("Always run the linter before committing")).toEqual(["git commit -m 1", "git commit -m 2"]);
  expect(tripped("Run the tests before you say that you are done")).toEqual([
    "a turn ended without pnpm test, after an edit of src/0.ts",
    "a turn ended without pnpm test, after an edit of src/2.ts",
  ]);
});
