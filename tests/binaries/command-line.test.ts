import { expect, test } from "bun:test";
import { sandbox } from "../support/sandbox.ts";

test.each([
  ["guard add --command npm --reason --json", "--reason needs a value"],
  ["memory add Rule --scope project --scope universal", "--scope takes one value"],
  ["memory list --pending --status rejected", "exclude each other"],
  ["memory search rule --pending --status rejected", "exclude each other"],
  ["memory export --format markdown --json", "exclude each other"],
])("%s is an error", (line, message) => {
  using box = sandbox();
  const run = box.cli(line.split(" "));
  expect(run).toMatchObject({ stdout: "", stderr: expect.stringContaining(message) });
  expect(run.status).toBeGreaterThan(0);
});

test.each(["--no-verify is banned", "-f means force", "- a list item"])("the text %j is no option", (text) => {
  using box = sandbox();
  expect(box.cli(["memory", "add", text, "--json"]).json.text).toBe(text);
});

test("a guard takes every pattern that it is given", () => {
  using box = sandbox();
  const line = "guard add --command npm --command=yarn --path a --path b --reason No. --json";
  expect(box.cli(line.split(" ")).json).toMatchObject({ commands: ["npm", "yarn"], paths: ["a", "b"] });
});

test.each(["status", "snapshot", "memory propose"])("%s says when --transcript names some other file", (command) => {
  using box = sandbox({ files: { "notes.md": "# Notes\n", "new.jsonl": "" } });
  const stderr = (file) => box.cli([...command.split(" "), "--transcript", file]).stderr;
  expect(stderr("notes.md")).toContain("does not look like");
  expect(stderr("new.jsonl")).toBe("");
});
