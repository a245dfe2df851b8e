// Runs in Bun for Windows, on the unpacked suite that $UNPACKED names. "npm run test:windows" starts it under Wine.
import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import { cpSync, existsSync, mkdirSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { syntheticSession } from "../../src/hosts/claude-code/synthetic.ts";
import { INSTALLERS } from "../../src/hosts/installers.ts";
import { removeScratch } from "../../src/lib/scratch.ts";
import { VERSION } from "../../src/lib/version.ts";
import { RESUMED, resumeThroughWiring, wiredCommand } from "../release/support.ts";
import { sandbox } from "../support/sandbox.ts";

const RELEASE_BIN = join(process.env.UNPACKED, "bin");
const HOST_NAMES = INSTALLERS.map(({ host }) => host.name);
const hooksIn = (bin) => readdirSync(bin).filter((name) => /^tidemark-.*\.exe$/.test(name));
const filesBehind = (bin) => new Set(hooksIn(bin).map((name) => statSync(join(bin, name), { bigint: true }).ino));
const gitBashPath = (path) => `/${path[0].toLowerCase()}${path.slice(2).replaceAll("\\", "/")}`;

/** A user whose shell has a HOME of its own, and a repository. Windows spells the variable `Path`. */
function machine(env = {}) {
  const box = sandbox({ git: false, name: "My Project", files: { ".git/HEAD": "ref: refs/heads/main\n" } });
  box.shellHome = box.home;
  box.home = join(box.dir, "Zoë O'Neil (x86)");
  box.state = join(box.home, ".tidemark");
  mkdirSync(box.home);
  // Under Wine, Bun cannot remove a folder whose name starts with a dot.
  box[Symbol.dispose] = () => removeScratch(box.dir);
  delete box.env.PATH;
  const { SystemRoot } = process.env;
  Object.assign(box.env, { USERPROFILE: box.home, SystemRoot, Path: `${SystemRoot}\\system32`, TEMP: box.dir }, env);
  const mustRun = (program, args) => {
    const run = box.run([program, ...args]);
    if (run.status !== 0) throw new Error(`tidemark ${args.join(" ")}: ${run.status}\n${run.stdout}${run.stderr}`);
    return run;
  };
  box.install = (args = [], from = RELEASE_BIN) => mustRun(join(from, "tidemark.exe"), ["install-hooks", ...args]);
  box.cli = (...args) => mustRun(join(box.state, "bin", "tidemark.exe"), args);
  box.fire = (event, fields) =>
    box.run(wiredCommand(box, event), {
      input: JSON.stringify({ session_id: "s1", cwd: box.cwd, hook_event_name: event, ...fields }),
    });
  return box;
}

describe("installing", () => {
  test("goes by USERPROFILE, keeps the archive's links, passes its own checks, and is undone", () => {
    using box = machine();
    const statusLine = { type: "command", command: 'node "C:\\My Tools\\line.js"' };
    const before = JSON.stringify({ statusLine }, null, 2).replaceAll("\n", "\r\n");
    const settings = box.write(join(box.home, ".claude", "settings.json"), before);
    const { stdout } = box.install(["--statusline"]);
    expect(stdout.trimEnd().split("\n").at(-1)).toContain(`${box.state.replaceAll("'", "''")}\\bin;`);
    expect(readdirSync(box.shellHome)).toEqual([]);
    expect(hooksIn(join(box.state, "bin"))).toEqual(hooksIn(RELEASE_BIN));
    expect([filesBehind(RELEASE_BIN).size, filesBehind(join(box.state, "bin")).size]).toEqual([1, 1]);
    expect(JSON.parse(box.read(settings)).statusLine.command).toStartWith("& '");
    expect(box.cli("test-hooks").stdout).toContain("SessionStart");
    expect(box.cli("doctor").stdout).toContain(`binaries at version ${VERSION}`);
    box.cli("uninstall-hooks");
    expect(box.read(settings)).toBe(before);
    expect(box.log()).toBe("");
  });

  test("wires every agent, finds its own entries again, and takes them out", () => {
    using box = machine();
    for (const host of HOST_NAMES) expect(box.install(["--cli", host]).stdout).toContain(`created ${box.home}`);
    const { agents } = box.install(["--json"]).json;
    expect(Object.fromEntries(agents.map(({ host, changes }) => [host, changes]))).toEqual(
      Object.fromEntries(HOST_NAMES.map((host) => [host, []])),
    );
    box.cli("uninstall-hooks");
    expect(box.cli("uninstall-hooks").stdout).toContain("Nothing of tidemark's");
  });

  test("upgrades over a running program, and clears it away once it has ended", async () => {
    using box = machine();
    box.install();
    const bin = join(box.state, "bin");
    const start = (...argv) => Bun.spawn(argv, { env: box.env, cwd: box.cwd, stdin: "pipe" });
    const running = [start(join(bin, "tidemark.exe"), "mcp"), start(join(bin, "tidemark-prompt.exe"))];
    const [before] = filesBehind(bin);
    // In this copy, each hook is a file of its own.
    const next = join(box.dir, "next");
    cpSync(RELEASE_BIN, next, { recursive: true });
    expect(box.install([], next).stdout).toContain("already up to date");
    expect([filesBehind(bin).size, filesBehind(bin).has(before)]).toEqual([1, false]);
    expect(running[0].exitCode).toBeNull();
    for (const child of running) child.stdin.end();
    expect(await Promise.all(running.map(({ exited }) => exited))).toEqual([0, 0]);
    box.install([], bin);
    expect(readdirSync(bin).filter((name) => /\.(?:old|tmp)$/.test(name))).toEqual([]);
    expect(resumeThroughWiring(box)).toMatch(RESUMED);
  });

  test("binaries in a home of the user's choosing find it without the variable, and still read Path", () => {
    using box = machine();
    box.state = join(box.dir, "Tools", "tm");
    box.env.TIDEMARK_HOME = box.state;
    box.install();
    delete box.env.TIDEMARK_HOME;
    box.env.Path += `;${join(box.state, "bin")}`;
    expect(box.cli("install-hooks", "--json").json).toMatchObject({ bin: join(box.state, "bin"), path_command: null });
    expect(existsSync(join(box.home, ".tidemark"))).toBe(false);
  });
});

describe("once installed", () => {
  let box: ReturnType<typeof machine>;
  beforeAll(() => {
    box = machine();
    box.install();
    for (const path of ["src/generated/api.ts", "../Shared/old.txt"]) box.write(path, "");
    for (const guard of [
      ["--path", "src/generated/**"],
      ["--path", "docs\\built\\**"],
      ["--path", "*.lock"],
      ["--path", "~/.ssh/**"],
      ["--path", join(box.dir, "Shared", "**")],
      ["--command", "npm install"],
    ])
      box.cli("guard", "add", ...guard, "--reason", "Not this.");
  });
  afterAll(() => box[Symbol.dispose]());

  const write = (file_path) => ({ tool_name: "Write", tool_input: { file_path, content: "x" } });
  const bash = (command) => ({ tool_name: "Bash", tool_input: { command } });
  const powerShell = (command) => ({ tool_name: "PowerShell", tool_input: { command } });
  const api = () => join(box.cwd, "src", "generated", "api.ts");
  function decide(call) {
    const run = box.fire("PreToolUse", call);
    expect([run.status, box.log()]).toEqual([0, ""]);
    return run.stdout && run.json.hookSpecificOutput?.permissionDecision;
  }

  test.each([
    ["a path with backslashes", () => write(api())],
    ["a path with forward slashes", () => write(api().replaceAll("\\", "/"))],
    ["a small drive letter", () => write(api().replace("C:", "c:"))],
    ["a folder with a small drive letter", () => ({ ...write(api()), cwd: box.cwd.replace("C:", "c:") })],
    ["a long-path prefix", () => write(`\\\\?\\${api()}`)],
    ["a file in capitals", () => write(api().toUpperCase())],
    ["a new file in a folder in capitals", () => write(join(box.cwd, "SRC", "Generated", "new.ts"))],
    ["a new folder in capitals", () => write(join(box.cwd, "Docs", "Built", "a.md"))],
    ["an extension in capitals", () => write(join(box.cwd, "Cargo.LOCK"))],
    ["a glob typed with backslashes", () => write(join(box.cwd, "docs", "built", "a.md"))],
    ["a glob in the home", () => write(join(box.home, ".ssh", "config"))],
    ["a glob with a drive letter", () => write(join(box.dir, "Shared", "a.txt"))],
    ["Git Bash's path in an edit tool", () => write(gitBashPath(api()))],
    ["Git Bash's path", () => bash(`echo x > "${gitBashPath(api())}"`)],
    ["Git Bash's cd", () => bash(`cd "${gitBashPath(box.cwd)}/src" && rm -rf generated`)],
    ["a quoted Windows path in Git Bash", () => bash(`rm "${api()}"`)],
    ["Remove-Item", () => powerShell("Remove-Item -Recurse -Force .\\src\\generated")],
    ["Remove-Item of a folder above, in capitals", () => powerShell("remove-item SRC -Recurse")],
    ["Remove-Item with a wildcard", () => powerShell("Remove-Item src\\gen*\\*.ts")],
    ["a wildcard in capitals", () => powerShell("Remove-Item C*.LOCK, SRC\\GEN*")],
    ["find in a folder that is guarded by its drive letter", () => bash("find ../Shared -name '*.txt' -delete")],
    ["Set-Content", () => powerShell(`Set-Content -LiteralPath '${api()}' -Value x`)],
    ["Set-Content after Set-Location", () => powerShell("Set-Location src; 'x' | Set-Content generated\\api.ts")],
    ["a redirection in PowerShell", () => powerShell("echo x > src\\generated\\api.ts")],
    ["$env:USERPROFILE", () => powerShell('Set-Content "$env:userprofile\\.ssh\\config" x')],
    ["a program's .cmd", () => powerShell("& 'C:\\Program Files\\nodejs\\npm.cmd' install left-pad")],
    ["a program in capitals", () => powerShell("NPM install left-pad")],
    ["cmd /c", () => powerShell("cmd /c npm install left-pad")],
    ["PowerShell from Git Bash", () => bash("powershell.exe -Command 'Remove-Item src\\generated\\api.ts'")],
    ["the user's guards", () => write(join(box.state, "guards.toml"))],
    ["the user's guards in capitals", () => write(join(box.state, "guards.toml").toUpperCase())],
    ["tidemark.exe", () => powerShell("& $env:USERPROFILE\\.tidemark\\bin\\tidemark.exe guard remove npm-install")],
  ])("a guard refuses %s", (_name, call) => {
    expect(decide(call())).toBe("deny");
  });

  test.each([
    ["another file", () => write(join(box.cwd, "src", "api.ts"))],
    ["the same path on another drive", () => write(api().replace("C:", "D:"))],
    ["the shell's own HOME", () => write(join(box.shellHome, ".ssh", "config"))],
    ["a read", () => powerShell("Get-Content src\\generated\\api.ts")],
    ["-WhatIf", () => powerShell("Remove-Item src\\generated -Recurse -WhatIf")],
  ])("no guard refuses %s", (_name, call) => {
    expect(decide(call())).toBeFalsy();
  });

  test("a hook is picked by its name in any case, with or without .exe", () => {
    const input = JSON.stringify({ session_id: "s1", cwd: box.cwd, ...bash("npm install") });
    for (const name of ["TIDEMARK-PRE-TOOL.EXE", "tidemark-pre-tool"])
      expect(box.run([join(box.state, "bin", name)], { input }).stdout).toContain('"deny"');
  });

  test("a session resumes after a compaction", () => {
    expect(resumeThroughWiring(box)).toMatch(RESUMED);
  });

  test("a project's memory is stored, searched, and told however the folder is spelled", () => {
    box.cli("memory", "add", "Keep prices in cents, café too.", "--scope", "project");
    expect(box.cli("memory", "search", "prices").stdout).toContain("café");
    for (const [index, cwd] of [box.cwd, box.cwd.toLowerCase(), box.cwd.replaceAll("\\", "/")].entries())
      expect(box.fire("SessionStart", { session_id: `m${index}`, cwd, source: "startup" }).context).toContain("café");
  });

  test("recall finds a past session of this project", () => {
    const transcript = join(box.home, ".claude", "projects", box.cwd.replace(/[^a-z0-9]/gi, "-"), "past.jsonl");
    const session = syntheticSession({ id: "past", cwd: box.cwd.replace("C:", "c:"), transcript });
    session.prompt("Why does the invoice export time out?");
    session.say("The export lacks an index on customer_id.");
    expect(box.cli("recall", "invoice export").stdout).toContain("time out");
    expect(box.log()).toBe("");
  });
});
