import { describe, expect, test } from "bun:test";
import fc from "fast-check";
import {
  clusterCorrections,
  combineConfidence,
  createMatcher,
  ruleSignature,
} from "../../src/knowledge/memory/cluster.ts";

const REPEATS = [
  ["don't use npm, use pnpm", "use pnpm instead of npm"],
  ["Use pnpm, not npm.", "Always use pnpm"],
  ["Use pnpm, not npm.", "Always use pnpm, never npm."],
  ["Use pnpm, not npm.", "Instead of npm, use pnpm"],
  ["Use pnpm, not npm.", "Use pnpm rather than npm for installs"],
  ["I prefer tabs over spaces", "Use tabs, not spaces"],
  ["Prefer early returns to nested ifs", "Use early returns instead of nested ifs"],
  ["Never force-push", "Don't ever force push"],
  ["Don't edit the generated folder", "Never touch generated files"],
  ["Generated files must not be edited", "Never edit generated files"],
  ["Always run the tests before committing", "Run the test suite before each commit"],
  ["Always run the tests before committing", "Never commit without running the tests"],
  ["Always run the tests before committing", "Before committing, run the tests"],
  ["Don't forget to update the changelog", "Always update the changelog"],
  ["Stop adding comments", "Don't add comments"],
  ["Never use any", "Avoid any"],
  ["Never edit src/gen/", "Don't modify ./src/gen"],
  ["Do it", "do it."],
];
const CONTRADICTIONS = [
  ["Use pnpm, not npm", "Use npm, not pnpm"],
  ["Use pnpm, not npm", "Always use npm"],
  ["Use pnpm, not npm", "Never use pnpm"],
  ["Use pnpm, not npm", "Use bun, not npm"],
  ["Use pnpm, not npm", "From now on use npm instead of pnpm"],
  ["always squash commits", "never squash commits"],
  ["use tabs", "use spaces, not tabs"],
  ["Use tabs for indentation", "Use spaces for indentation"],
  ["Use single quotes, not double quotes", "Use double quotes"],
  ["Write comments in English, not German", "Write comments in German"],
  ["Keep lines under 80 characters", "Keep lines under 120 characters"],
  ["Run the linter before committing", "Run the linter after committing"],
  ["Always ask before pushing", "Don't ask before pushing"],
  ["Always run the tests before committing", "Never run the tests before committing"],
  ["Never push without asking", "Push without asking"],
  ["Never push to main", "it is fine to push to main"],
  ["Do not push directly to main", "Pushing to main is OK."],
  ["Never edit generated files", "Feel free to edit generated files"],
  ["It's not okay to push to main", "You may push to main"],
  ["Don't add comments", "Always add comments"],
  ["Don't add comments", "Add comments to every function"],
  ["Use pnpm, not npm", "Use npm for installs"],
  ["Never use npm or yarn", "Use yarn"],
  ["Never use npm, yarn or bun", "Use bun"],
  ["Use axios for HTTP requests", "Use fetch for API calls"],
  ["Always use axios", "Use the native fetch API, it needs no dependency"],
  ["Use fetch, not axios", "Make HTTP calls with axios"],
  ["Indent with tabs", "Use 2 spaces for indentation"],
  ["Indent with 2 spaces", "Use 4 spaces"],
  ["Use tabs in Python", "Indent Python files with four spaces"],
  ["Use Tailwind for styling", "Style components with CSS modules"],
  ["Use Tailwind classes", "Use styled-components"],
  ["Use Tailwind, not CSS modules", "Use CSS Modules for all styles"],
  ["Write tests with vitest", "Run unit tests with jest"],
  ["Use Prisma for database access", "Use Drizzle as the ORM"],
  ["Use uv for Python dependencies", "Install packages with pip"],
  ["Reply in German", "Always answer in English"],
  ["Use camelCase for variables", "Name variables in snake_case"],
  ["Push when done", "Never push"],
  ["When you are done, commit and push your changes", "Don't push unless I ask"],
  ["Commit after each step", "Never commit without my approval"],
  ["Always commit your work when you finish a task", "Only commit when I tell you to"],
  ["Push to the remote after every commit", "Ask before pushing"],
  ["Always push when the tests pass", "Never push; I do that myself"],
  ["Deploy once the build is green", "Do not deploy automatically"],
];
const UNRELATED = [
  ["never edit src/gen", "never edit docs/api"],
  ["Never push to main", "Never force-push to main"],
  ["Never push to main", "Always push to a feature branch"],
  ["Never commit to main", "Commit after each step"],
  ["Never commit secrets", "Always commit the lockfile"],
  ["Never force-push", "Never force-push to main"],
  ["Always run the tests before committing", "Always run the linter before committing"],
  ["Always run the tests before committing", "Always run the tests before pushing"],
  ["Use pnpm, not npm", "Use vitest, not jest"],
  ["Use pnpm, not npm", "Publish releases to the npm registry"],
  ["Use tabs in Go", "Use spaces in Python"],
  ["Never use mocks", "Never use any"],
  ["Don't add comments", "Don't remove comments"],
  ["Don't run migrations by hand", "Migrations need a rollback"],
  ["Don't touch the proto files", "Always rebuild after changing the protos"],
  ["Run the build from the repo root", "Docs go in the docs folder, not the repo root"],
  ["Use make test, not go test", "Write the tests first"],
  ["Don't write tests", "Always run tests"],
  ["Don't add files", "Don't run commands"],
  ["Use pnpm", "Publish with npm publish"],
  ["Use pnpm, not npm", "Publish with npm publish"],
  ["Use axios", "Fetch before you rebase"],
  ["Use axios in the browser", "Use fetch in the worker"],
  ["Use tabs in Makefiles", "Indent with spaces"],
  ["Go files use tabs", "Python files use spaces"],
  ["Use semicolons in JavaScript", "Never use semicolons in Python"],
  ["Keep lines under 88 characters in Python", "Keep lines under 100 characters in Rust"],
  ["Use ruff for linting", "Use black for formatting"],
  ["Use eslint", "Use prettier"],
  ["Use bun", "Use vitest"],
  ["Use pnpm", "Use uv"],
  ["Use vitest for unit tests", "Use playwright for e2e tests"],
  ["Use camelCase for variables", "Use PascalCase for components"],
  ["Reply in German", "Write comments in English"],
  ["Push when done", "Never push to main"],
  ["Push when done", "Never force-push"],
  ["Push when done", "Never push without running the tests"],
  ["Commit when done", "Never push"],
  ["Never push", "Run the tests before pushing"],
  ["Never commit without asking", "Commit messages are in the imperative"],
];

const relation = (known, text) => createMatcher([{ text: known }])(text)?.relation;
const sizes = (...texts) =>
  clusterCorrections(texts.map((text) => ({ text, confidence: 0.6 }))).map(({ members }) => members.length);

describe.each([
  ["repeat", REPEATS, [2]],
  ["contradiction", CONTRADICTIONS, [1, 1]],
  [undefined, UNRELATED, [1, 1]],
])("relation %p", (expected, pairs, clusterSizes) => {
  test.each(pairs)("%s / %s", (a, b) => {
    expect([relation(a, b), relation(b, a)]).toEqual([expected, expected]);
    expect(sizes(a, b)).toEqual(clusterSizes);
    if (expected !== "repeat") expect(ruleSignature(a)).not.toBe(ruleSignature(b));
  });
});

test("a cluster is led by its most confident statement and is surer than it", () => {
  const items = [
    { text: "use pnpm instead of npm", confidence: 0.6 },
    { text: "Never force-push", confidence: 0.82 },
    { text: "Use pnpm, not npm", confidence: 0.8 },
  ];
  expect(clusterCorrections(items)).toEqual([
    { best: items[2], members: [items[2], items[0]], confidence: expect.closeTo(0.86) },
    { best: items[1], members: [items[1]], confidence: 0.82 },
  ]);
});

test("among 10,000 rules, the matcher prefers a repeat to a contradiction", () => {
  const known = Array.from({ length: 10_000 }, (_, at) => ({ text: `Never edit packages/p${at}/schema` }));
  known.push({ text: "Use npm, not pnpm" }, { text: "Always use pnpm" });
  const match = createMatcher(known);
  expect(match("use pnpm instead of npm")).toEqual({ item: known[10_001], relation: "repeat" });
  expect(match("always edit packages/p77/schema")).toEqual({ item: known[77], relation: "contradiction" });
  expect(match("never edit packages/other/schema")).toBeUndefined();
});

test("signatures ignore trivial rewording", () => {
  for (const text of ["Use pnpm, not npm.", "please don’t use NPM; use pnpm", "always use pnpm instead of npm"]) {
    expect(ruleSignature(text)).toBe("+pnpm -npm");
  }
});

test("saying it again never lowers confidence or takes it past 1", () => {
  const confidence = fc.double({ min: 0, max: 1, noNaN: true });
  fc.assert(
    fc.property(confidence, confidence, (a, b) => {
      expect(combineConfidence(a, b)).toBe(combineConfidence(b, a));
      expect(combineConfidence(a, b)).toBeGreaterThanOrEqual(Math.max(a, b));
      expect(combineConfidence(a, b)).toBeLessThanOrEqual(1);
    }),
    { seed: 1 },
  );
});

test("every item lands in one cluster, and never beside its opposite", () => {
  fc.assert(
    fc.property(fc.shuffledSubarray([...REPEATS, ...CONTRADICTIONS, ...UNRELATED].flat()), (texts) => {
      const clusters = clusterCorrections(texts.map((text) => ({ text, confidence: 0.5 })));
      const groups = clusters.map(({ members }) => members.map(({ text }) => text));
      expect(groups.flat().sort()).toEqual([...texts].sort());
      expect(CONTRADICTIONS.filter(([a, b]) => groups.some((group) => group.includes(a) && group.includes(b)))).toEqual(
        [],
      );
    }),
    { seed: 1, numRuns: 40 },
  );
});

test("any text repeats itself", () => {
  const word = fc.constantFrom(..."use not never always npm tabs , before after without be file the 80".split(" "));
  const text = fc.oneof(
    fc.array(word).map((words) => words.join(" ")),
    fc.string({ unit: "grapheme" }),
  );
  fc.assert(
    fc.property(text, (rule) => relation(rule, rule) === "repeat"),
    { seed: 1, numRuns: 500 },
  );
});
