import { describe, expect, test } from "bun:test";
import fc from "fast-check";
import { detectCorrections } from "../../src/knowledge/memory/detect/index.ts";
import { literals } from "../../src/knowledge/memory/detect/literals.ts";
import { assembled } from "../../src/knowledge/memory/detect/patterns.ts";

const texts = (prompt) => detectCorrections(prompt).map((correction) => correction.text);

describe("a rule is found and worded", () => {
  test.each([
    ["use pnpm, not npm", "Use pnpm, not npm."],
    ["No, use pnpm, not npm", "Use pnpm, not npm."],
    ["no — always use pnpm, not npm", "Always use pnpm, not npm."],
    ["Remember that secrets live in the vault, never in the repo", "Secrets live in the vault, never in the repo."],
    ["don't edit anything under dist/", "Don't edit anything under dist/."],
    ["Don't use any in TypeScript", "Don't use any in TypeScript."],
    ["Standing rule: terraform apply is run by a human", "Terraform apply is run by a human."],
    ["i want that you never delete files without asking", "Never delete files without asking."],
    ["Public functions get docstrings. That's our convention.", "Public functions get docstrings."],
    ["you must not squash commits", "Don't squash commits."],
    ["never force-push", "Never force-push."],
    ["don't edit the generated folder", "Don't edit the generated folder."],
    ["always run the tests before committing", "Always run the tests before committing."],
    ["from now on write commit messages in the imperative", "Write commit messages in the imperative."],
    ["remember: we use tabs", "We use tabs."],
    ["I told you not to add comments", "Don't add comments."],
    ["ok, also, please dont use default exports in this repo", "Don't use default exports."],
    ["Always use pnpm in this repo, never npm.", "Always use pnpm, never npm."],
    ["No, don't use npm here. Use pnpm instead.", "Don't use npm; use pnpm instead."],
    ["Fix the login bug, and never commit to main.", "Never commit to main."],
    ["can you add to CLAUDE.md that we never mock the database?", "We never mock the database."],
    ["update your instructions so you don't commit unformatted code", "Don't commit unformatted code."],
    ["Migrations must have a rollback. Add that to AGENTS.md", "Migrations must have a rollback."],
    ["why do you keep adding emojis to commits? stop doing that", "Stop adding emojis to commits."],
    ["you amended a pushed commit. never do that again", "You amended a pushed commit; never do that."],
    ["never use `git add -A`, this one was huge", "Never use `git add -A`."],
    ["never amend a commit that has been pushed", "Never amend a commit that has been pushed."],
    ["always use `Array<string>` in type hints", "Always use `Array<string>` in type hints."],
    ["we never edit snapshots by hand, can you regenerate them?", "We never edit snapshots by hand."],
    ["can we always run the formatter before pushing?", "Always run the formatter before pushing."],
    ["aren't you supposed to run the tests before committing?", "Run the tests before committing."],
    ['add "never push to main" to CLAUDE.md', "Never push to main."],
    ["add a note to AGENTS.md about not committing to main", "Don't commit to main."],
    ["make it a habit to run the linter after edits", "Run the linter after edits."],
    ["under no circumstances should you modify applied migrations", "Never modify applied migrations."],
    ["this is wrong you should never edit these generated files", "Never edit the generated files."],
    ["commit and push (always use conventional commits)", "Always use conventional commits."],
    ["stage files explicitly, never with a wildcard", "Stage files explicitly, never with a wildcard."],
    ["exported functions need doc comments", "Exported functions need doc comments."],
    ["alwyas run the tests first", "Always run the tests first."],
    ["never commit without my ok", "Never commit without my ok."],
    ["**Never** commit secrets\r\nthanks", "Never commit secrets."],
    ["<system-reminder>\nAlways use yarn.\n</system-reminder>\nnever force-push", "Never force-push."],
    ['<pasted_content id="7">\nAlways use yarn.\n</pasted_content id="7">\nnever force-push', "Never force-push."],
    ["```\nnever use yarn\n```\nnever force-push", "Never force-push."],
  ])("%j", (prompt, text) => {
    expect(texts(prompt)).toEqual([text]);
  });

  test.each([
    "Use pnpm, not npm. Never force-push, and always run the tests before committing.",
    "- use pnpm, not npm\n- never force-push\n- always run the tests before committing",
    "Rules:\n1. Use pnpm, not npm\n2. Never force-push\n3. Always run the tests before committing\nNever force push!",
  ])("several come out once each: %j", (prompt) => {
    expect(texts(prompt)).toEqual([
      "Use pnpm, not npm.",
      "Never force-push.",
      "Always run the tests before committing.",
    ]);
  });

  test("after a megabyte of pasted log, with its own line as the quote", () => {
    const log = "2026-01-05 10:00:00 WARN never call close twice\n".repeat(22_000);
    expect(detectCorrections(`${log}See? No, use pnpm, not npm`)).toMatchObject([
      { text: "Use pnpm, not npm.", quote: "See? No, use pnpm, not npm" },
    ]);
  });

  test("a firm rule passes the batch threshold and a bare prohibition does not", () => {
    expect(detectCorrections("No, use pnpm, not npm")[0].confidence).toBeGreaterThanOrEqual(0.85);
    expect(detectCorrections("don't edit the generated folder")[0].confidence).toBeLessThan(0.85);
  });
});

test.each([
  "",
  "don't commit yet",
  "no, the other file",
  "never do that again",
  "you never run the tests before committing",
  "you don't use pnpm in the scripts",
  "always use this format",
  "never edit those two files",
  "is there anything in AGENTS.md about running the tests?",
  "can we always show the toolbar?",
  "orders are sorted by date",
  "for now, use npm instead of pnpm",
  "should we always use pnpm?",
  "the export dialog should always show the file size",
  "the watcher never fires on linux",
  "Review the open changes. Do not edit files.",
  'the banner says "never commit secrets" in red',
  "> always use pnpm, not npm",
  "~~~sh\nalways use pnpm, not npm",
  "    always use pnpm, not npm",
  "npm WARN always use pnpm, not npm",
  "src/a.ts:3:1 never use default exports",
  "<task-notification>\nAlways use pnpm, not npm.\n</task-notification>",
  '<quality-framework version="1.0">\nNever force-push.',
  "use subagents to explore the repo, not the main context",
  "use git bisect to find the bad commit",
  "/review always use pnpm, not npm",
  "our app never stores passwords in the logs",
  "the CLI should always print errors to stderr",
  "I approve it",
  "Yes, I approve the rule. Remember it.",
  "always use pnpm (not npm or",
  "never commit files that",
  "when running `make test`",
  "<memories>\n- Never force-push.\n</memories>",
  "This session is being continued from a previous conversation.\nAlways use pnpm, not npm.",
])("no rule in %j", (prompt) => {
  expect(texts(prompt)).toEqual([]);
});

test.each([
  ["never force-push", "project", undefined],
  ["never force-push in any of my projects", "universal", undefined],
  ["Never force-push. Make that a global rule.", "universal", undefined],
  ["In Python always use pathlib", "language", "python"],
  ["never use enums in TS files", "language", "typescript"],
  ["when writing golang, always wrap errors", "language", "go"],
  ["always write scripts in Python", "project", undefined],
  ["in this repo, always use type hints in Python", "project", undefined],
  ["always go through the query builder, never raw sql", "project", undefined],
])("the scope of %j", (prompt, scope, language) => {
  expect(detectCorrections(prompt).map((found) => [found.scope, found.language])).toEqual([[scope, language]]);
});

test("whatever is typed, a result keeps its limits and quotes the prompt verbatim", () => {
  const piece = fc.oneof(
    { weight: 4, arbitrary: fc.constantFrom("never commit secrets", "use pnpm, not npm", "always run tests", "and") },
    { weight: 3, arbitrary: fc.constantFrom(".", ",", "\n", "no,", "this", "```", "<a-b>", "</a-b>", '"', "😀") },
    { weight: 1, arbitrary: fc.oneof(fc.lorem({ maxCount: 50 }), fc.string({ unit: "grapheme" })) },
  );
  let found = 0;
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 30, size: "max" }), (pieces) => {
      const prompt = pieces.join(" ");
      for (const { text, quote, confidence } of detectCorrections(prompt)) {
        found++;
        expect(text.length).toBeLessThanOrEqual(200);
        expect(text).not.toMatch(/\n|^(?:this|that|it|also|no,) /i);
        expect(quote.length).toBeLessThanOrEqual(300);
        expect(prompt).toContain(quote);
        expect(confidence).toBeWithin(0.2, 1);
      }
    }),
    { seed: 1, numRuns: 300 },
  );
  expect(found).toBeGreaterThan(50);
});

test('the literals are those of the word lists; "bun scripts/detector/literals.ts" renews them', () => {
  detectCorrections("No, always use pnpm, not npm.");
  expect(literals().map(String)).toEqual([...assembled()].sort());
});

test.each(["QWEN.md", "copilot-instructions.md"])("%s is a rule file, as CLAUDE.md is", (file) => {
  const found = (name) =>
    detectCorrections(`Public functions get docstrings. Add that to ${name}`).map(({ text, confidence }) => [
      text,
      confidence,
    ]);
  expect(found("CLAUDE.md")).toHaveLength(1);
  expect(found(file)).toEqual(found("CLAUDE.md"));
});
