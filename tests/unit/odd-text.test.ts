import { describe, expect, test } from "bun:test";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { parseSettings } from "../../src/hosts/shared/json-settings.ts";
import { readRepositoryRules } from "../../src/knowledge/team/read.ts";
import { gitState } from "../../src/lib/git.ts";
import { constraintsIn } from "../../src/session/snapshot/rule-wording.ts";
import { readRecords } from "../support/records.ts";
import { scratchDir } from "../support/scratch.ts";
import { SECRETS } from "../support/secrets.ts";

const user = (content, fields) => ({ type: "user", message: { role: "user", content }, ...fields });
const assistant = (...content) => ({ type: "assistant", message: { content } });
const call = (name, input, result, fields) => [
  assistant({ type: "tool_use", id: "c1", name, input }),
  user([{ tool_use_id: "c1", type: "tool_result", ...result }], fields),
];

describe("constraints", () => {
  const FILLER = "The exporter walks each table and writes one file for it. ".repeat(12);
  const FINDINGS = "- Keep the old codec for the fallback.\n- It must be closed first, and logs instead of failing.";

  test.each([
    ["a review", `  Code Review: the exporter\n\n${FILLER}\n\n${FINDINGS}`],
    ["a report that cites lines", `See a.go:12, b.go:40 and c.go:7.\n\n${FILLER}\n\n${FINDINGS}`],
    ["a skill", `---\nname: restart\n---\n\n${FILLER}\n\n${FINDINGS}`],
  ])("come from around %s, and not from inside it", (_name, pasted) => {
    expect(constraintsIn(`fix these\n\n${pasted}`)).toEqual([]);
    expect(constraintsIn(`Fix these, but don't commit.\n\n${pasted}\n\nThe schema must stay as it is.`)).toEqual([
      "Fix these, but don't commit.",
      "The schema must stay as it is.",
    ]);
  });

  test("a long request keeps its own, and a plan that cites lines keeps its prohibitions", () => {
    expect(constraintsIn(`Build it.\n\n${FILLER}\n\n## Limits\n- no new dependencies`)).toEqual([
      "no new dependencies",
    ]);
    const plan = `Do this:\n\nEdit a.go:12, b.go:40 and c.go:7.\n\n${FILLER}\n\n- Do not rename the package.`;
    expect(constraintsIn(plan)).toEqual(["Do not rename the package."]);
  });

  test.each([
    ["It opens a reader but never closes it.", 0],
    ["Check whether it streams rather than buffers.", 0],
    ["Never pass the flag.", 1],
    ["Never focus the window.", 1],
  ])("%j gives %d", (prompt, count) => {
    expect(constraintsIn(prompt)).toHaveLength(count);
  });
});

describe("a secret is not kept", () => {
  const [{ text, secret }] = SECRETS;

  test("from a folder, a file's path or a branch", () => {
    const snapshot = readRecords([user("Fix it", { cwd: `/p/${text}` }), ...call("Edit", { file_path: `${text}.md` })]);
    expect(snapshot.files_edited).toEqual([join("/p/[REDACTED]/[REDACTED].md")]);
    expect(JSON.stringify(snapshot)).not.toContain(secret);
    using dir = scratchDir();
    mkdirSync(join(dir.path, ".git"));
    writeFileSync(join(dir.path, ".git/HEAD"), `ref: refs/heads/fix/${text}\n`);
    expect(gitState(dir.path).branch).toBe("fix/[REDACTED]");
  });

  test("from a private key whose first line is far from the part that is shown", () => {
    const key = `-----BEGIN ${"PRIVATE"} KEY-----\n${`${secret}\n`.repeat(90)}`;
    const snapshot = readRecords([
      ...call("Bash", { command: "make key" }, { is_error: true, content: `Exit code 2\n${key}` }),
      assistant({ type: "text", text: `${"Some words. ".repeat(200)}${key}` }),
    ]);
    expect(snapshot.failing).toHaveLength(1);
    expect(JSON.stringify(snapshot)).not.toContain(secret);
  });
});

test("a teammate that was only started has no result, however long its brief", () => {
  const toolUseResult = { status: "teammate_spawned", prompt: "Look at it. ".repeat(300) };
  expect(readRecords(call("Agent", {}, { content: "Spawned." }, { toolUseResult })).subagents).toEqual([]);
});

test("a transcript with any value in any field is read without an error", () => {
  const any = fc.jsonValue({ maxDepth: 2 });
  const or = (...values) => fc.oneof(fc.constantFrom(...values), fc.constantFrom(...values), any);
  const some = (fields) => fc.record(fields, { requiredKeys: [] });
  const awkward = or({ toString: 1 }, "1", "a|tail");
  const part = some({
    type: or("text", "tool_use", "tool_result"),
    name: or("Bash", "Edit", "TodoWrite", "TaskCreate", "TaskUpdate", "Agent", "ExitPlanMode"),
    input: some({ command: awkward, taskId: awkward, subject: awkward, todos: any, file_path: awkward, plan: any }),
    text: or("Never do it."),
    content: or("Exit code 1\nError: x"),
    is_error: any,
  });
  const record = fc.record({
    type: or("user", "assistant"),
    cwd: any,
    attachment: some({ type: or("queued_command"), prompt: any }),
    toolUseResult: some({ answers: some({ why: awkward }), task: any }),
    message: some({ content: fc.oneof(fc.array(part), any), usage: some({ input_tokens: or(5) }), model: any }),
  });
  const reads = (records) => expect(readRecords(records).partial).toBe(false);
  fc.assert(fc.property(fc.array(record, { minLength: 10, maxLength: 30 }), reads), { seed: 5, numRuns: 100 });
}, 60_000);

test("a rule that stands twice keeps its better rank", () => {
  using dir = scratchDir();
  mkdirSync(join(dir.path, ".tidemark"));
  const markers = [1, 9].map((rank) => `<!-- L2-REINJECT: rank=${rank}, content="Test first." -->`);
  writeFileSync(join(dir.path, ".tidemark/rules.md"), markers.join("\n"));
  expect(readRepositoryRules(dir.path).markers).toMatchObject([{ rank: 1, text: "Test first." }]);
});

test.each(["[", '{"a":'])("settings nested without end by %s are refused by name", (opener) => {
  expect(() => parseSettings(opener.repeat(100_000), "settings.json")).toThrow(/settings.json: .* at most 100 deep/);
  expect(parseSettings(JSON.stringify({ a: "[".repeat(500) }), "settings.json").a).toHaveLength(500);
});
