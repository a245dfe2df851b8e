import { expect, test } from "bun:test";
import { describeGuard, suggestGuard } from "../../src/knowledge/guards/offer.ts";

test.each([
  ["Use pnpm, not npm.", ["npm"]],
  ["No, use pnpm instead of npm in this repo", ["npm"]],
  ["Always use pnpm, never npm or yarn", ["npm", "yarn"]],
  ["Don't use npm, use pnpm", ["npm"]],
  ["Prefer uv over pip", ["pip"]],
  ["Use python3, not python", ["python"]],
  ["Use `uv run pytest`, not `pytest`", ["pytest"]],
  ["Never run npm install; use pnpm add", ["npm install"]],
  ["Never run `make deploy`", ["make deploy"]],
  ["Do not use git reset --hard", ["git reset --hard"]],
  ["Never force-push", ["git push --force", "git push --force-with-lease"]],
  ["Never force push; use --force-with-lease", ["git push --force"]],
  ["Never use --no-verify", ["git commit --no-verify", "git push --no-verify"]],
  ["Don’t edit the generated folder", ["generated/"]],
  ["Never modify files in src/gen/ by hand.", ["src/gen/"]],
  ["Do not touch `package-lock.json` or .env", ["package-lock.json", ".env"]],
])("%j is enforceable", (rule, patterns) => {
  const draft = suggestGuard(rule);
  expect([...draft.commands, ...draft.paths]).toEqual(patterns);
  expect(draft.reason).toBe(rule.replace("’", "'"));
});

test.each([
  "Use tabs, not spaces",
  "Use `const`, not `var`",
  "Never use `any`",
  "Use pnpm",
  "Never force-push to main",
  "Never force-push unless I ask",
  "Don't use npm for publishing",
  "Use yarn for the docs site, not npm",
  "Don't use yarn instead of npm",
  "Use `npm ci`, not npm",
  "Don't forget to run npm install",
  "Don't make changes",
  "Don't edit the tests",
  "Don't change `user.name`",
  "Don't edit this folder",
  "Never run `git push <remote>`",
])("%j gets no offer", (rule) => expect(suggestGuard(rule)).toBeUndefined());

test("an offer says all that the guard would do", () => {
  expect(describeGuard(suggestGuard("Never use npm. Don't edit dist/"))).toBe(
    "refuse `npm` and writes to `dist/`, except `npm --version`",
  );
});
