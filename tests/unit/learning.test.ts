import { expect, test } from "bun:test";
import fc from "fast-check";
import { mayHoldRule } from "../../src/knowledge/memory/detect/notice.ts";
import { isBareRemember, statedRules } from "../../src/session/remember-prompt.ts";

const LOG = "2026-01-05 10:00:00 WARN never call close twice\n".repeat(20_000);

test.each([
  ["remember: use pnpm", ["use pnpm"]],
  ["\n REMEMBER : this repo uses pnpm\r\n\r\nFix the build", ["this repo uses pnpm"]],
  ["remember：使用 pnpm", ["使用 pnpm"]],
  ["remember: use pnpm. Now fix the build", ["use pnpm."]],
  ["remember: run the linter before\nevery commit", ["run the linter before every commit"]],
  ["remember: put temporary files in scratch/", ["put temporary files in scratch/"]],
  ["remember:\n1. use pnpm\n2. be brief\nthanks", ["use pnpm", "be brief"]],
  ["remember: never:\n- force-push\n- amend", ["never: force-push", "never: amend"]],
  ["remember: use npm for now", ["temporary"]],
  ["remember: don’t push yet", ["temporary"]],
  ["remember: which port was it?", ["question"]],
  [`Remember: run our installer\n${"More of a pasted page.\n".repeat(20)}`, ["pasted"]],
  ["remember: this", []],
  ["remember:\n```\nuse pnpm\n```", []],
  ["remember: > use pnpm", []],
  ["> remember: use pnpm", []],
  ['"remember: use pnpm"', []],
  ["    remember: use pnpm", []],
  ["```\nremember: use pnpm\n```", []],
  ["The doc says\nremember: use pnpm", []],
  ["remember to use pnpm", []],
  ["remembered: use pnpm", []],
])("the rules in %j", (prompt, expected) => {
  expect(statedRules(prompt).map(({ text, doubt }) => doubt ?? text)).toEqual(expected);
});

test("only the word alone approves", () => {
  expect(["remember", "Remember!", "remember:\n"].map(isBareRemember)).not.toContain(false);
  expect(["remember?", "remember that", "don't remember", "> remember"].map(isBareRemember)).not.toContain(true);
});

test.each([
  "Fix the footer. By the way, we never use default exports here.",
  "please note this in AGENTS.md",
  "keep the decision log up to date while you work",
  "I hate these long commit messages",
  "I don't like one-letter variable names",
  "I told you to ask me first",
  "Verwende ab jetzt immer pnpm",
  "no uses npm, usa pnpm",
  "Désormais, écris les commentaires en anglais",
  "никогда не пушь в main",
  "以后都用中文回答",
  "コミット前に必ずテストを実行して",
  "앞으로 커밋 메시지는 영어로 써줘",
])("%j is noticed, also beside a long paste", (prompt) => {
  for (const whole of [prompt, `${prompt}\n${LOG}`, `\`\`\`\n${LOG}\`\`\`\n${prompt}`])
    expect(mayHoldRule(whole)).toBe(true);
});

test.each([
  "",
  "go on",
  "Why does the login test fail?",
  "add a dark mode toggle to the settings page",
  "Der Test schlägt immer noch fehl",
  "修复登录页面的错误",
  "> always use pnpm, not npm",
  "/review always use pnpm",
  LOG.slice(0, 20_000),
])("nothing is noticed in case %#", (prompt) => {
  expect(mayHoldRule(prompt)).toBe(false);
});

test("a rule is noticed in the middle of a long request", () => {
  const request = "The export page lists the orders of the last month, and each row opens a dialog. ".repeat(25);
  expect(mayHoldRule(request + request)).toBe(false);
  expect(mayHoldRule(`${request}We never use default exports, by the way. ${request}`)).toBe(true);
});

test("a stated rule is one line, made of the prompt's own words", () => {
  const piece = fc.constantFrom("use", "pnpm,", "\n", "\r\n", "- ", ":", "```", "for now", "the", "😀", " ");
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 40 }), (pieces) => {
      const prompt = `remember: ${pieces.join(" ")}`;
      for (const { text } of statedRules(prompt)) {
        expect(text).toMatch(/^[^\r\n]+$/);
        for (const word of text.split(" ")) expect(prompt).toContain(word);
      }
    }),
    { seed: 1, numRuns: 300 },
  );
});
