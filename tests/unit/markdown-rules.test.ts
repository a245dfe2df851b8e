import { expect, test } from "bun:test";
import { parseMarkdown } from "../../src/lib/markdown.ts";
import { meaningOf } from "../../src/lib/markdown-rules.ts";

/** A rule that waits for review starts with "?". */
const rulesIn = (markdown) =>
  parseMarkdown(markdown, "rules.md")
    .items.flatMap((item) => meaningOf(item) ?? [])
    .map(({ text, doubtful }) => (doubtful ? `? ${text}` : text));

test.each([
  "## Never",
  "Don't:",
  "**DON’T**",
  "### 🚫 Never do",
  "## 3. What NOT to do",
  "# Forbidden actions",
  "You must never do any of the following.",
  "Never\n-----",
  "## Don'ts\n### Git",
  "## Dos and Don'ts\n### Don't",
])("%j makes a ban of what follows", (above) => {
  expect(rulesIn(`${above}\n- Commit directly to main\n- Never skip the tests`)).toEqual([
    "Never commit directly to main",
    "Never skip the tests",
  ]);
});

test.each([
  "## Dos and Don'ts",
  "## Do / Don't",
  "## Never\n- Lie\n## Always",
  "## Never\n### Do",
  "# CLAUDE.md\n## Testing",
  "Please follow these rules:",
  "Never push to main.",
])("%j adds nothing", (above) => {
  expect(rulesIn(`${above}\n\n- Run the tests`).at(-1)).toBe("Run the tests");
});

test.each([
  ["## Avoid\n- Global state\n- Use `any`", ["Avoid global state", "Do not use `any`"]],
  ["## Never\n- `console.log` in src\n- ✅ Use the logger", ["No `console.log` in src", "✅ Use the logger"]],
  ["# @acme/shop\n## Anti-patterns to avoid\n- Global state", ["Avoid global state"]],
  ["Write a changelog. Include:\n- The reason", ["Write a changelog. Include: The reason"]],
  ["- ❌ Push to main", ["Do not push to main"]],
  ["- Never:\n  - Force-push\n- Use tabs", ["Never force-push", "Use tabs"]],
  ["## Never\n- Commit these:\n  - `.env`", ["Never commit these: `.env`"]],
  ["## Never\n- Push to main\n  - Open a PR", ["Never push to main", "Never push to main: Open a PR"]],
  ["## Never\n- Secrets must not be logged", ["Secrets must not be logged"]],
  ["### Ask first\n- Adding dependencies", ["Ask first: Adding dependencies"]],
  ["We ship weekly. Before a release:\n1. Bump the version", ["Before a release: Bump the version"]],
  ["Never edit these folders:\n- `dist/`", ["Never edit these folders: `dist/`"]],
  ["## Frontend\n### Style\n- Use tabs", ["Frontend: Use tabs"]],
  ["## Commit types\n- feat", ["Commit types: feat"]],
  ["1. Packages\n   - Use uv", ["Packages: Use uv"]],
  ["- [ ] Run the linter\n- [Setup](#setup)\n\n> - Quoted", ["Run the linter"]],
  ["## Don't\n- Use pnpm instead", ["? Never use pnpm instead"]],
  ["## Never\n- Use npm\n\nInstead:\n- Use pnpm", ["Never use npm", "? Instead: Use pnpm"]],
  ["## Common mistakes\n- Commit to main", ["? Common mistakes: Commit to main"]],
  ["## Deprecated\n- Use yarn", ["? Deprecated: Use yarn"]],
  ["## Niemals\n- Direkt auf main committen", ["? Niemals: Direkt auf main committen"]],
  ["## 禁止事項\n- main に直接コミットする", ["? 禁止事項: main に直接コミットする"]],
  ["- To release, run:\n  ```\n  make ship\n  ```", ["? To release, run:"]],
])("%j keeps its meaning", (markdown, rules) => {
  expect(rulesIn(markdown)).toEqual(rules);
});
