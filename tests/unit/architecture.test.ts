import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { VERSION } from "../../src/lib/version.ts";
import { CONFIG_KEYS } from "../../src/workspace/config/keys.ts";
import { filesUnder, ROOT } from "../support/sandbox.ts";

const SOURCE = join(ROOT, "src");
const sources = filesUnder(SOURCE)
  .filter((path) => path.endsWith(".ts"))
  .map((path) => ({ name: relative(SOURCE, path), text: readFileSync(path, "utf8") }));
const folderOf = (name) => name.split("/")[0];

/** A folder may import from its own layer and from those before it. Any other folder is an entry and may import all. */
const LAYERS = [["core"], ["session", "workflow", "memory", "guards"], ["features"], ["runner"]];
const layerOf = (folder) => (folder === "hosts" ? 2.5 : LAYERS.findIndex((layer) => layer.includes(folder)) + 1 || 5);

test("imports run one way", () => {
  const backwards = sources.flatMap(({ name, text }) =>
    [...text.matchAll(/(?:from |import\()"(\.[^"]+)"/g)]
      .map((match) => join(dirname(name), match[1]))
      .filter(
        (target) =>
          layerOf(folderOf(target)) > layerOf(folderOf(name)) ||
          (folderOf(name) === "features" && folderOf(target) === "hosts"),
      )
      .map((target) => `${name} imports ${target}`),
  );
  expect(sources.length).toBeGreaterThan(50);
  expect(backwards).toEqual([]);
});

test("only hosts/ spells an agent's fields, events and tools", () => {
  const spellings =
    /hookSpecificOutput|hook_event_name|additionalContext|transcript_path|tool_name|tool_input|systemMessage|cache_read_input|"(?:Bash|TodoWrite|MultiEdit|apply_patch|run_shell_command|write_file|PreToolUse|PostToolUse|SessionStart|BeforeTool)"/;
  expect(
    sources.filter(({ name, text }) => folderOf(name) !== "hosts" && spellings.test(text)).map(({ name }) => name),
  ).toEqual([]);
});

test("no feature knows an agent by name", () => {
  const named = sources.filter(
    ({ name, text }) =>
      layerOf(folderOf(name)) > 1 &&
      layerOf(folderOf(name)) < 5 &&
      folderOf(name) !== "hosts" &&
      /"(?:claude-code|codex-cli|gemini-cli|opencode)"/.test(text),
  );
  expect(named.map(({ name }) => name)).toEqual([]);
});

test("the version is package.json's", () => {
  expect(VERSION).toBe(JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8")).version);
});

test("every config key is used", () => {
  const code = sources.flatMap(({ name, text }) => (name === "workspace/config/keys.ts" ? [] : text)).join();
  const unused = CONFIG_KEYS.filter(
    (key) => key.includes(".") && !key.endsWith("_threshold") && !code.includes(`"${key}"`),
  );
  expect(unused).toEqual([]);
});
