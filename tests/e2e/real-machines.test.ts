import { expect, setDefaultTimeout, test } from "bun:test";
import { join } from "node:path";
import { trustProblems } from "../../src/hosts/codex-cli/installer.ts";
import { sandbox } from "../support/sandbox.ts";
import { runAgent } from "./harness/index.ts";

setDefaultTimeout(120_000);

const firstRequest = async (host, home, cwd) =>
  (await runAgent(host, { home, cwd, turns: [{ prompt: "Say hello" }] })).requests[0];

test.each(["claude-code", "codex-cli"])("%s runs project hooks and tools in a linked worktree", async (host) => {
  using box = sandbox();
  const cwd = join(box.dir, "topic");
  box.git("worktree", "add", "-q", cwd);
  box.cli(["install-hooks", "--cli", host, "--scope", "project"], { cwd });
  const request = await firstRequest(host, box.home, cwd);
  expect(request.text).toMatch(/[<[]project-context/);
  if (host === "codex-cli") expect(trustProblems({ scope: "project", root: cwd, env: box.env })).toEqual([]);
  else expect(JSON.stringify(request)).toContain("mcp__tidemark");
});

test.each([
  ["claude-code", ".claude/settings.json"],
  ["codex-cli", ".codex/hooks.json"],
  ["gemini-cli", ".gemini/settings.json"],
])("%s runs the hooks that an upgrade has spelled with $HOME", async (host, file) => {
  using box = sandbox();
  const own = { type: "command", command: "$HOME/.tidemark/bin/tidemark hook prompt" };
  box.write(join(box.home, file), JSON.stringify({ hooks: { SessionStart: [{ hooks: [own] }] } }));
  box.cli(["install-hooks", "--cli", host]);
  expect(JSON.stringify(JSON.parse(box.read(join(box.home, file))).hooks)).not.toContain(box.home);
  expect((await firstRequest(host, box.home, box.cwd)).text).toMatch(/[<[]project-context/);
});
