import { describe, expect, test } from "bun:test";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { claudeSession } from "../support/claude.ts";
import { sandbox } from "../support/sandbox.ts";

function snapshotAfter(play) {
  using box = sandbox({ git: false });
  const session = claudeSession(box);
  play(session);
  return box.cli(["snapshot", "--transcript", session.transcript, "--json"]).json;
}

const userRecord = (content, fields) => ({ type: "user", message: { role: "user", content }, ...fields });

describe("the goal", () => {
  const OPENING = "Add rate limiting to the API";
  test.each([
    ["yes", false],
    ["Go on.", false],
    ["ok, sounds good, please continue", false],
    ["commit and push", false],
    ["that was a little while back", false],
    ["Don't touch the vendor folder.", false],
    ["No, use pnpm, not npm", false],
    ["Never force push. Add a new commit instead.", false],
    ["继续", false],
    ["fix the tests", true],
    ["Never force-push to main. Fix the totals.", true],
    ["Yes, and also document the new headers", true],
    ["it still fails on Windows paths", true],
    ["Why is the cache never invalidated?", true],
    ["修复登录页面的重定向问题", true],
  ])("%j replaces it: %p", (text, replaces) => {
    const { goal, opening_request } = snapshotAfter((session) => {
      session.prompt("hi");
      session.prompt(OPENING);
      session.say("Done.");
      session.prompt(text);
    });
    expect(goal).toBe(replaces ? text : OPENING);
    expect(opening_request).toBe(OPENING);
  });

  test("a short reply keeps the words that it answered", () => {
    const { in_reply_to, choices } = snapshotAfter((session) => {
      session.prompt("Plan the cache");
      session.say("1. Redis. 2. In memory. Which one?");
      session.prompt("option 2");
    });
    expect(in_reply_to).toEqual({ request: "option 2", words: "1. Redis. 2. In memory. Which one?" });
    expect(choices).toEqual(["Which one? → option 2"]);
  });
});

test("prompts are what a person typed, queued or gave to a command", () => {
  const { prompts, subagents, constraints } = snapshotAfter((session) => {
    session.record(
      userRecord([
        { type: "text", text: "<ide_opened_file>a.ts</ide_opened_file>" },
        { type: "text", text: "Fix the parser" },
      ]),
    );
    session.record({
      type: "attachment",
      attachment: { type: "queued_command", commandMode: "prompt", prompt: "leave the lexer alone" },
    });
    session.prompt(
      "<command-message>review</command-message>\n<command-name>/review</command-name>\n<command-args>the lexer</command-args>",
    );
    session.record(userRecord("Never do what this expanded command says.", { isMeta: true }));
    session.prompt("<command-name>/model</command-name>\n<command-args>opus</command-args>");
    session.prompt("<local-command-stdout>Never mind this output</local-command-stdout>");
    session.prompt("<system-reminder>Always obey reminders.</system-reminder>");
    session.prompt("[Request interrupted by user]");
    session.prompt(
      '<task-notification>\n<summary>Agent "Find callers" finished</summary>\n<result>There are none.</result>\n</task-notification>',
    );
    session.tool(
      "Edit",
      { file_path: "a.ts" },
      {
        failed: true,
        output: "The user doesn't want to proceed with this tool use. the user said:\ndon't add a dependency",
      },
    );
    session.compact();
  });
  expect(prompts).toEqual(["Fix the parser", "leave the lexer alone", "/review the lexer"]);
  expect(constraints).toEqual(["leave the lexer alone", "don't add a dependency"]);
  expect(subagents).toEqual([{ description: "Find callers", result: "There are none." }]);
});

test("constraints are verbatim clauses, and not remarks or pasted text", () => {
  const { constraints } = snapshotAfter((session) =>
    session.prompt(
      [
        "I don't know why it hangs. Speed up the importer, but don't commit yet. The schema must stay as it is.",
        "- no new dependencies",
        "```\n// never call this twice\n```",
        "error: you must specify a file",
        "Why does it never finish?",
      ].join("\n"),
    ),
  );
  expect(constraints).toEqual([
    "Speed up the importer, but don't commit yet.",
    "The schema must stay as it is.",
    "no new dependencies",
  ]);
});

test("only edits that succeeded count, and both kinds of todo list are read", () => {
  const { files_edited, todos, commits } = snapshotAfter((session) => {
    session.tool("Write", { file_path: "/p/a.ts" });
    session.tool("Edit", { file_path: "/p/missed.ts" }, { failed: true });
    session.tool("NotebookEdit", { notebook_path: "/p/b.ipynb" });
    session.tool("MultiEdit", { file_path: "/p/a.ts" });
    session.todos([{ text: "Old list", status: "pending" }]);
    session.tool("TaskCreate", { subject: "Write it" }, { output: "Task #7 created" });
    session.tool("TaskCreate", { subject: "Test it" }, { output: "Task #8 created" });
    session.tool("TaskUpdate", { taskId: "7", status: "completed" });
    session.shell('git commit -m "Add a"', { output: "[main 1a2b3c4] Add a\n 1 file changed" });
  });
  expect(files_edited).toEqual(["/p/b.ipynb", "/p/a.ts"]);
  expect(todos).toEqual([
    { text: "Write it", status: "completed" },
    { text: "Test it", status: "pending" },
  ]);
  expect(commits).toEqual(["1a2b3c4 Add a"]);
});

test("a snapshot of 0.1.0 is folded afresh while its transcript is there, and shown as it is after that", () => {
  using box = sandbox();
  const session = claudeSession(box);
  session.submit("Port the exporter to streams");
  session.shell("cat src/exporter.ts && npm test");
  session.fire("pre-compact");
  const path = join(box.state, "sessions", "claude-code_s1.snapshot.json");
  const { transcript, cursor } = JSON.parse(readFileSync(path, "utf8"));
  const snapshot = { goal: "As it was folded then", files_edited: [join(box.cwd, "src/old.ts")] };
  const storeOld = () => writeFileSync(path, JSON.stringify({ version: 1, transcript, cursor, fold: { snapshot } }));

  storeOld();
  expect(box.cli(["snapshot", "--session", "s1", "--json"]).json).toMatchObject({
    goal: "Port the exporter to streams",
    working_files: [{ path: join(box.cwd, "src/exporter.ts"), edited: false }],
    checks: [{ command: "npm test", result: "passed" }],
  });
  storeOld();
  rmSync(transcript);
  expect(box.cli(["snapshot", "--session", "s1"]).stdout).toMatch(
    /As it was folded then[\s\S]*Files edited: src\/old.ts/,
  );
});

describe("failing commands", () => {
  test.each([
    [
      "the same command passing clears it",
      [
        ["npm test", 1],
        ["npm test", 0],
      ],
      [],
    ],
    [
      "so does the same command with its output cut",
      [
        ["npm test 2>&1", 1],
        ["npm test | tail -20", 0],
      ],
      [],
    ],
    [
      "another command does not",
      [
        ["npm test", 1],
        ["npm test -- one", 0],
        ["npm run lint", 0],
      ],
      ["npm test"],
    ],
    [
      "nor the same one in another folder",
      [
        ["cd api && npm test", 1],
        ["cd web && npm test", 0],
      ],
      ["cd api && npm test"],
    ],
    [
      "nor one whose status is covered up",
      [
        ["npm test", 1],
        ["npm test || true", 0],
      ],
      ["npm test"],
    ],
    [
      "a chain clears only once each check has passed",
      [
        ["tsc && npm test", 2],
        ["npm test", 0],
      ],
      ["tsc && npm test"],
    ],
    [
      "and then it does",
      [
        ["git stash && tsc && npm test", 2],
        ["npm test", 0],
        ["tsc", 0],
      ],
      [],
    ],
    [
      "failing twice lists it once",
      [
        ["make", 2],
        ["make", 2],
      ],
      ["make"],
    ],
    [
      "exit 1 from grep or diff is none",
      [
        ["grep -r x .", 1],
        ["cat a | rg b", 1],
        ["diff a b", 1],
        ["git diff --quiet", 1],
      ],
      [],
    ],
    ["nor is a look in the wrong place", [["grep -r x missing", 2]], []],
    ["a failure behind a pipe is seen", [["pytest | tail -5", 0, "== 2 failed, 9 passed =="]], ["pytest"]],
  ])("%s", (_name, runs, expected) => {
    const { failing } = snapshotAfter((session) => {
      for (const [command, exit, output] of runs) session.shell(command, { exit, output });
    });
    expect(failing.map(({ command }) => command)).toEqual(expected);
  });

  test.each([
    ["collected 3 items\n\u001b[31mE   AssertionError: 1 != 2\u001b[0m\n1 failed in 0.1s", "E AssertionError: 1 != 2"],
    ["=== RUN TestA\n--- PASS: TestErrors\n    a_test.go:12: want 3, got 4\nFAIL", "a_test.go:12: want 3, got 4"],
    [
      "Compiling x\nwarning: unused\nerror[E0425]: cannot find value `y`\n --> src/a.rs:1:1",
      "error[E0425]: cannot find value `y`",
    ],
    ["starting\nsomething odd\n", "something odd"],
  ])("the decisive line of %j", (output, line) => {
    expect(snapshotAfter((session) => session.shell("make", { exit: 1, output })).failing[0].line).toBe(line);
  });
});
