import { describe, expect, test } from "bun:test";
import {
  chmodSync,
  copyFileSync,
  existsSync,
  linkSync,
  lstatSync,
  mkdirSync,
  rmSync,
  statSync,
  symlinkSync,
} from "node:fs";
import { join } from "node:path";
import { PRE_TOOL_MATCHER } from "../../src/hosts/claude-code/tools.ts";
import { claudeSession } from "../support/claude.ts";
import { DIST, sandbox } from "../support/sandbox.ts";

const INSTALL = ["install-hooks", "--cli", "claude-code"];
const settingsOf = (box) => join(box.home, ".claude/settings.json");
const THEIRS = `{
    "model": "opus",
    "permissions": { "deny": ["Read(.env)"] },
    "hooks": {
        "Stop": [],
        "PreToolUse": [{ "matcher": "Bash", "hooks": [{ "type": "command", "command": "tidemark status >> log" }] }]
    },
    "statusLine": { "type": "command", "command": "echo \\"it's $(head -c 15)\\"", "padding": 1 },
    "env": { "A": "1" }
}
`;

test("adds only our entries, with a backup, and repeating changes nothing", () => {
  using box = sandbox();
  const path = box.write(settingsOf(box), THEIRS);
  const { stdout } = box.cli(INSTALL);
  expect(stdout).toMatch(/read back:[\s\S]*PreCompact[\s\S]*<quality-framework>.*quality\.enabled/);
  const [installed, before] = [box.read(path), JSON.parse(THEIRS)];
  const after = JSON.parse(installed);
  expect(Object.keys(after)).toEqual(Object.keys(before));
  expect({ ...after, hooks: before.hooks }).toEqual(before);
  expect(after.hooks.PreToolUse).toEqual([
    before.hooks.PreToolUse[0],
    {
      matcher: PRE_TOOL_MATCHER,
      hooks: [{ type: "command", command: join(box.state, "bin/tidemark-pre-tool"), args: [], timeout: 5 }],
    },
  ]);
  expect(box.read(`${path}.tidemark-backup`)).toBe(THEIRS);
  expect(box.cli(INSTALL).stdout).toContain("already up to date");
  expect(box.read(path)).toBe(installed);
  box.cli(["uninstall-hooks"]);
  expect(box.read(path)).toBe(THEIRS);
  expect(existsSync(join(box.home, ".claude.json"))).toBe(false);
});

test("uninstalling keeps what the user has changed since", () => {
  using box = sandbox();
  const path = box.write(settingsOf(box), THEIRS);
  box.cli([...INSTALL, "--allow-tools", "--statusline"]);
  expect(JSON.parse(box.read(path)).permissions.allow).toEqual(["mcp__tidemark"]);
  box.write(path, box.read(path).replace('"opus"', '"sonnet"'));
  box.cli(["uninstall-hooks"]);
  expect(JSON.parse(box.read(path))).toEqual({ ...JSON.parse(THEIRS), model: "sonnet" });
});

test.each([
  ["a trailing comma", '{\n  "model": "opus",\n}'],
  ["a comment", '// mine\n{ "model": "opus" }'],
  ["a cut", '{ "model": "op'],
  ["a list", "[]"],
  ["hooks of the wrong shape", '{ "hooks": { "PreToolUse": {} } }'],
])("refuses settings with %s, and changes nothing", (_name, content) => {
  using box = sandbox();
  const path = box.write(settingsOf(box), content);
  const result = box.cli(INSTALL);
  expect(result.status).toBe(1);
  expect(result.stderr).toContain(path);
  expect(box.read(path)).toBe(content);
  expect(existsSync(join(box.home, ".claude.json"))).toBe(false);
});

test("keeps a link, a mode, a BOM and CRLF", () => {
  using box = sandbox();
  const original = `\ufeff${THEIRS.replaceAll("\n", "\r\n")}`;
  const target = box.write(join(box.home, "dotfiles/claude.json"), original);
  chmodSync(target, 0o640);
  mkdirSync(join(box.home, ".claude"));
  symlinkSync(target, settingsOf(box));
  box.cli(INSTALL);
  expect(lstatSync(settingsOf(box)).isSymbolicLink()).toBe(true);
  expect(statSync(target).mode & 0o777).toBe(0o640);
  expect(box.read(target)).toMatch(/^\ufeff[\s\S]*tidemark-prompt/);
  expect(box.read(target)).not.toMatch(/[^\r]\n/);
  box.cli(["uninstall-hooks"]);
  expect(box.read(target)).toBe(original);
});

test("a dry run writes nothing", () => {
  using box = sandbox();
  expect(box.cli([...INSTALL, "--dry-run"]).stdout).toContain(`would create ${settingsOf(box)}`);
  expect([existsSync(settingsOf(box)), existsSync(box.state)]).toEqual([false, false]);
});

test("the project's scope uses its uncommitted settings, and git stays clean", () => {
  using box = sandbox();
  box.cli([...INSTALL, "--scope", "project"]);
  expect(box.read(".claude/settings.local.json")).toContain("tidemark-session-start");
  expect(existsSync(settingsOf(box))).toBe(false);
  expect(box.git("status", "--porcelain")).toBe("");
});

test("works under an awkward home of the user's choosing, which the hooks then find by themselves", () => {
  using box = sandbox();
  const home = join(box.dir, "a b/it's (x86) $é");
  box.cli([...INSTALL, "--statusline"], { env: { TIDEMARK_HOME: home } });
  const trials = box.cli(["test-hooks", "--json"]).json;
  expect(trials.map(({ ok }) => ok)).toEqual(Array(9).fill(true));
  expect(trials[0]).toMatchObject({ event: "SessionStart", result: "project-context, quality-framework" });
  const { command } = JSON.parse(box.read(settingsOf(box))).statusLine;
  expect(box.run(["sh", "-c", command], { input: '{"session_id":"s1"}' }).stdout).toContain("fill unknown");
  expect([existsSync(join(home, "sessions")), existsSync(box.state)]).toEqual([true, false]);
});

test("the CLI alone wires itself, the suite upgrades that in place, and test-hooks sees a missing binary", () => {
  using box = sandbox();
  const alone = join(box.dir, "tidemark");
  try {
    linkSync(join(DIST, "tidemark"), alone);
  } catch {
    copyFileSync(join(DIST, "tidemark"), alone);
  }
  const prompts = () => JSON.parse(box.read(settingsOf(box))).hooks.UserPromptSubmit.flatMap(({ hooks }) => hooks);
  box.run([alone, ...INSTALL]);
  rmSync(alone);
  expect(prompts()).toMatchObject([{ command: join(box.state, "bin/tidemark"), args: ["hook", "prompt"] }]);
  expect(box.cli(["test-hooks"]).stdout).toContain("quality-reinforcement, context-monitor");
  box.cli(INSTALL);
  expect(prompts()).toMatchObject([{ command: join(box.state, "bin/tidemark-prompt"), args: [] }]);
  rmSync(join(box.state, "bin/tidemark-prompt"));
  expect(box.cli(["test-hooks"])).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("tidemark-prompt is missing"),
  });
});

describe("the status line", () => {
  const figures = (used, percent) => ({
    hook_event_name: undefined,
    model: { id: "claude-opus-5-6" },
    context_window: {
      context_window_size: 1_000_000,
      current_usage: { input_tokens: 5, cache_read_input_tokens: used - 5 },
      used_percentage: percent,
    },
  });

  test("shows the fill in its tier's colour, the distance and the checkpoint", () => {
    using box = sandbox();
    const session = claudeSession(box, "s1", { model: "claude-opus-5-6" });
    session.fire("pre-compact");
    const line = (env) => session.fire("statusline", figures(300_000, 75), { env }).stdout;
    expect(line({ NO_COLOR: "1" })).toBe("████████░░ 75% WARNING · 67k to compaction · cx-001");
    expect(line({})).toStartWith("\u001b[33m");
  });

  test("its figures reach the hooks only while they are fresher than the transcript", async () => {
    using box = sandbox();
    const session = claudeSession(box, "s1", { model: "claude-opus-5-6" });
    session.say("Done.", 100_000);
    session.fire("statusline", figures(290_000, 73));
    expect(session.fire("prompt").context).toContain("290k of 400k");
    await Bun.sleep(20);
    session.say("Done.", 295_000);
    expect(session.fire("prompt").context).toContain("295k of 400k");
  });

  test("its percentage reveals a window that was set on the command line", () => {
    using box = sandbox();
    const session = claudeSession(box, "s1", { model: "claude-opus-5-6" });
    session.fire("statusline", figures(125_000, 50));
    expect(session.fire("prompt").context).toContain("125k of 250k");
  });

  test.each(["user", "project"])("at %s scope it wraps the user's own, once", (scope) => {
    using box = sandbox();
    box.write(settingsOf(box), THEIRS);
    const path = scope === "user" ? settingsOf(box) : join(box.cwd, ".claude/settings.local.json");
    for (const flags of [["--statusline"], ["--statusline"], []]) box.cli([...INSTALL, "--scope", scope, ...flags]);
    const { command } = JSON.parse(box.read(path)).statusLine;
    const shown = (env) => box.run(["sh", "-c", command], { input: '{"session_id":"s1"}', env }).stdout;
    expect(shown({ NO_COLOR: "1" })).toBe(`it's {"session_id":"\n░░░░░░░░░░ fill unknown`);
    expect(shown({ TIDEMARK_DISABLE: "1" })).toBe(`it's {"session_id":"\n`);
    box.cli(["uninstall-hooks", "--scope", scope]);
    expect(box.read(settingsOf(box))).toBe(THEIRS);
    expect(existsSync(join(box.cwd, ".claude/settings.local.json"))).toBe(false);
  });
});
