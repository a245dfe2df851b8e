import { expect, test } from "bun:test";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { compileRules } from "../../src/knowledge/rules/compile.ts";
import { decodeBody, encodeBody } from "../../src/knowledge/rules/index-file.ts";
import { searchRules } from "../../src/knowledge/rules/search.ts";
import { termsOf } from "../../src/knowledge/rules/terms.ts";
import { addTeamRule, editTeamRule, listTeamRules, removeTeamRule } from "../../src/knowledge/team/edit.ts";
import { readRepositoryRules } from "../../src/knowledge/team/read.ts";
import { formatTeamRule, teamRulesIn } from "../../src/knowledge/team/rules-file.ts";
import { parseMarkdown } from "../../src/lib/markdown.ts";
import { fitBlocks } from "../../src/model/blocks/fit.ts";
import { openWorkspace } from "../../src/workspace/workspace.ts";
import { scratchDir } from "../support/scratch.ts";

const RUNS = { seed: 13, numRuns: 60, endOnFailure: true };
const rulesIn = (text) => teamRulesIn(parseMarkdown(text, "rules.md"));

function repository(content) {
  const dir = scratchDir();
  const root = join(dir.path, "project");
  mkdirSync(join(root, ".tidemark"), { recursive: true });
  const file = join(root, ".tidemark/rules.md");
  writeFileSync(file, content);
  return { ...dir, root, workspace: openWorkspace(root, { HOME: dir.path }), text: () => readFileSync(file, "utf8") };
}

test.each([
  ["getHTTPStatus", "get_http_status"],
  ["logs logged logging", "log log log"],
  ["duplication dependencies migrating", "duplicate dependency migrations"],
  ["parser deployment APIs", "parsing deploy api"],
  ["Тесты", "тесты"],
])("%p has the terms of %p", (one, other) => {
  expect(termsOf(one)).toEqual(termsOf(other));
});

test("an index finds rules by a word, a related word, or a script without spaces", () => {
  const texts = [
    "Wrap each exception.",
    "Index every foreign key of the database.",
    "提交信息用中文",
    "Deploy on Monday.",
  ];
  const team = texts.map((text) => ({ id: text, origin: "team", text, paths: [], pinned: false }));
  const { parts, rules, postings } = compileRules({ rules: [], unread: {} }, team);
  const { layout, body } = encodeBody(parts, rules, postings);
  const index = decodeBody(layout, (start, end, into) => {
    if (into) body.copy(into, 0, start, end);
    return body.subarray(start, end);
  });
  const found = (prompt) => searchRules(index, prompt).map((place) => index.rule(place).text);
  expect(found("catch the exceptions")).toEqual([texts[0]]);
  expect(found("this SQL query is odd")).toEqual([texts[1]]);
  expect(found("请写提交信息")).toEqual([texts[2]]);
  expect(found("yes, go on with each of them")).toEqual([]);
});

test("the start holds any rules within 1,200 tokens, uses its room, and counts the rest", () => {
  const rule = fc.record({
    text: fc.string({ unit: fc.constantFrom("word ", "<", "é", "test "), minLength: 1, maxLength: 60, size: "max" }),
    scope: fc.constantFrom("project", "language", "universal", undefined),
    pinned: fc.boolean(),
  });
  fc.assert(
    fc.property(fc.array(rule, { minLength: 1, maxLength: 120, size: "max" }), (drafts) => {
      const all = drafts.map(({ text, scope, pinned }, number) => {
        const common = { id: String(number), text: `${number} ${text}.`, pinned, paths: [] };
        return scope ? { ...common, origin: "memory", number, scope } : { ...common, origin: "team" };
      });
      const { memory = [], team = [] } = Object.groupBy(all, ({ origin }) => origin);
      const fitted = fitBlocks(compileRules({ rules: memory, unread: {} }, team).parts.start);
      const sum = (of) => fitted.reduce((total, each) => total + each[of], 0);
      const shown = fitted.flatMap(({ text }) => text.match(/^- /gm)).length;
      expect(sum("tokens")).toBeWithin(shown < all.length ? 1050 : 0, 1201);
      const lists = { memories: memory, "team-rules": team };
      expect(shown + sum("dropped")).toBe(fitted.flatMap(({ block }) => lists[block.tag]).length);
    }),
    RUNS,
  );
});

test.each([
  ["- Use cents (paths: `src/{a,b}/**`, `app/(shop)/*`)", ["src/{a,b}/**", "app/(shop)/*"], false],
  ["* Use cents (Path: src/{a,b}/**, *.sql).", ["src/{a,b}/**", "*.sql"], false],
  ["1. Use cents (pinned)", [], true],
  ["• Use cents (pinned; paths: a/**) <!-- why: rounding -->", ["a/**"], true],
  ["---\ntitle: x\n---\r\n## Billing (paths: a/**)\r\n\r\n- Use\r\n  cents\r\n", ["a/**"], false],
  ["Text.\n\n```\n- Example\n```\n\n<!--\n- Old\n-->\n\n> - Quoted\n\n- Use cents\n- ~~Use floats~~", [], false],
])("%j is one team rule", (text, paths, pinned) => {
  expect(rulesIn(text)).toMatchObject([{ text: "Use cents", paths, pinned }]);
});

test("any rule reads back from its list item", () => {
  const piece = fc.constantFrom(..."# - * > [ ] < \\ @ 1. ``` `a<b` <!-- --> word".split(" "), " ");
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 6 }), (pieces) => {
      const text = `${pieces.join("")} use it`.replace(/ +/g, " ").trim();
      fc.pre(!text.startsWith("[ ]"));
      expect(rulesIn(formatTeamRule({ text, paths: ["a/**"] }))).toMatchObject([{ text, paths: ["a/**"] }]);
    }),
    { ...RUNS, numRuns: 500 },
  );
});

test("adding, editing and removing a rule keep the rest of the file", () => {
  const before = "# Ours\r\n\r\n## Never\r\n\r\n* Commit to main\r\n";
  using repo = repository(before);
  const { rule } = addTeamRule(repo.workspace, { text: "Use cents", paths: ["pay/**"] });
  addTeamRule(repo.workspace, { text: "Ask first" });
  expect(addTeamRule(repo.workspace, { text: "Ask first" }).changed).toBe(false);
  expect(repo.text()).toBe(`${before}\r\n# Team rules\r\n\r\n- Ask first\r\n- Use cents (paths: \`pay/**\`)\r\n`);
  const edited = editTeamRule(repo.workspace, rule.id, { text: "Use whole cents" }).rule;
  expect(edited.paths).toEqual(["pay/**"]);
  removeTeamRule(repo.workspace, edited.id);
  expect(listTeamRules(repo.root).map(({ text }) => text)).toEqual(["Never commit to main", "Ask first"]);
});

test("a rule is not added inside an open fence", () => {
  using repo = repository("```\nexample\n");
  expect(() => addTeamRule(repo.workspace, { text: "Ask first" })).toThrow(/would not read back/);
  expect(repo.text()).toBe("```\nexample\n");
});

test.each([
  ["~~~\nMARKER\n~~~\n", 0],
  ["- Like this:\n\n  ```\n  MARKER\n  ```\n", 0],
  ["````\n```\nMARKER\n```\n````\n", 0],
  ["```\nexample\n```\nMARKER", 1],
  ["Text\n\n    MARKER\n", 1],
])("%j holds %d markers", (text, count) => {
  using repo = repository(text.replace("MARKER", '<!-- L2-REINJECT: rank=1, content="Test first." -->'));
  expect(readRepositoryRules(repo.root).markers).toHaveLength(count);
});
