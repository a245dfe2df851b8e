import { expect, setDefaultTimeout, test } from "bun:test";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { trustProblems } from "../../src/hosts/codex-cli/installer.ts";
import { installed } from "../support/installed.ts";
import { block } from "../support/sandbox.ts";
import { LIMITS, runAgent } from "./harness/index.ts";

setDefaultTimeout(120_000);

const run = (box, turns, options = {}) => runAgent("codex-cli", { home: box.home, cwd: box.cwd, turns, options });
const problems = (box, scope = "user") => trustProblems({ scope, root: box.cwd, env: box.env });
const HELLO = [{ prompt: "Say hello" }];

test.each(["user", "project"])("%s hooks wait for the review, which a second install does not undo", async (scope) => {
  using box = installed("codex-cli", { args: ["--scope", scope] });
  expect((await run(box, HELLO, { trustHooks: false })).requests[0].text).not.toContain("<project-context>");
  expect(problems(box, scope)).toEqual([expect.stringContaining("not reviewed")]);
  await run(box, []);
  expect(problems(box, scope)).toEqual([]);

  box.cli(["install-hooks", "--cli", "codex-cli", "--scope", scope]);
  expect((await run(box, HELLO, { trustHooks: false })).requests[0].text).toContain("<project-context>");
});

test("uninstalling leaves the user's later hook trusted", async () => {
  using box = installed("codex-cli");
  const file = join(box.home, ".codex", "hooks.json");
  const settings = JSON.parse(box.read(file));
  settings.hooks.UserPromptSubmit.push({ hooks: [{ type: "command", command: "echo my own hook" }] });
  box.write(file, JSON.stringify(settings, null, 2));
  await run(box, []);
  box.cli(["uninstall-hooks"]);

  const [request] = (await run(box, HELLO, { trustHooks: false })).requests;
  expect(request.text).toContain("my own hook");
  expect(request.text).not.toContain("<project-context>");
  expect(box.read(join(box.home, ".codex", "config.toml"))).not.toContain("mcp_servers");
});

test.each([
  ["in code mode", undefined],
  ["with direct calls", "gpt-5.5"],
])("%s, a compaction in mid-turn is warned of and resumed from", async (_name, model) => {
  using box = installed("codex-cli");
  const { window, compactsAt } = LIMITS["codex-cli"];
  const replies = [
    { tool: "todo", items: [{ text: "mend the cookie check", status: "in_progress" }] },
    { tool: "write", path: "login.ts", content: "export {};\n", usage: window * 0.72 },
    { tool: "shell", command: "echo 'Error: stale cookie'; exit 3", usage: compactsAt + 500 },
    { text: "One test still fails." },
  ];
  const session = await run(box, [{ prompt: "Fix the login bug in the session code", replies }], { model });

  expect(session.requests.findLast(({ kind }) => kind === "compact").text).toContain("WARNING");
  const resumption = block(session.requests.at(-1).text, "resumption-context");
  for (const fact of ["login.ts", "mend the cookie check", "Error: stale cookie"]) expect(resumption).toContain(fact);
  expect(session.output).toContain("checkpoint cx-001 saved");
  expect(session.output).not.toContain("hook error");
  expect(box.cli(["snapshot", "--transcript", session.transcriptPath, "--json"]).json).toMatchObject({
    prompts: ["Fix the login bug in the session code"],
    compactions: 1,
    failing: [{ exit_code: 3 }],
  });
  expect(box.log()).toBe("");
});

test("a guard refuses a patch, also one sent through the shell or by a subagent", async () => {
  using box = installed("codex-cli");
  box.cli(["guard", "add", "--path", "*.lock", "--reason", "Lockfiles are generated"]);
  const write = { tool: "write", path: "a.lock", content: "x\n" };
  const heredoc = "apply_patch <<'END'\n*** Begin Patch\n*** Add File: a.lock\n+x\n*** End Patch\nEND";
  const replies = [
    write,
    { tool: "shell", command: heredoc },
    { tool: "subagent", prompt: "Write it", replies: [write, { text: "I was refused." }] },
  ];
  const session = await run(box, [{ prompt: "Write the lockfile", replies }]);

  expect(await Bun.file(join(box.cwd, "a.lock")).exists()).toBe(false);
  expect(session.requests[2].text.split("Lockfiles are generated").length).toBeGreaterThan(2);
  expect(session.requests.findLast(({ kind }) => kind === "subagent").text).toContain("Lockfiles are generated");
  expect(box.cli(["snapshot", "--json"]).json).toMatchObject({
    files_edited: [],
    subagents: [{ result: "I was refused." }],
  });
});

test("a patch that is sent from another folder is guarded by its own path", async () => {
  using box = installed("codex-cli", { files: { "gen/keep": "" } });
  box.cli(["guard", "add", "--path", "gen/**", "--reason", "It is generated"]);
  const cmd = "apply_patch <<'END'\n*** Begin Patch\n*** Add File: a.ts\n+x\n*** End Patch\nEND";
  const replies = [{ tool: "native", name: "exec_command", input: { cmd, workdir: "gen" } }];
  const { requests } = await run(box, [{ prompt: "Write it", replies }], { model: "gpt-5.5" });
  expect(requests.at(-1).text).toContain("It is generated");
  expect(await Bun.file(join(box.cwd, "gen/a.ts")).exists()).toBe(false);
});

test("with the binaries deleted, no command hook fails", async () => {
  using box = installed("codex-cli");
  box.cli(["config", "set", "install.mcp_hooks", "false"]);
  box.cli(["install-hooks", "--cli", "codex-cli"]);
  rmSync(box.state, { recursive: true });
  // More than a pipe holds, and nobody reads it.
  const content = `${"x".repeat(100_000)}\n`;
  const session = await run(box, [{ prompt: "Write it", replies: [{ tool: "write", path: "a.txt", content }] }]);
  expect(box.read("a.txt")).toBe(content);
  expect(session.output).not.toContain("hook error");
});
