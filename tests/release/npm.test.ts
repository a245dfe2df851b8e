import { expect, setDefaultTimeout, test } from "bun:test";
import { chmodSync, cpSync, existsSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { VERSION } from "../../src/lib/version.ts";
import { filesUnder, ROOT, sandbox } from "../support/sandbox.ts";
import { WITHOUT_PRIVILEGE } from "../support/unprivileged.ts";
import { bytesOnDisk, RESUMED, resumeThroughWiring, SLOW, SUITE_BYTES, wiredCommand } from "./support.ts";

setDefaultTimeout(SLOW);
const output = (...argv) => Bun.spawnSync(argv, { cwd: ROOT }).stdout.toString().trim();

/** An empty home with Node and npm. It shares the developer's npm cache, which scripts/test.sh has filled. */
function nodeMachine() {
  const box = sandbox({
    env: {
      PATH: [dirname(output("node", "-p", "process.execPath")), "/usr/bin", "/bin"].join(":"),
      npm_config_registry: output("npm", "config", "get", "registry"),
      npm_config_cache: output("npm", "config", "get", "cache"),
      npm_config_prefer_offline: "true",
      npm_config_fetch_retries: "0",
      npm_config_audit: "false",
      npm_config_update_notifier: "false",
    },
  });
  box.must = (argv, cwd = box.cwd) => {
    const { success, stdout, stderr } = Bun.spawnSync(argv, { cwd, env: box.env });
    if (!success) throw new Error(`${argv.join(" ")}\n${stderr}`);
    return stdout.toString().trim();
  };
  return box;
}

function expectWorkingInstall(box, tidemark, installedTo) {
  expect(box.must([...tidemark, "--version"])).toBe(VERSION);
  expect(box.run([...tidemark, "status"])).toMatchObject({ status: 1, stderr: expect.not.stringContaining("Built") });
  box.must([...tidemark, "install-hooks", "--cli", "claude-code"]);
  box.must(["chmod", "-R", "u+w", installedTo]);
  rmSync(installedTo, { recursive: true });

  box.env.PATH = "/nonexistent";
  const command = wiredCommand(box, "UserPromptSubmit");
  expect(command).toEqual([join(box.state, "bin", "tidemark-prompt")]);
  expect(readFileSync(command[0]).subarray(0, 2).toString()).not.toBe("#!");
  expect(bytesOnDisk(filesUnder(join(box.state, "bin")))).toBeLessThan(SUITE_BYTES);
  expect(resumeThroughWiring(box)).toMatch(RESUMED);
}

test("the tarball installs globally, read-only and with no install script run, and its hooks outlive the package", () => {
  using box = nodeMachine();
  const tarball = join(box.dir, box.must(["npm", "pack", "--silent", "--pack-destination", box.dir], ROOT));
  const prefix = join(box.dir, "global prefix");
  box.must(["npm", "install", "--global", "--ignore-scripts", "--prefix", prefix, tarball]);
  // As after "sudo npm install".
  chmodSync(join(prefix, "lib", "node_modules", "tidemark"), 0o555);
  expectWorkingInstall(box, [...WITHOUT_PRIVILEGE, join(prefix, "bin", "tidemark")], prefix);
  expect(existsSync(join(box.state, "build"))).toBe(true);
});

test("a git URL installs into a project, as a command and as a library, without the dev dependencies", () => {
  using box = nodeMachine();
  const repository = join(box.dir, "repository");
  for (const file of output("git", "ls-files", "--cached", "--others", "--exclude-standard").split("\n")) {
    if (existsSync(join(ROOT, file))) cpSync(join(ROOT, file), join(repository, file));
  }
  for (const args of [["init"], ["add", "-A"], ["commit", "-m", "All"]]) box.git("-C", repository, ...args);
  box.write("package.json", JSON.stringify({ private: true, allowScripts: { bun: true } }));
  box.must(["npm", "install", "--allow-git=all", `git+file://${repository}`]);

  const modules = join(box.cwd, "node_modules");
  expect(existsSync(join(modules, "deno"))).toBe(false);
  box.write(
    "use.ts",
    'import * as t from "tidemark"; console.log(t.detectCorrections("No, use pnpm, not npm")[0].text);',
  );
  expect(box.must([join(modules, ".bin", "bun"), "use.ts"])).toBe("Use pnpm, not npm.");
  expectWorkingInstall(box, [join(modules, ".bin", "tidemark")], modules);
});
