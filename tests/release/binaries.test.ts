import { describe, expect, test } from "bun:test";
import { copyFileSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileOf, PARTS } from "../../scripts/build.ts";
import { placeBinaries, wiringFor } from "../../src/ops/install/binaries.ts";
import { DIST, sandbox } from "../support/sandbox.ts";
import { scratchDir } from "../support/scratch.ts";
import { bytesOnDisk, SUITE_BYTES } from "./support.ts";

const BUILT = PARTS.map((part) => fileOf(part, process.platform));

test.skipIf(process.env.TIDEMARK_QUICK_BUILD === "1")("the suite is within its size", () => {
  expect(bytesOnDisk(BUILT.map((file) => join(DIST, file)))).toBeLessThan(SUITE_BYTES);
});

describe("the hook program runs the prompt hook", () => {
  test.each([
    ["as a renamed copy, by its payload", [[copyFileSync, "mine"]], "UserPromptSubmit"],
    ["as an .exe in capitals", [[copyFileSync, "TIDEMARK-PROMPT.EXE"]]],
    [
      "through a link of that name to another hook's file",
      [
        [copyFileSync, "tidemark-pre-tool"],
        [symlinkSync, "tidemark-prompt"],
      ],
    ],
    [
      "through a link of any name",
      [
        [copyFileSync, "tidemark-prompt"],
        [symlinkSync, "mine"],
      ],
    ],
  ])("%s", (_name, steps, event = undefined) => {
    using box = sandbox();
    let program = join(DIST, "tidemark-post-tool");
    for (const [make, name] of steps) {
      make(program, join(box.dir, name));
      program = join(box.dir, name);
    }
    const input = JSON.stringify({ session_id: "s1", cwd: box.cwd, hook_event_name: event });
    expect(box.run([program], { input }).context).toContain("<quality-reinforcement>");
  });
});

test("equal binaries are installed as one file, and one that differs stays itself", () => {
  using home = scratchDir();
  const contents = {
    tidemark: "the CLI",
    "tidemark-prompt": "hook v2",
    "tidemark-pre-tool": "hook v2",
    "tidemark-post-tool": "hook v1",
  };
  const names = Object.keys(contents);
  for (const name of names) writeFileSync(join(home.path, name), contents[name]);
  placeBinaries(new Map(names.map((name) => [name, join(home.path, name)])), home.path);
  const installed = names.map((name) => join(home.path, "bin", name));
  expect(installed.map((path) => readFileSync(path, "utf8"))).toEqual(Object.values(contents));
  expect(bytesOnDisk(installed)).toBe("the CLIhook v2hook v1".length);
});

test("Windows is wired to each .exe by its own kind of path", () => {
  const bin = "C:\\Users\\a b\\.tidemark\\bin";
  const { hooks, mcp } = wiringFor(bin, "codex-cli", ["tidemark.exe", "tidemark-prompt.exe"], "win32");
  expect(hooks.prompt).toEqual([`${bin}\\tidemark-prompt.exe`, "--host", "codex-cli"]);
  expect(hooks["pre-tool"]).toEqual([`${bin}\\tidemark.exe`, "hook", "pre-tool", "--host", "codex-cli"]);
  expect(mcp).toEqual([`${bin}\\tidemark.exe`, "mcp"]);
});

test("an upgrade on Windows moves the old program aside, and clears what earlier upgrades could not", () => {
  using home = scratchDir();
  const install = (version) => {
    writeFileSync(join(home.path, version), version);
    placeBinaries(new Map([["tidemark.exe", join(home.path, version)]]), home.path, "win32");
  };
  install("first");
  writeFileSync(join(home.path, "bin", "tidemark.exe.1.old"), "was running");
  install("second");
  expect(readFileSync(join(home.path, "bin", "tidemark.exe"), "utf8")).toBe("second");
  expect(readdirSync(join(home.path, "bin")).sort()).toEqual([".tidemark-bin", "tidemark.exe"]);
});
