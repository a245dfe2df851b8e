import { expect, test } from "bun:test";
import { AFTER_SUMMARY } from "../../src/hosts/gemini-cli/records.ts";
import { shellOutcome } from "../../src/hosts/gemini-cli/tools.ts";
import { readRecords } from "../support/records.ts";

const HEADER = { sessionId: "s", projectHash: "0" };
const UPDATED = { $set: { lastUpdated: "2026-01-01T00:00:00.000Z" } };
const REBUILT = { $set: { sessionId: "s" } };
const message = (second, type, content, fields) => ({
  id: `m${second}`,
  timestamp: new Date(Date.UTC(2026, 0, 1, 0, 0, second)).toISOString(),
  type,
  content,
  ...fields,
});
const user = (second, ...texts) =>
  message(
    second,
    "user",
    texts.map((text) => ({ text })),
  );
const reply = (second, input, fields) =>
  message(second, "gemini", "", { tokens: { input }, model: "gemini-3", ...fields });
const called = (name, args, status, output) => ({
  toolCalls: [{ id: "c", name, args, status, result: [{ functionResponse: { id: "c", response: { output } } }] }],
});
const chat = (...records) => readRecords([HEADER, ...records]);

test("only typed text is a prompt", () => {
  const { host, prompts } = chat(
    user(1, "<session_context>\nToday\n</session_context>"),
    user(2, "<hook_context>start</hook_context>"),
    user(3, "<hook_context>start</hook_context>\n\nFix it", "<hook_context>rules</hook_context>"),
    user(4, "Read @a.ts", "\n--- Content from referenced files ---", "Never do this."),
    user(5, "System: Potential loop detected."),
    message(6, "warning", "Agent execution blocked: try again"),
    user(7, "try again"),
    message(8, "warning", "Agent execution blocked: not that"),
    user(30, "Then do this"),
  );
  expect([host, prompts]).toEqual(["gemini-cli", ["Fix it", "Read @a.ts", "Then do this"]]);
});

test("neither a summary without its tag nor a kept copy is a prompt", () => {
  const compression = [
    REBUILT,
    user(3, "So far: a fix."),
    message(4, "gemini", [{ text: AFTER_SUMMARY }]),
    user(5, "Fix it"),
  ];
  const read = chat(
    user(1, "Fix it"),
    reply(2, 530_000),
    ...compression,
    { $patch: { removeIds: ["m1"] } },
    user(6, "go on"),
  );
  expect(read).toMatchObject({ prompts: ["Fix it", "go on"], compactions: 1, tail: { compacted: true } });
});

test("a resume is no compression, and the prompt after it counts", () => {
  const read = chat(user(1, "Fix it"), reply(2, 9000), REBUILT, user(3, "go on"), UPDATED);
  expect(read).toMatchObject({ prompts: ["Fix it", "go on"], compactions: 0, tail: { usage: { tokens: 9000 } } });
});

test("a model that says the host's words has not compressed", () => {
  expect(chat(reply(1, 9000, { content: AFTER_SUMMARY })).compactions).toBe(0);
});

test("a late copy of an older reply brings its result but not its fill", () => {
  const write = (status) => reply(1, 9000, called("write_file", { file_path: "/p/a.ts" }, status, "Written"));
  const read = chat(reply(1, 9000), write("scheduled"), reply(2, 12_000), reply(3, undefined), write("success"));
  expect(read).toMatchObject({
    files_edited: ["/p/a.ts"],
    context_tokens: 12_000,
    tail: { usage: { tokens: 12_000 } },
  });
});

test("the user's answer to a question is kept", () => {
  const asked = called(
    "ask_user",
    { questions: [{ question: "Which store?" }] },
    "success",
    '{"answers":{"0":"SQLite"}}',
  );
  expect(chat(reply(1, 9000, asked)).choices).toEqual(["Which store? → SQLite"]);
});

test("chats of older versions are read", () => {
  const messages = [message(1, "user", "Fix it"), reply(2, 9000), message(3, "error", "[API Error: quota]")];
  const whole = readRecords(JSON.stringify({ ...HEADER, messages }, null, 2), "chat.json");
  expect(whole).toMatchObject({ prompts: ["Fix it"], error: "[API Error: quota]", tail: { usage: { tokens: 9000 } } });
  expect(chat(messages[0], { $set: { messages } })).toMatchObject({ prompts: ["Fix it"], context_tokens: 9000 });
});

test.each([
  [
    "<untrusted_context>\nOutput: no\nExit Code: 3\nProcess Group PGID: 7\n</untrusted_context>\n\n<hook_context>x</hook_context>",
    3,
  ],
  ["Output: Exit Code: 3\nall well\nProcess Group PGID: 7", 0],
  [
    "Command: make\nOutput: no\nError: (none)\nExit Code: 2\nSignal: (none)\nBackground PIDs: (none)\nProcess Group PGID: 7",
    2,
  ],
  ["Output: (empty)\nSignal: 9", undefined],
  ["Command moved to background (PID: 7).", undefined],
  ["Command was cancelled by user before it could complete.", undefined],
])("the exit code in %j is %p", (text, code) => {
  expect(shellOutcome(text).exitCode).toBe(code);
});

test("a request that the host drops after an error is no rewind", () => {
  const asked = [user(1, "Fix the login"), UPDATED, user(2, "Add a test"), UPDATED, { $rewindTo: "m2" }, UPDATED];
  expect(chat(...asked).prompts).toEqual(["Fix the login"]);
  expect(chat(...asked, message(3, "error", "[API Error: 400]")).prompts).toEqual(["Fix the login", "Add a test"]);
});
