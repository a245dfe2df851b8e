import { expect, setDefaultTimeout, test } from "bun:test";
import { chmodSync, existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { blocks } from "../support/agents.ts";
import { claudeSession } from "../support/claude.ts";
import { installed } from "../support/installed.ts";
import { DIST, sandbox } from "../support/sandbox.ts";
import { runAgent } from "./harness/index.ts";

setDefaultTimeout(120_000);

const CLAUDE_SETTINGS = ".claude/settings.local.json";
const forProject = (box, host) => box.cli(["install-hooks", "--cli", host, "--scope", "project"]);

async function touchFile(host, box) {
  const turns = [{ prompt: "Make the file", replies: [{ tool: "shell", command: "touch made" }] }];
  const run = await runAgent(host, { home: box.home, cwd: box.cwd, turns, options: { scripted: true } });
  expect(existsSync(join(box.cwd, "made"))).toBe(true);
  return run;
}

test("copilot-cli, running Claude Code's hooks of 0.1.0 beside its own, takes its work over once, as itself", async () => {
  using box = sandbox();
  for (const host of ["claude-code", "copilot-cli"]) forProject(box, host);
  const withoutShells = (key, value) => (key === "bash" || key === "powershell" ? undefined : value);
  box.write(CLAUDE_SETTINGS, JSON.stringify(JSON.parse(box.read(CLAUDE_SETTINGS)), withoutShells));
  const earlier = claudeSession(box);
  earlier.start();
  earlier.submit("Add rate limiting to the login route");
  earlier.edit("limiter.ts");
  earlier.end();
  const filed = () => readdirSync(join(box.state, "sessions")).filter((name) => !name.startsWith("copilot-cli_"));
  const before = filed();

  const { requests, output } = await touchFile("copilot-cli", box);
  expect(blocks(requests.at(-1), "project-context")).toHaveLength(1);
  expect(blocks(requests.at(-1), "last-session")).toEqual([expect.stringMatching(/Claude Code.*limiter\.ts/s)]);
  expect(requests[0].text).toContain("tidemark-memory_learn");
  expect(output.trim()).toBe("Done.");
  expect(filed()).toEqual(before);
  expect(box.log()).toBe("");
});

test("copilot-cli refuses no call once the binaries are gone, and Claude Code reads the same settings", async () => {
  using box = installed("copilot-cli");
  forProject(box, "claude-code");
  expect(blocks((await touchFile("claude-code", box)).requests[0], "project-context")).toHaveLength(1);
  for (const path of [join(box.cwd, "made"), join(box.state, "bin")]) rmSync(path, { recursive: true });
  await touchFile("copilot-cli", box);
});

test("copilot-cli asks the pre-tool hook about a GPT model's patch, and not about a read", async () => {
  using box = sandbox({ files: { "notes.txt": "words on disk" } });
  box.cli(["install-hooks", "--cli", "copilot-cli"]);
  box.cli(["guard", "add", "--path", "*.lock", "--reason", "It is generated."]);
  const hook = join(box.state, "bin", "tidemark-pre-tool");
  rmSync(hook);
  chmodSync(box.write(hook, `#!/bin/sh\necho asked >>"$HOME/asked"\nexec '${DIST}/tidemark-pre-tool' "$@"\n`), 0o755);
  const input = "*** Begin Patch\n*** Add File: deps.lock\n+x\n*** End Patch";
  const replies = [
    { tool: "read", path: "notes.txt" },
    { tool: "native", name: "apply_patch", input: { input } },
  ];
  const options = { model: "gpt-5.4", scripted: true };
  const run = await runAgent("copilot-cli", {
    home: box.home,
    cwd: box.cwd,
    options,
    turns: [{ prompt: "Go", replies }],
  });
  expect(run.requests.at(-1).text).toMatch(/words on disk.*It is generated/s);
  expect(existsSync(join(box.cwd, "deps.lock"))).toBe(false);
  expect(box.read(join(box.home, "asked"))).toBe("asked\n");
});
