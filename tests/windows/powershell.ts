// Runs in PowerShell 7 on Linux, with tidemark.exe under Wine. "npm run test:windows" sets both up.
import { afterAll, describe, expect, test } from "bun:test";
import { chmodSync, copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { statusCommand } from "../../src/hosts/claude-code/status-line.ts";
import { commandLine } from "../../src/hosts/shared/command-line.ts";
import { VERSION } from "../../src/lib/version.ts";
import { splitWrapped } from "../../src/runner/wrapped-status-line.ts";
import { pathCommand } from "../../src/workspace/first-install.ts";
import { ROOT, sandbox } from "../support/sandbox.ts";

const { RELEASE, POWERSHELL_ROOT, STAND_INS, PATH } = process.env;
const SCRIPT = join(ROOT, "install.ps1");
const SUITE = `tidemark-${VERSION}-windows-x64.tar.xz`;
const CLI_ALONE = `tidemark-cli-${VERSION}-windows-x64.tar.xz`;
const AWKWARD = "O'Neil’s [a] (x86) $HOME `n & é";

function machine() {
  const box = sandbox({ git: false });
  const user = join(box.dir, AWKWARD);
  mkdirSync(user);
  box.state = join(user, ".tidemark");
  Object.assign(box.env, {
    PATH: `${STAND_INS}:${PATH}`,
    USERPROFILE: user,
    DOTNET_ROOT: join(POWERSHELL_ROOT, "lib", "dotnet"),
    POWERSHELL_TELEMETRY_OPTOUT: "1",
    POWERSHELL_UPDATECHECK: "Off",
  });
  box.pwsh = async (args, input = "") => {
    const argv = [join(POWERSHELL_ROOT, "bin", "pwsh"), "-NoProfile", "-NonInteractive", ...args];
    // Without the sandbox's time limit, which is too short to unpack a release and start Wine.
    const child = Bun.spawn(argv, { cwd: box.cwd, env: box.env, stdin: Buffer.from(input), stderr: "pipe" });
    const [status, stdout, stderr] = await Promise.all([child.exited, child.stdout.text(), child.stderr.text()]);
    return { status, stdout, stderr };
  };
  box.install = (...args) => box.pwsh(["-File", SCRIPT, ...args]);
  return box;
}

describe("install.ps1", () => {
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    fetch(request) {
      const [, kind, name = ""] = new URL(request.url).pathname.split("/");
      const file = Bun.file(join(RELEASE, basename(name)));
      if (kind === "moved") return Response.redirect(`/good/${name}`);
      if (kind === "missing" || !existsSync(file.name)) return new Response("Not found", { status: 404 });
      return new Response(kind === "cut" && name !== "SHA256SUMS" ? file.slice(0, 100_000) : file);
    },
  });
  afterAll(() => server.stop(true));

  test("is ASCII, parses, and has none of the operators that came after 5.1", async () => {
    using box = machine();
    expect(readFileSync(SCRIPT).every((byte) => byte < 128)).toBe(true);
    box.env.SCRIPT = SCRIPT;
    const run = await box.pwsh([
      "-Command",
      `$tokens = $errors = $null
      $null = [Management.Automation.Language.Parser]::ParseFile($env:SCRIPT, [ref]$tokens, [ref]$errors)
      $errors.Count; $tokens.Kind | Sort-Object -Unique | ForEach-Object { "$_" }`,
    ]);
    const [errors, ...kinds] = run.stdout.trim().split("\n");
    expect([errors, kinds.includes("Function")]).toEqual(["0", true]);
    expect(kinds.filter((kind) => /^(?:Question|AndAnd|OrOr|Clean)/.test(kind))).toEqual([]);
  });

  test("installs from a URL, passes options on, and ends with the line for PATH", async () => {
    using box = machine();
    box.env.TIDEMARK_HOME = box.state;
    const run = await box.install(`${server.url}moved/`, "--cli", "gemini-cli");
    expect(run).toMatchObject({ status: 0, stderr: "", stdout: expect.stringContaining("Gemini CLI") });
    expect(run.stdout.trimEnd().split("\n").at(-1)).toStartWith("[Environment]::SetEnvironmentVariable('Path', 'Z:\\");
    expect(readdirSync(join(box.state, "bin"))).toContain("tidemark-prompt.exe");
    expect(readdirSync(box.state).filter((name) => name.startsWith(".install"))).toEqual([]);
  });

  test("takes a lone archive with its checksum given, and a dry run leaves nothing", async () => {
    using box = machine();
    copyFileSync(join(RELEASE, CLI_ALONE), join(box.cwd, CLI_ALONE));
    const sum = Bun.SHA256.hash(readFileSync(join(box.cwd, CLI_ALONE)), "hex").toUpperCase();
    const run = await box.install(CLI_ALONE, "--sha256", sum, "--dry-run");
    expect(run).toMatchObject({ status: 0, stdout: expect.stringContaining("Would install 1 binary") });
    expect(existsSync(box.state)).toBe(false);
  });

  test.each([
    ["a download that is cut short", () => [`${server.url}cut`], /its checksum is \w{64}, not \w{64}. Nothing was/],
    ["a wrong checksum", () => [RELEASE, "--cli-only", "--sha256=00"], /tidemark-cli-.* not 00\./],
    ["a wrong address", () => [`${server.url}missing`], /SHA256SUMS: cannot be read .*404/],
    ["an archive that is not listed", () => [`${server.url}good/other.tar.xz`], /lists no other.tar.xz/],
    ["a wrong path", () => ["nowhere.tar.xz"], /nowhere.tar.xz: no such file/],
    ["an option that install-hooks refuses", () => [RELEASE, "--cli-only", "--cli", "emacs"], /emacs/],
    ["no source", () => [], /usage: /],
  ])("refuses %s, and leaves nothing behind", async (_name, args, message) => {
    using box = machine();
    const run = await box.install(...args());
    expect(run.stderr).toMatch(message);
    expect([run.status > 0, existsSync(box.state)]).toEqual([true, false]);
  });

  test("says when no tar reads xz, and then finds the one that Git brings", async () => {
    using box = machine();
    const program = (path, body) => chmodSync(box.write(path, `#!/bin/sh\n${body}\n`), 0o755);
    program("system/tar", "echo bsdtar 3.5.2 - libarchive 3.5.2 zlib/1.2.5");
    program("system/dirname", 'exec /usr/bin/dirname "$@"');
    box.env.PATH = `${box.cwd}/system:${box.cwd}/Git/cmd`;
    box.write(SUITE, "");
    box.write("SHA256SUMS", `${Bun.SHA256.hash("", "hex")} *${SUITE}\r\n`);
    expect((await box.install(".")).stderr).toContain("no tar on this machine reads xz");
    program("Git/cmd/git", "");
    program("Git/usr/bin/tar", "echo GNU tar");
    expect((await box.install(".")).stderr).toContain("does not run on this machine");
  });
});

describe("what we write for PowerShell", () => {
  const ARGS = ["--host", "codex-cli", "--wrap", "echo 'a' ‘b’ $env:X; `c | d"];

  /** A program that prints its arguments, a line each, and then its input. */
  function echoProgram(box) {
    const program = box.write(`${AWKWARD}/tidemark-prompt.exe`, "#!/bin/sh\nprintf '%s\\n' \"$@\"; cat\n");
    chmodSync(program, 0o755);
    return program;
  }

  test("a hook's line passes on its words and input, and does nothing once the program is gone", async () => {
    using box = machine();
    const program = echoProgram(box);
    const run = () => box.pwsh(["-Command", commandLine([program, ...ARGS], "win32")], "é\n");
    expect(await run()).toEqual({ status: 0, stdout: `${ARGS.join("\n")}\né\n`, stderr: "" });
    rmSync(program);
    expect(await run()).toEqual({ status: 0, stdout: "", stderr: "" });
  });

  test("the status line passes on the command that it wraps", async () => {
    using box = machine();
    const run = await box.pwsh(["-Command", statusCommand([echoProgram(box), ...ARGS], {}, "win32")], "é\n");
    expect(run).toEqual({ status: 0, stdout: `${ARGS.join("\n")}\né\n`, stderr: "" });
  });

  test.each(['node "C:\\A B\\line.js" 100%22', "dir C:\\A B\\"])(
    "the wrapped %s survives 5.1's way with arguments",
    async (own) => {
      using box = machine();
      const line = statusCommand([echoProgram(box), "--wrap", own], {}, "win32");
      const { stdout } = await box.pwsh(["-Command", `$PSNativeCommandArgumentPassing = 'Legacy'; ${line}`]);
      expect(splitWrapped(stdout.trimEnd().split("\n"))).toEqual({ wrapped: own, rest: [] });
    },
  );

  test("the line for PATH puts the folder first", async () => {
    using box = machine();
    const folder = `C:\\Users\\${AWKWARD}\\.tidemark\\bin`;
    // Linux keeps no variables for a user, so the line is pointed at the process's own.
    const line = pathCommand(folder, {}, "win32").replaceAll("'User'", "'Process'");
    box.env.Path = "C:\\old";
    expect((await box.pwsh(["-Command", `${line}; $env:Path`])).stdout).toBe(`${folder};C:\\old\n`);
  });
});
