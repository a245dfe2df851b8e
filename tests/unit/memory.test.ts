import { expect, test } from "bun:test";
import fc from "fast-check";
import { cleanText, SCOPES } from "../../src/knowledge/memory/memory.ts";
import { searchMemories } from "../../src/knowledge/memory/queries.ts";
import { memoriesIn } from "../../src/knowledge/memory/select.ts";
import { signatureHash } from "../../src/knowledge/memory/store/hashes.ts";
import { withStore } from "../../src/knowledge/memory/store/store.ts";
import { chooseForStart } from "../../src/knowledge/rules/compile.ts";
import { addMemory } from "../../src/knowledge/rules/decisions.ts";
import { fromMarkdown, toMarkdown } from "../../src/knowledge/rules/markdown.ts";
import { importMemories } from "../../src/knowledge/rules/transfer.ts";
import { renderBlock } from "../../src/model/blocks/render.ts";
import { openWorkspace } from "../../src/workspace/workspace.ts";
import { sandbox, tokens } from "../support/sandbox.ts";

const RUNS = { seed: 7, numRuns: 25 };
const piece = fc.constantFrom(
  "use ",
  "<",
  "</memories>",
  "`",
  "\\",
  " @x",
  "# ",
  "- ",
  '"',
  "*",
  "é",
  "测",
  "\n",
  "\u001b[1m",
);
const rule = fc.array(piece, { maxLength: 50, size: "max" }).map((pieces) => cleanText(`Do ${pieces.join("")}`));

/** A store that lasts for one call. */
const inEmptyStore = (box, use) => withStore(openWorkspace(box.cwd, box.env, { readOnly: true }), use);

test("whatever is stored, the block keeps its budget, holds the newest and accounts for the rest", () => {
  using box = sandbox({ git: false, files: { "main.go": "" } });
  const stored = fc.array(fc.record({ text: rule, scope: fc.constantFrom(...SCOPES) }), { maxLength: 60, size: "max" });
  fc.assert(
    fc.property(stored, rule, fc.constantFrom(...SCOPES), (rules, text, scope) =>
      inEmptyStore(box, (store) => {
        const older = rules.map((each, n) => ({
          ...each,
          text: `${n} ${each.text}`,
          approved_at: "2025-01-01",
          times_repeated: 9,
        }));
        importMemories(store, "rules.json", JSON.stringify(older));
        const { memory } = addMemory(store, text, { scope });
        const rendered = renderBlock(chooseForStart(memoriesIn(store.db, store.scopeKeys()), [])[0]);
        expect(tokens(rendered.text)).toBeLessThanOrEqual(1200);
        expect(rendered.shownIds).toContain(memory.id);
        expect(rendered.shownIds.length + rendered.dropped).toBe(rules.length + 1);
        expect(rendered.text.split("</memories>")).toHaveLength(2);
        expect(searchMemories(store, text).map(({ id }) => id)).toContain(memory.id);
      }),
    ),
    RUNS,
  );
});

test("any rule survives Markdown", () => {
  fc.assert(
    fc.property(rule, (text) => {
      expect(fromMarkdown(toMarkdown([{ text, scope: "universal" }])).rules).toMatchObject([
        { text, scope: "universal" },
      ]);
    }),
    { ...RUNS, numRuns: 300 },
  );
});

test("Markdown as people write it", () => {
  const markdown = [
    "Intro",
    "1. One",
    "   goes on",
    "```",
    "- code",
    "```",
    "* * *",
    "##\u00a0Rules for\u00a0C++",
    "* Two",
  ];
  expect(fromMarkdown(markdown.join("\n")).rules).toMatchObject([
    { text: "One goes on", line: 2 },
    { text: "Two", language: "cpp", line: 9 },
  ]);
});

test.each([
  ["front matter", "---\npaths:\n  - src/**\n---\n- Rule", ["Rule"]],
  ["rules across the page", "---\n- Rule\n---\n- Next", ["Rule", "Next"]],
  ["comments", "- Rule\n<!-- a note -->\n<!--\n- Retired\n-->\n- Next", ["Rule", "Next"]],
  ["a fence inside a longer one", "````md\n```\n- code\n```\n````\n- Rule", ["Rule"]],
  ["inline code in three backticks", "```make``` builds it\n- Rule", ["Rule"]],
  ["a line separator", "- Never push\u2028to main", ["Never push to main"]],
  ["colour codes and padding", "\u001b[32m- Rule\u001b[0m\0", ["Rule"]],
  ["a long numbered list", "999. Rule\n1000. Next", ["Rule", "Next"]],
])("Markdown with %s gives only its rules, whole", (_name, markdown, rules) => {
  expect(fromMarkdown(markdown).rules.map(({ text }) => text)).toEqual(rules);
});

test.each([
  ["Do not:\n- Write code\n\nUntil you have read the plan.", "Never write code (Until you have read the plan.)"],
  ["- To release, run\n  ```\n  make ship\n  ```", "To release, run"],
])("%j is not whole as a list item, and waits for review", (markdown, text) => {
  expect(fromMarkdown(markdown).rules).toMatchObject([{ text, doubtful: true }]);
});

test("stored text has nothing that a terminal obeys or hides", () => {
  expect(cleanText("\u001b[32mUse\u001b[0m\u0000 \u202etabs\u{e0041}\n[1m")).toBe("Use tabs [1m");
});

// If this fails, ruleSignature has changed: raise SIGNATURE_VERSION and update the values.
test("signatures are those of their version", () => {
  const rules = ["Use pnpm, not npm", "Never commit without running the tests", "Don't modify the docs directory"];
  expect(rules.map(signatureHash)).toMatchInlineSnapshot(`
    [
      "signature-1:09c866f2053f0841",
      "signature-1:b6d3bb621e66d681",
      "signature-1:d2ad148f7d355d7a",
    ]
  `);
});
