import { describe, expect, test } from "bun:test";
import fc from "fast-check";
import { scriptCalls } from "../../src/hosts/codex-cli/script.ts";
import { commandText } from "../../src/hosts/codex-cli/tools.ts";
import { patchCall } from "../../src/hosts/shared/patch.ts";
import { readRecords } from "../support/records.ts";

const line = (type, payload) => ({ timestamp: "2026-01-01T00:00:00.000Z", type, payload });
const event = (type, fields) => line("event_msg", { type, ...fields });
const item = (type, fields) => line("response_item", { type, ...fields });
const completed = (type, fields) => event("item_completed", { item: { type, ...fields } });
const call = (call_id, name, input) => item("function_call", { call_id, name, arguments: JSON.stringify(input) });
const output = (call_id, text) => item("function_call_output", { call_id, output: text });
const count = (input_tokens, model_context_window = 258_400) =>
  event("token_count", {
    info: { total_token_usage: { input_tokens: 2e6 }, last_token_usage: { input_tokens }, model_context_window },
  });
const exited = (code, text) => `Chunk ID: a1\nProcess exited with code ${code}\nOutput:\n${text}`;
const patch = (...lines) => ["*** Begin Patch", ...lines, "*** End Patch"].join("\n");
const rollout = (records, meta = {}) =>
  readRecords([line("session_meta", { id: "s", cwd: "/p", ...meta }), ...records]);
const FAILED_TEST = [{ command: "npm test", exit_code: 1, line: "Error: no cookie" }];

describe("commands", () => {
  const script = (source, ...printed) => [
    item("custom_tool_call", { call_id: "c", name: "exec", input: source }),
    item("custom_tool_call_output", {
      call_id: "c",
      output: ["Script completed", ...printed].map((text) => ({ text })),
    }),
  ];
  const ran = { command: ["/bin/zsh", "-lc", "npm test"], exit_code: 1, aggregated_output: "Error: no cookie" };
  const wrapped = JSON.stringify({ output: "Error: no cookie", metadata: { exit_code: 1 } });

  test.each([
    ["a list of arguments", [call("c", "shell", { command: ran.command }), output("c", wrapped)]],
    [
      "a local shell call",
      [item("local_shell_call", { call_id: "c", action: { command: ["npm", "test"] } }), output("c", wrapped)],
    ],
    [
      "a line",
      [call("c", "shell_command", { command: "npm test" }), output("c", "Exit code: 1\nOutput:\nError: no cookie")],
    ],
    [
      "a command that ends in a later poll",
      [
        call("c", "exec_command", { cmd: "npm test" }),
        output("c", "Chunk ID: a1\nProcess running with session ID 7\nOutput:\n"),
        call("d", "write_stdin", { session_id: 7 }),
        output("d", exited(1, "Error: no cookie")),
      ],
    ],
    ["the host's own item", [completed("CommandExecution", { id: "exec-1", ...ran })]],
    ["the host's own event", [event("exec_command_end", { call_id: "c", ...ran })]],
    [
      "a script in a rollout without items",
      script(
        "const r = await tools.exec_command({ cmd: `npm test` }); text(r);",
        '{"exit_code":1,"output":"Error: no cookie"}',
      ),
    ],
  ])("a failure is read from %s", (_name, records) => {
    expect(rollout(records).failing).toMatchObject(FAILED_TEST);
  });

  test("a script whose results cannot be told apart proves nothing", () => {
    const source = 'await tools.exec_command({cmd: "make"}); text(await tools.exec_command({cmd: "npm test"}));';
    expect(rollout(script(source, '{"exit_code":1,"output":"no"}')).failing).toEqual([]);
  });

  test("a run that is recorded twice counts once, in either order", () => {
    const [command, printed] = ["git commit -m Mend", "[main abc1234] Mend"];
    const told = output("c", exited(0, printed));
    const seen = completed("CommandExecution", { id: "c", command, exit_code: 0, aggregated_output: printed });
    for (const rest of [
      [told, seen],
      [seen, told],
    ])
      expect(rollout([call("c", "exec_command", { cmd: command }), ...rest]).commits).toEqual(["abc1234 Mend"]);
  });

  test("a plan is read from a script's variables", () => {
    const source = "const plan = [{ step: 'mend it', status: \"pending\" }];\nawait tools.update_plan({ plan });";
    expect(rollout(script(source), { history_mode: "paginated" }).todos).toEqual([
      { text: "mend it", status: "pending" },
    ]);
  });
});

test("edits count when they succeed, however they were sent", () => {
  const done = JSON.stringify({ output: "Success.", metadata: { exit_code: 0 } });
  const heredoc = `apply_patch <<'END'\n${patch("*** Add File: b.ts")}\nEND`;
  const { files_edited } = rollout([
    call("1", "shell", { command: ["apply_patch", patch("*** Add File: a.ts")] }),
    output("1", done),
    call("2", "shell", { command: ["bash", "-lc", heredoc], workdir: "/p/src" }),
    output("2", done),
    item("custom_tool_call", { call_id: "3", name: "apply_patch", input: patch("*** Update File: failed.ts") }),
    item("custom_tool_call_output", { call_id: "3", output: "apply_patch verification failed: no such file" }),
    event("patch_apply_end", { call_id: "4", success: true, changes: { "/p/c.ts": { move_path: "/p/d.ts" } } }),
    completed("FileChange", { id: "5", status: "declined", changes: { "/p/declined.ts": {} } }),
  ]);
  expect(files_edited).toEqual(["/p/a.ts", "/p/src/b.ts", "/p/c.ts", "/p/d.ts"]);
});

test("only typed text is a prompt, and each counts once", () => {
  const notice = `<subagent_notification>\n${JSON.stringify({ status: { completed: "Found it." } })}\n</subagent_notification>`;
  const user = (text) => item("message", { role: "user", content: [{ text }] });
  const { prompts, subagents } = rollout([
    user("# AGENTS.md instructions for /p"),
    user("Fix it"),
    event("user_message", { message: "Fix it" }),
    completed("UserMessage", { content: [{ text: "Fix it" }] }),
    user(notice),
    event("user_message", { message: "# Context from my IDE setup:\n- a.ts\n\n## My request for Codex:\nagain" }),
    event("user_message", { message: "again" }),
  ]);
  expect(prompts).toEqual(["Fix it", "again", "again"]);
  expect(subagents).toMatchObject([{ result: "Found it." }]);
});

test("the oldest format has no envelope", () => {
  const user = (text) => ({ type: "message", role: "user", content: [{ text }] });
  const read = readRecords([
    { id: "s", timestamp: "2025-08-01T00:00:00Z", instructions: null },
    user("<environment_context>\n<cwd>/p</cwd>\n</environment_context>"),
    user("Fix it"),
    call("c", "shell", { command: ["npm", "test"] }).payload,
    output("c", '{"output":"Error: no cookie","metadata":{"exit_code":1}}').payload,
  ]);
  expect(read).toMatchObject({ host: "codex-cli", cwd: "/p", prompts: ["Fix it"], failing: FAILED_TEST });
});

test.each([
  [event("error", { message: "Over the limit" }), event("task_complete")],
  [event("task_started"), event("task_complete", { error: { message: "Over the limit" } })],
])("a turn that ends in an error keeps it", (...records) => {
  expect(rollout(records).error).toBe("Over the limit");
});

test("the fill is the last reply's, in the window that an earlier line states", () => {
  const record = line("token_usage_record", { usage: { input_tokens: 41_000 } });
  expect(rollout([count(40_000, 475_000), record]).tail.usage).toMatchObject({ tokens: 41_000, size: 475_000 });
  expect(rollout([count(40_000), event("token_count", { info: null })]).tail.usage.tokens).toBe(40_000);
  const compacted = line("compacted", { replacement_history: [record] });
  expect(rollout([record, compacted, count(0), event("context_compacted")])).toMatchObject({
    tail: { compacted: true },
    compactions: 1,
    context_tokens: null,
  });
});

test("a patch names each file that it touches, and none that it quotes", () => {
  const text = patch(
    "  *** Add File: a b.ts\r",
    "+*** Add File: added.ts",
    "*** Update File: old.ts",
    "*** Move to: new.ts",
    " *** Delete File: context.ts",
    "*** Delete File: gone.ts",
  );
  expect(patchCall(text).paths).toEqual(["a b.ts", "old.ts", "new.ts", "gone.ts"]);
});

test("a script's literal comes back as written, and no script throws", () => {
  const source = (cmd) =>
    `// tools.no({})\ntext(await tools.exec_command({ n: f(1, 2), "cmd": ${JSON.stringify(cmd)} }));`;
  const pieces = fc.constantFrom("tools.a(", "{", "}", "[", "]", ",", ":", '"', "`", "\\", "const x = ", "x", ")");
  fc.assert(
    fc.property(fc.string({ unit: "binary" }), fc.array(pieces, { maxLength: 40 }), (cmd, noise) => {
      expect(scriptCalls(source(cmd) + noise.join(""))[0]).toEqual({ name: "exec_command", input: { cmd } });
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("declarations that never close do not hide a later call, nor are they each read to the end", () => {
  const source = `${"let a = [".repeat(50_000)} tools.exec_command({ cmd: "ls" })`;
  expect(scriptCalls(source)).toEqual([{ name: "exec_command", input: { cmd: "ls" } }]);
});

test("a list that doubles itself is not spelt out", () => {
  const source = `let a = ["x"]; ${"let a = [a, a];".repeat(40)} tools.exec_command({ cmd: a })`;
  expect(commandText(scriptCalls(source)[0].input.cmd)).toBe("'' ''");
});
