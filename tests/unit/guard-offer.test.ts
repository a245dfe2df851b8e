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
  ["Never push to main", ["git push * main"]],
  ["Do not push directly to the `master` branch.", ["git push * master"]],
  ["Don't push to main or master; open a pull request", ["git push * main", "git push * master"]],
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
  "Never push to main without asking",
  "Never push to main on Fridays",
  "Never push to main-old",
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
  "For the docs site, never use npm",
  "In the backend, use pnpm, not npm",
  "On Windows, don't use sed",
  "Never skip the tests",
  "Run the tests before committing",
  "Run `npm test` before committing, unless only docs changed",
  "Run `npm test` before lunch",
  "Don't run `npm test` before committing",
  "Run pytest on the changed files before committing",
  "Never commit `.env`",
])("%j gets no offer", (rule) => expect(suggestGuard(rule)).toBeUndefined());

test.each([
  ["In the web folder, never use npm", "refuse `npm` in `web`, except `npm --version`"],
  ["Never run npm install in apps/web", "refuse `npm install` in `apps/web`"],
  ["In `web/`, don't edit the dist folder", "refuse writes to `web/**/dist/`"],
  ["In this repo, never run npm install", "refuse `npm install`"],
  ["No console.log in src", "refuse adding `console.log` to `src/`, except `*.md`"],
  ["Never use `as any` or `@ts-ignore`.", "refuse adding `as any`, `@ts-ignore`, except `*.md`"],
  ["Never skip a test", expect.stringContaining("refuse adding `it.skip`")],
  [
    "Always run `make lint && make test` before you push.",
    "require `make lint` and `make test` to pass before `git push`",
  ],
  [
    "Before committing or opening a PR, run cargo clippy",
    "require `cargo clippy` to pass before `git commit` or `gh pr create`",
  ],
  ["Never commit without running pytest", "require `pytest` to pass before `git commit`"],
  ["Make sure npm test passes before telling me you're done", "require `npm test` to pass before finishing"],
  ["In api/, run `go vet` after every change", "require `go vet` to pass before finishing, after edits to `api/`"],
])("%j offers to %s", (rule, offer) => expect(describeGuard(suggestGuard(rule))).toEqual(offer));

test("a rule's paths limit its guard, or leave it without one", () => {
  expect(suggestGuard("Never use npm", { paths: ["web/**"] }).folders).toEqual(["web"]);
  expect(suggestGuard("Never use npm", { paths: ["*.ts"] })).toBeUndefined();
});

test("an offer says all that the guard would do", () => {
  expect(describeGuard(suggestGuard("Never use npm. Don't edit dist/"))).toBe(
    "refuse `npm` and writes to `dist/`, except `npm --version`",
  );
});
