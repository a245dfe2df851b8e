import { describe, expect, test } from "bun:test";
import fc from "fast-check";
import { choiceTexts } from "../../src/features/continuity/briefing/items.ts";
import { stateSections } from "../../src/features/continuity/briefing/state.ts";
import { renderBlock } from "../../src/model/blocks/render.ts";
import { applyEntry } from "../../src/session/snapshot/fold.ts";
import { FOLD } from "../../src/session/snapshot/stored.ts";

const user = (text, via = "typed") => [{ kind: "prompt", text, via }];
const say = (text) => [{ kind: "answer", text }];
const use = (tool, result) => [
  { kind: "call", id: "c", tool },
  { kind: "result", id: "c", ok: true, output: "", ...result },
];
const edit = (path = "a.ts") => use({ kind: "write", paths: [path] });
const read = (path) => use({ kind: "read", paths: [path] });
const run = (command, exitCode = 0, output = "") => use({ kind: "shell", command }, { exitCode, output });
const looks = (count) => Array.from({ length: count }, () => run("ls")).flat();
const done = (request) => [...user(request), ...edit(), ...say("Done.")];

function folded(...steps) {
  const fold = FOLD.empty();
  for (const entry of [{ kind: "session", cwd: "/p" }, ...steps.flat()]) applyEntry(fold, entry, 0);
  return fold.snapshot;
}

const told = (...steps) =>
  renderBlock({ tag: "resumption-context", budget: 720, sections: stateSections(folded(...steps), "/p") }).text;

const TASK = "Add rate limiting to the API";

describe("the goal", () => {
  test.each([
    "mach bitte weiter",
    "да, продолжай",
    "続けてください",
    "请继续",
    "계속 진행해 주세요",
    "sí, continúa por favor",
    "vas-y, continue",
    "pode continuar",
    "devam et",
    "No, that's wrong, you edited the wrong file",
    "Nein, das ist die falsche Datei",
    "go on, use a subagent",
    "fix and continue with the rest",
    "continue working on task 002",
    "keep working on #412",
    "start with 2",
    "try again with a smaller batch",
    "Retry, but without the cache flag",
    "ok, run it again using the staging database",
    "why is that so slow?",
    "run the tests",
    "commit, then open a draft PR",
    "try again, then run the tests",
    "I think that is done. Can you double check.",
  ])("outlasts %j and the work that follows", (text) => {
    expect(folded(done(TASK), user(text)).goal).toBe(TASK);
    expect(folded(done(TASK), done(text)).goal).toBe(TASK);
  });

  test.each([
    "Baue eine Suchfunktion für die Kundenliste",
    "добавь экспорт в CSV",
    "ログイン画面のバグを直してください",
    "No, forget that. Add a login page",
    "can you review PR 227?",
    "Push notifications fail on iOS",
    "Retry failed uploads with a backoff",
    "Try again, then add a login page",
    "No tests exist for the parser. Write some.",
    "It would be nice to have dark mode",
    "add a pause/resume button",
    "fix the resume command",
    "`--continue` hangs forever",
    "let's start working on #412",
    "that is merged, now look into issue 1207",
    "commit and push, then remove the legacy importer",
    "I see. Can you compare both queue libraries",
    "I also want a CSV export",
  ])("gives way to %j", (text) => expect(folded(done(TASK), user(text), say("Done.")).goal).toBe(text));

  const QUESTION = "is the retry limit used everywhere?";
  test.each([
    ["is answered", [say("Yes.")], TASK],
    ["is answered, and the work goes on", [say("Yes."), user("ok"), edit()], TASK],
    ["leads to edits", [edit(), say("It is now.")], QUESTION],
    ["leads to an offer that is taken up", [say("No. Shall I fix the rest?"), user("yes"), edit()], QUESTION],
  ])("after a question that %s", (_name, steps, goal) =>
    expect(folded(done(TASK), user(QUESTION), ...steps).goal).toBe(goal),
  );

  test("in mid-turn a question or a remark leaves it, and a request takes its place and keeps it in view", () => {
    expect(folded(user(TASK), edit(), user(QUESTION, "queued"), edit()).goal).toBe(TASK);
    expect(folded(user(TASK), edit(), user("this is why the old limiter logged every hit", "queued")).goal).toBe(TASK);
    const text = told(user(TASK), edit(), user("Also log each refused request", "queued"), edit());
    expect(text).toContain("Goal (in progress): Also log each refused request");
    expect(text).toContain(TASK);
  });

  test.each([
    ["a redo", [user("sorry, do it again"), run("ls")], "in progress"],
    ["a step that is only announced", [user("go on"), say("Let me check the callers.")], "in progress"],
    ["an aside", [user("why is that so slow?"), run("ls")], "answered"],
    ["a pick from its findings", [user("skip 5 and do the rest"), edit()], "answered"],
  ])("its state after %s", (_name, steps, state) => expect(told(done(TASK), ...steps)).toContain(`Goal (${state})`));
});

test("the last request that was spelled out stays in view behind any amount of steering", () => {
  const steering = Array.from({ length: 20 }, (_, index) => done(`commit step ${index}`));
  const text = told(done(TASK), done("No, the limit belongs in the gateway"), ...steering);
  expect(text).toContain(`: ${TASK}`);
  expect(text).toContain("No, the limit belongs in the gateway");
});

describe("a reply to the agent", () => {
  const NAMED =
    "## Option 1: A token bucket\nSmooth.\n1. Add it\n2. Test it\n**Option 2: A fixed window**\nSimple.\n\nOption 1 is my pick. Which one?";
  const LISTS = "I did:\n1. Read it\n2. Timed it\n\nWe could:\n1. Cache it\n2. Batch it";

  test.each([
    [NAMED, "let's try 2", "Option 2: A fixed window Simple."],
    [NAMED, "option 1, and keep the old headers", "Option 1: A token bucket: Smooth. 1. Add it 2. Test it"],
    [`${LISTS}\n\nWhich do you prefer?`, "2", "2. Batch it"],
    ["- **A) Skip** it\n- **B) Ask** first\n\nThoughts?", "B)", "B) Ask first"],
  ])("to %j, %j is told with the option that it names", (answer, reply, words) => {
    expect(told(user(TASK), say(answer), user(reply), say("Let me start."))).toContain(
      `replied to your words: ${words}\n`,
    );
  });

  test.each([
    [LISTS, "do 2"],
    ["1. Cache it\n2. Batch it", "proceed with phase 2"],
    ["1. Cache it\n2. Batch it", "2. Rename the module"],
  ])("to %j, %j may mean another list", (answer, reply) => {
    expect(folded(user(TASK), say(answer), user(reply)).in_reply_to?.words).not.toBe("2. Batch it");
  });

  test.each([
    ["Want me to add the tests?", "yes", []],
    ["Want me to fix this?", "are you sure?", []],
    ["Which approach?", "2", []],
    ["Want me to drop the index?", "no, keep it", ["Want me to drop the index? → no, keep it"]],
    ["Should the limit apply to admins?", "yes", ["Should the limit apply to admins? → yes"]],
  ])("%j, then %j, decides %j", (question, reply, choices) => {
    expect(choiceTexts(folded(user(TASK), say(question), user(reply)))).toEqual(choices);
  });

  test("what a reply referred to goes once it is dealt with", () => {
    const steps = [user(TASK), say("Shall I commit?"), user("yes")];
    expect(told(...steps, say("Let me stage it."))).toContain("Shall I commit?");
    expect(told(...steps, say("Committed."))).not.toContain("Shall I commit?");
  });

  test("the agent's last words do not pass for the answer to a later request", () => {
    expect(told(done(TASK))).toContain("Your last words: Done.");
    expect(told(done(TASK), user("Add a login page"))).toContain("Your last words, before the latest request: Done.");
  });
});

test.each([
  ["I have all I need.\n\n## Analysis: the limiter\n\n### Overview\n\nIt leaks.\n\n```\nsrc/\n```", ["It leaks."]],
  ["Here it is.\n\n## The layout\n\n### Files\n\n```\nsrc/\n```", []],
  ["Here it is.\n\n## The layout\n\n### Files\n\nAll files in `src`:\n\n```\nsrc/\n```", []],
  ["## Callers\n\nThere are two.\n\n**By file:**\n\n| File | Line |", ["There are two."]],
  ["Nothing odd.", ["Nothing odd."]],
  ["Now let me search each folder:", []],
  ["API Error: Unable to connect", []],
])("a subagent's report %j comes down to %j", (text, results) => {
  const { subagents } = folded([{ kind: "report", description: "Look", text }]);
  expect(subagents.map(({ result }) => result)).toEqual(results);
});

test.each([
  ["Tests pass. Here's a summary of the changes:\n\n## Summary\n\nAdded a cap.", "Tests pass. Added a cap."],
  ["Here is what I found:", "Here is what I found:"],
  ["Here's why:\nIt leaks.", "Here's why: It leaks."],
  ["## Cause\nA race.\n### **Why now?**\nLoad.", "Cause: A race. Why now? Load."],
  ["Run:\n```sh\n# as root\nmake\n```", "Run: ```sh # as root make ```"],
  ["See `/p/src/a.ts` and [b](/p/b.ts).", "See `src/a.ts` and [b]."],
  ["Not /p, /pa/b, lib/p/c or https://example.invalid/p/d", "Not /p, /pa/b, lib/p/c or https://example.invalid/p/d"],
])("the answer %j is kept as %j", (answer, kept) => expect(folded(user(TASK), say(answer)).last_step).toBe(kept));

test("an option that was just picked is told once, and later as a decision", () => {
  const steps = [user(TASK), say("1. A token bucket\n2. A sliding window\n\nWhich one?"), user("2"), edit()];
  expect(told(...steps, say("Let me test it.")).match(/sliding window/g)).toHaveLength(1);
  expect(told(...steps, say("Done."))).toContain("Which one? → 2 (2. A sliding window)");
});

test("the opening request names a link once", () => {
  const opening = "Find the cause of [the failed run](https://example.invalid/runs/7)";
  expect(told(done(opening), user(TASK))).toContain("(history): Find the cause of [the failed run]\n");
});

describe("constraints", () => {
  const LASTING = "Never touch the vendor folder.";
  test.each([
    ["Don't commit yet.", "now commit", false],
    ["Don't commit yet.", "commit and push", false],
    ["Don't commit yet.", "what does the last commit do?", true],
    ["Don't commit yet.", "Fix the bug from the last commit", true],
    ["Don't commit unless I ask.", "commit this", true],
    ["Never push to main.", "push to main", true],
    ["Never push to main.", "You can push to main now.", false],
    ["Don't touch the migrations.", "You can edit the migrations now.", false],
    ["Don't touch the migrations.", "You can read the migrations for hints.", true],
    ["Don't touch the migrations.", "Forget what I said about the migrations.", false],
    ["Don't touch the migrations.", "As I said, leave the migrations alone.", true],
    ["Use pnpm, not npm.", "Actually, use npm, not pnpm.", false],
    ["Don't write any code yet.", "ok, go ahead", false],
    ["Don't give it a number.", "Write the release notes", false],
    ["Make sure the header is documented.", "Write the release notes", false],
    ["Keep the public API unchanged.", "Write the release notes", true],
    ["All code must run on Python 3.8.", "Write the release notes", true],
    ["No new dependencies.", "Write the release notes", true],
  ])("%j after %j stands: %p", (rule, later, stands) => {
    const { constraints } = folded(user(`${TASK}. ${LASTING} ${rule}`), say("Ready."), done(later));
    expect(constraints).toContain(LASTING);
    expect(constraints.includes(rule)).toBe(stands);
  });

  test('"yes" to the agent\'s own question lifts one', () => {
    expect(folded(user(`${TASK}. Don't commit yet.`), say("Shall I commit?"), user("yes")).constraints).toEqual([]);
  });

  test("a finished task leaves only the rule of its sentence, and none of its plan", () => {
    const plan = `# Plan\n${"Some detail of the plan. ".repeat(60)}\nDo not add a flag for the old format.`;
    const { constraints } = folded(done("Speed up the importer, but don't commit yet."), done(plan), user(TASK));
    expect(constraints).toEqual(["don't commit yet."]);
  });

  test.each([
    "we don't record the branch anywhere",
    "It crashed without touching any file.",
    "note: there is a single page",
    "UTC would be simpler and avoid zone bugs.",
  ])("%j is none", (text) => expect(folded(user(text)).constraints).toEqual([]));
});

describe("what is told as still failing", () => {
  const FAILS = "FAIL a.test.ts: expected 1";
  test.each([
    ["a check that nothing has touched", [run("npm test", 1, FAILS), looks(30)], true],
    ["a check that is being mended", [run("npm test", 1, FAILS), edit()], true],
    ["a check rerun behind head", [run("npm test", 1, FAILS), run("npm test | head -2", 0, "> test")], true],
    ["a check of other files", [run("pytest a/test_x.py", 1), run("pytest b/test_y.py")], true],
    ["a check long since edited past", [run("npm test", 1, FAILS), edit(), looks(6)], false],
    ["a check within a wider one that passed", [run("go test -run X ./api", 1), run("go test ./...")], false],
    ["a check that passed by another launcher", [run("pytest -q", 1), run("uv run pytest")], false],
    ["a wrong guess", [run("npm run tests", 1, 'Missing script: "tests"'), run("npx vitest run")], false],
    ["a step that was worked round", [run("git rebase main", 1), run("git stash && git rebase main")], false],
    ["a probe", [run("ps -p 4242", 1), run("curl -s localhost:3000", 7), run("cat nope.txt", 1)], false],
    ["a check of the stashed state", [run("git stash && npm test; git stash pop", 0, FAILS)], false],
  ])("%s", (_name, steps, isTold) => expect(told(user(TASK), ...steps).includes("Still failing")).toBe(isTold));
});

describe("the working set", () => {
  test("has what was read and edited, in the shell too, but no log, folder or removed file", () => {
    const { working_files, files_edited } = folded(
      read("/p/src"),
      read("/p/old.ts"),
      run("sed -n 1,40p src/a.go"),
      run("sed -i s/a/b/ package.json && mkdir out.d && rm old.ts"),
      run("npm test > result.txt; echo x > /tmp/scratch.txt"),
      run("python3 - <<EOF\nopen('gen.py', 'w').write('x')\nEOF"),
      run("sed -i s/a/b/ missing.json", 2),
    );
    expect(working_files.map(({ path }) => path)).toEqual(["/p/src/a.go", "/p/package.json", "/p/gen.py"]);
    expect(files_edited).toEqual(["/p/package.json", "/p/gen.py"]);
  });

  test("has each check with what is known of it", () => {
    const text = told(
      run("cargo clippy"),
      edit(),
      run("cd /p/web && npm run lint"),
      run("cargo build 2>&1 | head -3", 0, "Compiling app"),
      use({ kind: "shell", command: "cargo test", background: true }, { exitCode: 0 }),
    );
    expect(text).toContain("Checks that passed last time: `cd web && npm run lint`\n");
    expect(text).toContain("Checks that passed, not rerun since the latest edits: `cargo clippy`\n");
    expect(text).toContain("Checks run, result not seen: `cargo test`, `cargo build`\n");
  });

  test("is not crowded out by a long goal, many todos and deep paths", () => {
    const names = Array.from({ length: 16 }, (_, index) => `Order${index}Service.java`);
    const pathOf = (name, index) =>
      `/p/services/billing/src/main/java/com/example/shop/billing/area${index % 4}/${name}`;
    const todos = names.map((name) => ({ text: `Move ${name} to the new ledger and test it`, status: "pending" }));
    const text = told(
      user(`Migrate billing. ${"Each service has to move to the new ledger. ".repeat(200)}`),
      use({ kind: "todos", todos }),
      run("./gradlew :billing:test"),
      ...names.map((name, index) => (index % 2 ? edit : read)(pathOf(name, index))),
      say("A long summary of the work so far. ".repeat(40)),
    );
    for (const fact of [...names, "./gradlew :billing:test", "Migrate billing."]) expect(text).toContain(fact);
  });

  test("keeps a dependency's name in a path that it shortens", () => {
    const store = `/p/node_modules/.pnpm/queue@3.1.0_${"peer@1.0.0_".repeat(8)}/node_modules/queue`;
    const python = "/opt/tools/environments/billing-service/lib/python3.12/site-packages/ledger/core/io/readers";
    const names = ["a", "b", "c", "d", "e"];
    const text = told(...names.map((name) => read(`${store}/${name}.js`)), read(`${python}/csv.py`));
    expect(text).toContain("…/node_modules/queue/{e.js, d.js, c.js, b.js, a.js}");
    expect(text).toContain("…/site-packages/ledger/core/io/readers/csv.py");
  });

  test("names no two files alike", () => {
    const paths = Array.from({ length: 24 }, (_, index) => `/p/packages/feature-number-${index}/src/index.ts`);
    const text = told(...paths.map((path) => edit(path)));
    for (const path of paths) expect(text).toContain(path.slice("/p/packages/".length));
  });
});

test("any commands and prompts fold to a snapshot that can be stored", () => {
  const words = [
    "npm",
    "test",
    "cd",
    "..",
    "|",
    "&&",
    ";",
    "sed",
    "-i",
    "a.ts",
    ">",
    "'",
    "$(",
    ")",
    "don't",
    "yet",
    "?",
  ];
  const line = fc.array(fc.constantFrom(...words), { maxLength: 10 }).map((parts) => parts.join(" "));
  const step = fc.oneof(
    line.map((text) => user(text)),
    line.map(say),
    fc.tuple(line, fc.nat(2), line).map((parts) => run(...parts)),
  );
  const survives = (steps) => FOLD.fields.snapshot.is(JSON.parse(JSON.stringify(folded(...steps))));
  fc.assert(fc.property(fc.array(step, { maxLength: 12 }), survives), { seed: 7, numRuns: 200 });
});
