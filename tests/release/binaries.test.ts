import { expect, test } from "bun:test";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileOf, PARTS } from "../../scripts/build.ts";
import { placeBinaries, wiringFor } from "../../src/ops/install/binaries.ts";
import { DIST } from "../support/sandbox.ts";
import { scratchDir } from "../support/scratch.ts";
import { bytesOnDisk } from "./support.ts";

test.if(process.platform === "linux" && process.arch === "x64" && !process.env.TIDEMARK_QUICK_BUILD)(
  "the suite takes at most 150 MB",
  () => {
    expect(bytesOnDisk(PARTS.map((part) => join(DIST, fileOf(part, "linux"))))).toBeLessThanOrEqual(150e6);
  },
);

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
