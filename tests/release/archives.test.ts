// Whatever needs the release archives is in this file, so that they are built once.
import { afterAll, beforeAll, describe, expect, setDefaultTimeout, test } from "bun:test";
import { copyFileSync, existsSync, mkdirSync, readdirSync, readlinkSync, rmSync, statSync, symlinkSync } from "node:fs";
import { basename, join } from "node:path";
import { targetNamed } from "../../scripts/release/targets.ts";
import { VERSION } from "../../src/lib/version.ts";
import { agentProgram, baseEnvironment } from "../e2e/harness/environment.ts";
import { runAgent } from "../e2e/harness/index.ts";
import { AWKWARD_FOLDER } from "../support/installed.ts";
import { filesUnder, ROOT, sandbox } from "../support/sandbox.ts";
import { scratchDir } from "../support/scratch.ts";
import { bytesOnDisk, RESUMED, resumeThroughWiring, SLOW, SUITE_BYTES, wiredCommand } from "./support.ts";

setDefaultTimeout(SLOW);
const TOOLS = "sh uname tar xz curl sha256sum shasum tr cat cp ln readlink mkdir mktemp rm rmdir".split(" ");

const PLATFORM = targetNamed("native").name;
const SUITE = `tidemark-${VERSION}-${PLATFORM}.tar.xz`;
const CLI_ALONE = `tidemark-cli-${VERSION}-${PLATFORM}.tar.xz`;
const count = (text, part) => text.split(part).length - 1;

function mustRun(argv) {
  const { success, stderr } = Bun.spawnSync(argv, { cwd: ROOT });
  if (!success) throw new Error(`${argv.join(" ")}: ${stderr}`);
}

let scratch: ReturnType<typeof scratchDir>;
let release = "";
let server: Bun.Server<undefined>;
beforeAll(() => {
  scratch = scratchDir();
  release = join(scratch.path, "release");
  mustRun(["./compile.sh", "--release", "--out", release, "native"]);
  server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    fetch(request) {
      const [, kind, name = ""] = new URL(request.url).pathname.split("/");
      const file = Bun.file(join(release, basename(name)));
      if (kind === "moved") return Response.redirect(`/good/${name}`);
      if (kind === "missing" || !existsSync(file.name)) return new Response("Not found", { status: 404 });
      return new Response(kind === "cut" && name !== "SHA256SUMS" ? file.slice(0, 100_000) : file);
    },
  });
}, SLOW);
afterAll(() => {
  server?.stop(true);
  scratch[Symbol.dispose]();
});

/** An empty home whose PATH has a few system tools, and so no JavaScript runtime. */
function bareMachine() {
  const box = sandbox();
  const tools = join(box.dir, "tools");
  mkdirSync(tools);
  for (const tool of TOOLS.filter((each) => Bun.which(each))) symlinkSync(Bun.which(tool), join(tools, tool));
  box.env.PATH = tools;
  box.install = (...args) => box.runAsync([join(tools, "sh"), join(release, "install.sh"), ...args]);
  return box;
}

test("the release folder's checksums hold, and the download is at most 60 MB", () => {
  using box = sandbox({ git: false });
  const check = box.run(["sha256sum", "--check", "SHA256SUMS"], { cwd: release });
  expect(check.stdout).toBe(`${SUITE}: OK\n${CLI_ALONE}: OK\n`);
  expect(readdirSync(release).filter((name) => name.startsWith("install."))).toHaveLength(2);
  const [suite, cli] = [SUITE, CLI_ALONE].map((name) => statSync(join(release, name)).size);
  expect(suite).toBeLessThan(60e6);
  expect(cli).toBeLessThan(suite);
});

test("a release URL installs the suite and wires the agents that are there; hooks run on through an upgrade", async () => {
  using box = bareMachine();
  box.state = join(box.dir, AWKWARD_FOLDER);
  box.env.TIDEMARK_HOME = box.state;
  for (const folder of [".claude", ".gemini"]) mkdirSync(join(box.home, folder));
  const first = await box.install(`${server.url}moved/`);
  expect(first.stdout.trimEnd().split("\n").at(-1)).toContain('/bin:$PATH"');
  expect(first.status).toBe(0);
  expect(box.read(join(box.home, ".gemini", "settings.json"))).toContain("tidemark-prompt");
  expect(existsSync(join(box.home, ".codex"))).toBe(false);
  expect(readdirSync(box.state).sort()).toEqual(["bin", "config.last-good.toml", "config.toml"]);
  expect(bytesOnDisk(filesUnder(box.state))).toBeLessThan(SUITE_BYTES);
  expect(statSync(box.state).mode & 0o777).toBe(0o700);
  expect(resumeThroughWiring(box)).toMatch(RESUMED);

  box.run([join(box.state, "bin", "tidemark"), "config", "set", "profile", "full"]);
  const prompt = wiredCommand(box, "UserPromptSubmit");
  const before = statSync(prompt[0]).ino;
  const running = Bun.spawn([join(box.state, "bin", "tidemark"), "mcp"], { env: box.env, cwd: box.cwd, stdin: "pipe" });
  let upgraded = null;
  const upgrade = box.install(join(release, SUITE)).then((result) => {
    upgraded = result;
  });
  do {
    const hook = await box.runAsync(prompt, { input: JSON.stringify({ session_id: "s2", cwd: box.cwd }) });
    expect(hook.context).toContain("<quality-reinforcement>");
  } while (!upgraded);
  await upgrade;
  expect(upgraded.stdout).toContain("already up to date");
  expect(statSync(prompt[0]).ino).not.toBe(before);
  expect(running.exitCode).toBeNull();
  running.stdin.end();
  expect(await running.exited).toBe(0);
});

test("the CLI alone is a whole install, and is linked where PATH looks", async () => {
  using box = bareMachine();
  box.env.PATH += `:${box.home}/.local/bin`;
  expect((await box.install(`${server.url}good`, "--cli", "claude-code", "--cli-only")).status).toBe(0);
  expect(readlinkSync(join(box.home, ".local/bin/tidemark"))).toBe(join(box.state, "bin", "tidemark"));
  expect(wiredCommand(box, "UserPromptSubmit")).toEqual([join(box.state, "bin", "tidemark"), "hook", "prompt"]);
  expect(resumeThroughWiring(box)).toMatch(RESUMED);
});

test("a lone archive installs with its checksum given, and a dry run leaves nothing", async () => {
  using box = bareMachine();
  copyFileSync(join(release, CLI_ALONE), join(box.cwd, CLI_ALONE));
  expect((await box.install(CLI_ALONE)).stderr).toContain("./SHA256SUMS: cannot be read");
  const sum = Bun.SHA256.hash(await Bun.file(join(box.cwd, CLI_ALONE)).bytes(), "hex");
  const run = await box.install(CLI_ALONE, "--sha256", sum.toUpperCase(), "--dry-run");
  expect(run.stdout).toContain("Would install 1 binary");
  expect(readdirSync(box.home)).toEqual([]);
});

test.each([
  [
    "a download that is cut short",
    () => [`${server.url}cut`],
    /its checksum is \w{64}, not \w{64}. Nothing was installed/,
  ],
  ["a wrong checksum", () => [join(release, SUITE), "--sha256=00"], /not 00/],
  ["a wrong address", () => [`${server.url}missing`], /SHA256SUMS: cannot be read/],
  ["an archive that is not listed", () => [`${server.url}good/other.tar.xz`], /lists no other.tar.xz/],
  ["a wrong path", () => ["nowhere.tar.xz"], /nowhere.tar.xz: no such file/],
  ["no source", () => [], /usage: /],
])("%s is refused, and nothing is left behind", async (_name, args, message) => {
  using box = bareMachine();
  const run = await box.install(...args());
  expect(run.stderr).toMatch(message);
  expect(run.status).not.toBe(0);
  expect(readdirSync(box.home)).toEqual([]);
});

test("a release without this platform says so, and a checksum file from Windows is read", async () => {
  using box = bareMachine();
  box.write("other/SHA256SUMS", `00  ${SUITE.replace(PLATFORM, "plan9-mips")}\n`);
  expect((await box.install("other")).stderr).toContain(`has none for ${PLATFORM}`);
  box.write("other/SHA256SUMS", `00 *${SUITE}\r\n`);
  box.write(`other/${SUITE}`, "");
  expect((await box.install("other")).stderr).toContain("not 00.");
});

test("the release workflow's smoke test passes", () => {
  using box = sandbox({ git: false });
  const run = box.run([join(ROOT, "scripts/release/smoke.sh"), release, "--cli-only"]);
  expect(run).toMatchObject({ status: 0, stdout: expect.stringContaining("The release works.") });
});

test("compile.sh names the choices for an unknown binary or target", () => {
  for (const [args, choice] of [
    [["promt"], "pre-compact"],
    [["--release", "linux-mips"], "darwin-arm64"],
  ]) {
    const run = Bun.spawnSync([join(ROOT, "compile.sh"), ...args]);
    expect([run.exitCode, run.stderr.toString()]).toEqual([1, expect.stringContaining(choice)]);
  }
});

describe("the unpacked archive, in the real Claude Code", () => {
  let plugin = "";
  beforeAll(() => {
    const downloads = join(scratch.path, "my downloads");
    mkdirSync(downloads);
    mustRun(["tar", "-xf", join(release, SUITE), "-C", downloads]);
    plugin = join(downloads, SUITE.replace(".tar.xz", ""));
  }, SLOW);

  function claudePlugin(box, ...args) {
    const env = { ...baseEnvironment(box.home), CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1" };
    const run = box.run([agentProgram("claude"), "plugin", ...args], { env });
    expect([run.status, run.stderr]).toEqual([0, ""]);
    return run.stdout;
  }
  function play(box, turns, options) {
    // A first install is quiet, which leaves too few blocks to count.
    box.cli(["config", "set", "profile", "full"]);
    return runAgent("claude-code", { home: box.home, cwd: box.cwd, turns, options });
  }
  const WORK = {
    prompt: "Fix the login redirect loop",
    replies: [{ tool: "write", path: "src/login.ts", content: "export {};\n" }, { text: "Done." }],
  };

  function expectEverythingOnce({ requests: [{ text, body }] }, toolPrefix) {
    for (const tag of ["project-context", "quality-reinforcement", "context-monitor"])
      expect([tag, count(text, `</${tag}>`)]).toEqual([tag, 1]);
    const names = body.tools.map(({ name }) => name);
    expect(names.filter((name) => name.endsWith("memory_learn"))).toEqual([`${toolPrefix}memory_learn`]);
    expect(count(text, "tidemark carries the user's rules")).toBe(1);
  }

  test("validates as a plugin and as a marketplace", () => {
    using box = sandbox();
    for (const path of [plugin, join(plugin, ".claude-plugin", "plugin.json")])
      expect(claudePlugin(box, "validate", path)).toMatch(/Validation passed\s*$/);
  });

  test("installed from its marketplace, it resumes after a compaction and serves its commands", async () => {
    using box = sandbox();
    claudePlugin(box, "marketplace", "add", plugin);
    claudePlugin(box, "install", "tidemark@tidemark");
    expect(bytesOnDisk(filesUnder(join(box.home, ".claude", "plugins")))).toBeLessThan(SUITE_BYTES);
    expect(box.cli(["doctor"]).stdout).toContain("Wired through the plugin.");
    box.cli(["memory", "import", "--pending", box.write("rules.md", "- Keep prices in cents.\n")]);
    const commands = ["status", "checkpoint", "review"].map((name) => ({ prompt: `/tidemark:${name}` }));
    const run = await play(box, [WORK, { compact: true }, { prompt: "go on" }, ...commands]);
    const textOf = (turn) => run.requests.find((request) => request.turn === turn).text;
    expectEverythingOnce(run, "mcp__plugin_tidemark_tidemark__");
    expect(textOf(2)).toMatch(RESUMED);
    expect(textOf(3)).toMatch(/Compactions +1/);
    expect(textOf(4)).toContain("Saved checkpoint cx-002");
    expect(textOf(5)).toContain("Keep prices in cents.");
    expect(textOf(5)).toMatch(/"\/[^"]+\/bin\/tidemark" memory review/);
    expect(run.approvals).toEqual([]);

    expect(box.run([join(plugin, "bin", "tidemark"), "install-hooks", "--cli", "claude-code"]).status).toBe(0);
    expect(bytesOnDisk(filesUnder(box.state))).toBeLessThan(SUITE_BYTES);
    expectEverythingOnce(await play(box, [WORK]), "mcp__tidemark__");
    expect(box.log()).toBe("");
  });

  test("reached through a link, it yields to a project's settings until their binaries are gone", async () => {
    using box = sandbox();
    const pluginDir = join(box.dir, "link");
    symlinkSync(plugin, pluginDir);
    expect(box.cli(["install-hooks", "--cli", "claude-code", "--scope", "project"]).status).toBe(0);
    expectEverythingOnce(await play(box, [WORK], { pluginDir }), "mcp__tidemark__");
    rmSync(box.state, { recursive: true });
    expectEverythingOnce(await play(box, [WORK], { pluginDir }), "mcp__plugin_tidemark_tidemark__");
  });
});
