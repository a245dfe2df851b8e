import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { HOST_NAMES } from "../../src/hosts/registry.ts";
import { VERSION } from "../../src/lib/version.ts";
import { CONFIG_KEYS, THRESHOLD_KEYS } from "../../src/workspace/config/keys.ts";
import { filesUnder, ROOT } from "../support/sandbox.ts";

const SOURCE = join(ROOT, "src");
const sources = filesUnder(SOURCE)
  .filter((path) => path.endsWith(".ts"))
  .map((path) => ({ name: relative(SOURCE, path), text: readFileSync(path, "utf8") }));

const BASE = ["lib", "model", "workspace", "shell"];
const KNOWLEDGE = ["memory", "guards", "team", "recall", "fixes"].map((name) => `knowledge/${name}`);
const BELOW_FEATURES = [...BASE, "session", "workflow", ...KNOWLEDGE, "knowledge/rules"];
const BELOW_APPS = [...BELOW_FEATURES, "hosts", "features", "runner", "ops"];

/** Each folder, and the folders that it may import from. A folder that is not named here may import nothing. */
const MAY_IMPORT = {
  model: ["lib"],
  workspace: ["lib", "model"],
  shell: ["lib", "model"],
  hosts: BASE,
  session: BASE,
  workflow: BASE,
  ...Object.fromEntries(KNOWLEDGE.map((folder) => [folder, [...BASE, "session"]])),
  "knowledge/rules": [...BASE, "session", ...KNOWLEDGE],
  features: BELOW_FEATURES,
  runner: [...BELOW_FEATURES, "hosts", "features"],
  ops: BELOW_APPS,
  "apps/mcp": BELOW_APPS,
  "apps/web": BELOW_APPS,
  "apps/library": BELOW_APPS,
  "apps/cli": [...BELOW_APPS, "apps/mcp", "apps/web"],
};

const folderOf = (name) => name.split("/", /^(?:knowledge|apps)\//.test(name) ? 2 : 1).join("/");
const namesWith = (pattern, isExempt) =>
  sources.filter(({ name, text }) => !isExempt(name) && pattern.test(text)).map(({ name }) => name);

/** Types and lazy imports count too. */
const IMPORTS = new Map(
  sources.map(({ name, text }) => [
    name,
    [...text.matchAll(/(?:from |import\()"(\.[^"]+\.ts)"/g)].map((match) => join(dirname(name), match[1])),
  ]),
);
const arrows = [...IMPORTS].flatMap(([name, targets]) => targets.map((target) => [name, target]));

test("a folder imports only from those that it may", () => {
  const forbidden = arrows.filter(([name, target]) => {
    const [from, to] = [folderOf(name), folderOf(target)];
    return from !== to && !MAY_IMPORT[from]?.includes(to);
  });
  expect(arrows.length).toBeGreaterThan(500);
  expect(forbidden.map((arrow) => arrow.join(" imports "))).toEqual([]);
});

test("no file imports itself, however indirectly", () => {
  const [cycles, finished] = [[], new Set()];
  const visit = (name, trail) => {
    if (trail.includes(name)) return cycles.push([...trail.slice(trail.indexOf(name)), name].join(" → "));
    if (finished.has(name)) return;
    for (const target of IMPORTS.get(name) ?? []) visit(target, [...trail, name]);
    finished.add(name);
  };
  for (const name of IMPORTS.keys()) visit(name, []);
  expect(cycles).toEqual([]);
});

test("one agent's folder imports no other's", () => {
  const agentOf = (name) => /^hosts\/(?!shared\/)([^/]+)\//.exec(name)?.[1];
  const crossing = arrows.filter(
    ([name, target]) => agentOf(name) && agentOf(target) && agentOf(name) !== agentOf(target),
  );
  expect(crossing).toEqual([]);
});

test("only hosts/ and the table of hooks spell an agent's fields, events and tools", () => {
  const spellings =
    /hookSpecificOutput|hook_event_name|additionalContext|transcript_path|tool_name|tool_input|systemMessage|cache_read_input|"(?:Bash|TodoWrite|MultiEdit|apply_patch|run_shell_command|write_file|PreToolUse|PostToolUse|SessionStart|BeforeTool)"/;
  expect(namesWith(spellings, (name) => folderOf(name) === "hosts" || name === "model/hooks.ts")).toEqual([]);
});

test("nothing that a hook runs knows an agent by name, outside hosts/", () => {
  const names = new RegExp(`"(?:${HOST_NAMES.join("|")})"`);
  expect(namesWith(names, (name) => /^(?:hosts|ops|apps)\//.test(name))).toEqual([]);
});

test("an agent's traits are applied in one place", () => {
  expect(namesWith(/\.traits\b|[{,] traits [,}]/, () => false)).toEqual(["runner/traits.ts"]);
});

test("the version is package.json's", () => {
  expect(VERSION).toBe(JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8")).version);
});

test("every config key is read", () => {
  const code = sources.flatMap(({ name, text }) => (name.startsWith("workspace/config/") ? [] : text)).join();
  const isRead = (key) => {
    if (THRESHOLD_KEYS.includes(key)) return /THRESHOLD_KEYS\.map\(\(key\) => config\[key\]\)/.test(code);
    return code.includes(key.includes(".") ? `onfig["${key}"]` : `config.${key}`) || code.includes(`key = "${key}"`);
  };
  expect(CONFIG_KEYS.filter((key) => !isRead(key))).toEqual([]);
});
