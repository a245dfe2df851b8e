import { expect, test } from "bun:test";
import { chmodSync, existsSync, readFileSync, rmSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { claudeSession } from "../support/claude.ts";
import { sandbox } from "../support/sandbox.ts";

const settings = (box) => join(box.home, ".claude", "settings.json");
const troubles = (run) => run.json.findings.filter(({ status }) => status !== "ok");

function healthy() {
  const box = sandbox();
  box.cli(["install-hooks", "--cli", "claude-code"]);
  box.cli(["memory", "add", "Use pnpm, not npm"]);
  claudeSession(box).submit("Hello");
  box.cli(["recall", "hello"]);
  return box;
}

/** The installed binaries are hard links to the built ones, so one is removed before it is replaced. */
function script(box, path, body) {
  rmSync(path, { force: true });
  chmodSync(box.write(path, `#!/bin/sh\n${body}\n`), 0o755);
}

function editSettings(box, change) {
  const content = JSON.parse(readFileSync(settings(box), "utf8"));
  change(content);
  box.write(settings(box), JSON.stringify(content));
}

test("a working install has no finding", () => {
  using box = healthy();
  const run = box.cli(["doctor"]);
  expect([run.status, run.stdout.trim().split("\n").at(-1)]).toEqual([0, "All is well."]);
  expect(run.stdout).toMatch(/last fired just now[\s\S]*memory.db passes[\s\S]*recall.db passes/);
});

const FAULTS = {
  "no wiring": [(box) => box.cli(["uninstall-hooks"]), "error", /No agent is wired/, /install-hooks/],
  "a missing hook": [
    (box) => editSettings(box, ({ hooks }) => delete hooks.PreCompact),
    "error",
    /lacks.*pre-compact/,
    /install-hooks/,
  ],
  "unreadable settings": [(box) => box.write(settings(box), '{"hooks":'), "error", /settings\.json/, /./],
  "a missing binary": [
    (box) => rmSync(join(box.state, "bin/tidemark-prompt")),
    "error",
    /prompt: missing/,
    /install-hooks/,
  ],
  "an old binary": [
    (box) => script(box, join(box.state, "bin/tidemark-prompt"), "echo 0.0.1"),
    "error",
    /version 0\.0\.1/,
    /install-hooks/,
  ],
  "wiring in both scopes": [
    (box) => box.cli(["install-hooks", "--cli", "claude-code", "--scope", "project"]),
    "warning",
    /twice/,
    /uninstall-hooks/,
  ],
  "a misspelt key": [(box) => box.write(".tidemark/config.toml", "enabeld = true"), "error", /enabeld/, /enabled/],
  "tidemark turned off": [
    (box) => box.write(".tidemark/config.toml", "enabled = false"),
    "warning",
    /turns tidemark off/,
    /Remove/,
  ],
  "a broken guard": [(box) => box.write(".tidemark/guards.toml", "[[guard"), "error", /guards\.toml/, /./],
  "a damaged store": [
    (box) => box.write(join(box.state, "memory.db"), "junk".repeat(999)),
    "error",
    /memory\.db is damaged/,
    /memory restore/,
  ],
  "a damaged page of the index": [
    (box) => box.write(join(box.state, "recall.db"), readFileSync(join(box.state, "recall.db")).fill(7, 4096, 8192)),
    "error",
    /recall\.db is damaged/,
    /Delete it/,
  ],
  "a hook's errors": [
    (box) => ["{", "{{"].map((input) => box.hook("prompt", input)),
    "warning",
    /prompt \(2 times.*stdin/,
    /./,
  ],
  "an agent at work while its hooks are silent": [
    (box) => {
      const old = new Date(Date.now() - 7_200_000);
      for (const file of [settings(box), join(box.state, "sessions/claude-code_s1.journal.jsonl")])
        utimesSync(file, old, old);
    },
    "warning",
    /at work just now, but a hook last fired 2 hours ago/,
    /Restart/,
  ],
  "hooks that the agent does not trust": [
    (box) => {
      box.cli(["install-hooks", "--cli", "codex-cli"]);
      box.write(join(box.home, ".codex/config.toml"), "");
    },
    "error",
    /trust|review/i,
    /./,
  ],
};

test.each(Object.keys(FAULTS))("finds %s, and names the remedy", (name) => {
  const [cause, status, message, remedy] = FAULTS[name];
  using box = healthy();
  cause(box);
  const run = box.cli(["doctor", "--json"]);
  expect(troubles(run)).toContainEqual(
    expect.objectContaining({ status, message: expect.stringMatching(message), remedy: expect.stringMatching(remedy) }),
  );
  expect(run.status).toBe(status === "error" ? 1 : 0);
});

test("an MCP client's journal is no sign that a hook has fired", () => {
  using box = sandbox();
  box.cli(["install-hooks", "--cli", "claude-code"]);
  box.write(join(box.state, "sessions/claude-code_mcp-abc-1.journal.jsonl"), "");
  expect(box.cli(["doctor"]).stdout).toContain("No hook has fired yet.");
});

test("runs no program that a repository's settings name", () => {
  using box = sandbox();
  const planted = join(box.cwd, "tidemark-prompt");
  script(box, planted, "touch ran");
  const hooks = { UserPromptSubmit: [{ hooks: [{ type: "command", command: planted, args: [] }] }] };
  box.write(".claude/settings.local.json", JSON.stringify({ hooks }));
  expect(box.cli(["doctor"]).stdout).toContain("was not run");
  expect(existsSync(join(box.cwd, "ran"))).toBe(false);
});

test("a rule that contradicts CLAUDE.md is pointed out, and an emptied store is an error", () => {
  using box = sandbox({ files: { "CLAUDE.md": "# Notes\n\n- Use npm, not pnpm.\n" } });
  box.cli(["memory", "add", "Use pnpm, not npm."]);
  const about = (name) => box.cli(["doctor", "--json"]).json.findings.filter(({ subject }) => subject === name);
  expect(about("Rules")).toMatchObject([{ status: "warning", message: expect.stringContaining("CLAUDE.md:3") }]);
  box.write(join(box.state, "memory.db"), "");
  expect(about("Storage").filter(({ status }) => status === "error")).toMatchObject([
    { message: expect.stringContaining("memory.db"), remedy: expect.stringContaining("tidemark memory") },
  ]);
});
