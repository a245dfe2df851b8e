import { describe, expect, test } from "bun:test";
import { chmodSync, existsSync, lstatSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { statusCommand } from "../../src/hosts/claude-code/status-line.ts";
import { checkMachine } from "../../src/ops/doctor/machine.ts";
import { claudeSession } from "../support/claude.ts";
import { DIST, sandbox } from "../support/sandbox.ts";

const install = (host, ...more) => ["install-hooks", "--cli", host, ...more];
const lastLine = ({ stdout }) => stdout.trimEnd().split("\n").at(-1);
const findings = (box, options) => box.cli(["doctor", "--json"], options).json.findings;
const said = (box, options) => JSON.stringify(findings(box, options));

describe("the profile", () => {
  test("a first install selects quiet and says how to get full; a second leaves the choice alone", () => {
    using box = sandbox();
    box.cli(install("claude-code", "--dry-run"));
    expect(existsSync(box.state)).toBe(false);
    expect(box.cli(install("claude-code")).stdout).toContain("tidemark config set profile full");
    expect(box.read(join(box.state, "config.toml"))).toContain('profile = "quiet"');
    expect(said(box)).toContain("The profile is quiet");
    box.cli(["config", "set", "profile", "full"]);
    box.cli(install("claude-code"));
    expect(box.cli(["config", "get", "profile"]).stdout).toBe("full\n");
  });

  test("the plugin's first start selects quiet too; other binaries with no config keep full", () => {
    using box = sandbox();
    const plugin = join(box.dir, "plugin");
    mkdirSync(plugin);
    symlinkSync(DIST, join(plugin, "bin"));
    const start = (id, env) => claudeSession(box, id).fire("session-start", { source: "startup" }, { env });
    const elsewhere = join(box.dir, "other-home");
    expect(start("s0", { TIDEMARK_HOME: elsewhere }).notice).not.toContain("profile");
    expect(start("s1", { TIDEMARK_HOME: elsewhere, CLAUDE_PLUGIN_ROOT: plugin }).notice).not.toContain("profile");
    expect(existsSync(join(elsewhere, "config.toml"))).toBe(false);
    expect(start("s2", { CLAUDE_PLUGIN_ROOT: plugin }).notice).toMatch(/config set profile full.*PATH.*\.profile/);
    expect(box.cli(["config", "get", "profile"]).stdout).toBe("quiet\n");
    expect(start("s3", { CLAUDE_PLUGIN_ROOT: plugin }).notice).not.toContain("profile");
  });

  test("an upgrade keeps full, adds the stop hook, and says that Codex asks again", () => {
    using box = sandbox();
    box.cli(install("codex-cli"));
    const path = join(box.home, ".codex/hooks.json");
    const { Stop, ...released } = JSON.parse(box.read(path)).hooks;
    box.write(path, JSON.stringify({ hooks: released }));
    box.run(["rm", join(box.state, "config.toml")]);
    expect(box.cli(install("codex-cli")).stdout).toContain("trust again, for the new stop hook");
    expect(JSON.parse(box.read(path)).hooks).toEqual({ ...released, Stop });
    expect(existsSync(join(box.state, "config.toml"))).toBe(false);
    expect(said(box)).toContain("tidemark config set profile quiet");
  });
});

describe("the command", () => {
  test.each(
    [
      ["bash", "-ic"],
      ["bash", "-lc"],
      ["sh", "-lc"],
      ["zsh", "-ic"],
      ["fish", "-c"],
    ].filter(([shell]) => Bun.which(shell)),
  )("the last line makes it work in a new %s %s", (shell, flags) => {
    using box = sandbox({ env: { SHELL: Bun.which(shell) } });
    box.env.TIDEMARK_HOME = join(box.home, "it's $é");
    for (const name of [".bashrc", ".zshrc"]) box.write(join(box.home, name), "# no line end");
    expect(box.run([box.env.SHELL, "-c", lastLine(box.cli(install("claude-code")))]).status).toBe(0);
    expect(box.run([box.env.SHELL, flags, "tidemark --version"]).stdout).toBe(box.cli(["--version"]).stdout);
  });

  test("it is linked where PATH looks", () => {
    using box = sandbox();
    box.env.PATH += `:${box.home}/.local/bin`;
    expect(lastLine(box.cli(install("claude-code")))).toStartWith("Linked");
    expect(box.run(["sh", "-c", "tidemark --version"]).status).toBe(0);
    expect(box.cli(install("claude-code", "--json")).json.path_command).toBeNull();
  });
});

test.each([
  ["claude-code", ".claude/settings.json", "$HOME"],
  ["claude-code", ".claude/settings.json", "~"],
  ["codex-cli", ".codex/hooks.json", `"\${HOME}"`],
  ["gemini-cli", ".gemini/settings.json", "$HOME"],
])("%s: hooks in %s that start with %s are recognised, and stay portable", (host, file, home) => {
  using box = sandbox();
  const flag = host === "claude-code" ? "" : ` --host ${host}`;
  const own = { type: "command", command: `${home}/.tidemark/bin/tidemark-session-start${flag}` };
  const path = box.write(join(box.home, file), JSON.stringify({ hooks: { SessionStart: [{ hooks: [own] }] } }));
  expect(box.cli(install(host)).status).toBe(0);
  const { hooks } = JSON.parse(box.read(path));
  expect(hooks.SessionStart).toEqual([{ hooks: [own] }]);
  expect(JSON.stringify(hooks)).not.toContain(box.home);
  expect(box.cli(install(host)).stdout).toContain("already up to date");
  expect(said(box)).not.toMatch(/missing|lacks/);
  const trials = box.cli(["test-hooks", "--json"]).json;
  expect(trials.filter(({ ok }) => !ok)).toEqual([]);
  expect(trials.find(({ hook }) => hook === "prompt").result).toContain("context-monitor");
});

test("read-only settings stay, and what install prints is all that they need", () => {
  using box = sandbox();
  const stored = box.write(join(box.dir, "store/settings.json"), '{"model": "opus"}');
  chmodSync(stored, 0o444);
  const link = join(box.home, ".claude/settings.json");
  mkdirSync(join(link, ".."));
  symlinkSync(stored, link);
  const { status, stdout } = box.cli(install("claude-code"));
  expect([status, box.read(link), lstatSync(link).isSymbolicLink()]).toEqual([1, '{"model": "opus"}', true]);
  expect(box.read(join(box.home, ".claude.json"))).toContain("tidemark");
  const printed = JSON.parse(/read-only.*\n(\{[\s\S]*?\n\})/.exec(stdout)[1]);
  const sorted = (_key, value) =>
    value?.constructor === Object ? Object.fromEntries(Object.entries(value).sort()) : value;
  chmodSync(stored, 0o644);
  box.write(stored, JSON.stringify({ model: "opus", ...printed }, sorted));
  chmodSync(stored, 0o444);
  expect(box.cli(install("claude-code"))).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("already up to date"),
  });
});

test("in a linked worktree, project scope goes where each agent looks, and git stays clean", () => {
  using box = sandbox();
  const cwd = join(box.dir, "topic");
  box.git("worktree", "add", "-q", cwd);
  for (const host of ["claude-code", "codex-cli"]) box.cli(install(host, "--scope", "project"), { cwd });
  expect(Object.keys(JSON.parse(box.read(join(box.home, ".claude.json"))).projects)).toEqual([box.cwd]);
  expect(box.read(".codex/hooks.json")).toContain("tidemark-prompt");
  expect(readFileSync(join(cwd, ".codex/config.toml"), "utf8")).toMatch(/env_vars = \[.*"CODEX_HOME"/);
  expect(box.git("status", "--short") + box.git("-C", cwd, "status", "--short")).toBe("");
  box.cli(["uninstall-hooks", "--scope", "project"], { cwd });
  expect(existsSync(join(box.cwd, ".codex/hooks.json"))).toBe(false);
});

test("installs that run at once all hold", async () => {
  using box = sandbox();
  const roots = ["a", "b", "c", "d"].map((name) => join(box.dir, name));
  for (const root of roots) box.git("init", "-q", root);
  const argv = [join(DIST, "tidemark"), ...install("claude-code", "--scope", "project")];
  const results = await Promise.all(roots.map((cwd) => box.runAsync(argv, { cwd })));
  expect(results.map(({ stderr }) => stderr)).toEqual(roots.map(() => ""));
  expect(Object.keys(JSON.parse(box.read(join(box.home, ".claude.json"))).projects).sort()).toEqual(roots);
});

test("on Windows without Git the status line is written for PowerShell", () => {
  const words = ["C:\\Users\\O'Neil\\tidemark-statusline.exe", "--wrap", "my line"];
  expect(statusCommand(words, {}, "win32")).toBe("& 'C:\\Users\\O''Neil\\tidemark-statusline.exe' --wrap 'my line'");
  expect(statusCommand(words, { CLAUDE_CODE_GIT_BASH_PATH: "bash.exe" }, "win32")).toStartWith("'C:");
});

test("doctor names what cannot be mended", () => {
  const messages = (machine) => checkMachine(machine, "/home/a", {}).map(({ message }) => message);
  expect(messages({ fileSystem: 0x6969, loaders: ["ld-musl-x86_64.so.1"] }).join()).toMatch(/on NFS.*no glibc/);
  expect(messages({ fileSystem: 0xef53, loaders: ["ld-linux-x86-64.so.2"] })).toEqual([]);
  using box = sandbox();
  box.cli(install("gemini-cli"));
  expect(said(box)).not.toMatch(/sandbox is on|glibc|BUN_OPTIONS/);
  expect(said(box, { env: { GEMINI_SANDBOX: "sandbox-exec", BUN_OPTIONS: "--smol" } })).toMatch(
    /sandbox is on.*BUN_OPTIONS/,
  );
});
