import { expect, test } from "bun:test";
import { join } from "node:path";
import { startWords } from "../../src/apps/cli/programs.ts";
import { sandbox } from "../support/sandbox.ts";

const SCRIPT = "node_modules/agent/cli.js";
const BINARY = "node_modules/agent/agent.exe";
const NPM = '@ECHO off\r\nSET "_prog=%dp0%\\node.exe"\r\n"%_prog%"  "%dp0%\\node_modules\\agent\\cli.js" %*\r\n';

test.each([
  ["npm's shim", { "agent.cmd": NPM }, (at) => ["node", at(SCRIPT)]],
  ["a shim beside Node", { "agent.cmd": NPM, "node.exe": "" }, (at) => [at("node.exe"), at(SCRIPT)]],
  ["pnpm's shim", { "agent.cmd": 'node "%~dp0\\node_modules\\agent\\cli.js" %*' }, (at) => ["node", at(SCRIPT)]],
  ["a binary's shim", { "agent.cmd": '"%dp0%\\node_modules\\agent\\agent.exe"   %*' }, (at) => [at(BINARY)]],
  ["a binary", { "agent.cmd": NPM, "agent.exe": "" }, () => ["agent"]],
])("on Windows, %s starts without cmd.exe", (_name, files, words) => {
  using box = sandbox({ git: false, files: { ...files, [SCRIPT]: "", [BINARY]: "" } });
  expect(startWords("agent", { PATH: box.cwd }, "win32")).toEqual(words((path) => join(box.cwd, path)));
  expect(startWords("agent", { PATH: box.cwd }, "linux")).toEqual(["agent"]);
});

test("a batch file of another kind is not run", () => {
  using box = sandbox({ git: false, files: { "agent.cmd": "call other %*" } });
  expect(() => startWords("agent", { PATH: box.cwd }, "win32")).toThrow("cannot tell which program");
});
