import { expect, test } from "bun:test";
import fc from "fast-check";
import { qualityFrameworkBlock } from "../../src/features/rules/quality-framework.ts";
import { escapeText } from "../../src/model/blocks/escape.ts";
import { fitBlocks, joinBlocks } from "../../src/model/blocks/fit.ts";
import { renderBlock } from "../../src/model/blocks/render.ts";

const RUNS = { seed: 1, numRuns: 300 };
/** Escaping has no list of tags, so these include some that no block has. */
const TAGS = ["memories", "guard", "reminder", "known-fix", "team-rules"];
const SQUARE_TAGS = new RegExp(`\\[\\s*(?:/.{0,20}|(?:${TAGS.join("|")})\\s*\\](?![/.]))`, "g");
const piece = fc.constantFrom(
  "<",
  ">",
  "/",
  "[",
  "]",
  "\n",
  "\u2028",
  "\0",
  "\ud83d",
  "memories",
  "</memories>",
  "[/memories]",
  "[ /guard]",
  ...TAGS.map((tag) => `[${tag}]`),
  "word ",
  "é",
  "語",
  "😀",
);
const text = fc.array(piece, { minLength: 1, maxLength: 60 }).map((pieces) => pieces.join(""));
const section = fc.record(
  {
    items: fc.array(fc.record({ text, rank: fc.nat(5) }), { maxLength: 15 }),
    title: fc.constant("Title:"),
    separator: fc.constant(", "),
    budget: fc.integer({ min: 10, max: 100 }),
  },
  { requiredKeys: ["items"] },
);
const anyBlock = fc.record({
  tag: fc.constantFrom(...TAGS),
  reason: fc.constant(""),
  budget: fc.integer({ min: 5, max: 400 }),
  reserve: fc.nat(50),
  sections: fc.array(section, { maxLength: 4 }),
});

test("a block keeps to its budget, and no text in it is a tag", () => {
  let renderedCount = 0;
  const holds = (block, markup) => {
    const rendered = renderBlock(block, { markup });
    if (!rendered) return;
    renderedCount++;
    expect(Buffer.byteLength(rendered.text)).toBeLessThanOrEqual(block.budget * 4);
    expect(rendered.text.isWellFormed()).toBe(true);
    const tags = rendered.text.match(markup === "angle" ? /<.{0,20}/g : SQUARE_TAGS);
    const own = [block.tag, `/${block.tag}`];
    expect(tags).toEqual(own.map((name) => (markup === "angle" ? `<${name}>` : `[${name}]`)));
    const counted = [...rendered.text.matchAll(/\((\d+) more left out\)/g)].reduce(
      (sum, match) => sum + Number(match[1]),
      0,
    );
    expect(counted).toBe(rendered.dropped);
  };
  fc.assert(fc.property(anyBlock, fc.constantFrom("angle", "square"), holds), RUNS);
  expect(renderedCount).toBeGreaterThan(RUNS.numRuns / 4);
});

test("blocks together keep to the host's cap", () => {
  const holds = (blocks, cap) => Buffer.byteLength(joinBlocks(fitBlocks(blocks, "angle", cap))) <= cap;
  fc.assert(fc.property(fc.array(anyBlock, { maxLength: 4 }), fc.nat(3000), holds), RUNS);
});

test("under a cap the reserve goes, then descriptions, then memories, and the resumption last", () => {
  const items = (name, count) =>
    Array.from({ length: count }, (_, rank) => ({ text: `${name} ${rank} ${"x".repeat(80)}`, rank }));
  const blocks = [
    qualityFrameworkBlock(),
    { tag: "resumption-context", reason: "", budget: 800, shrinks: "last", sections: [{ items: items("fact", 30) }] },
    {
      tag: "memories",
      reason: "",
      budget: 1200,
      reserve: 200,
      shrinks: "first",
      sections: [{ budget: 1000, items: items("rule", 60) }],
    },
  ];
  const at = (cap) => {
    const all = joinBlocks(fitBlocks(blocks, "angle", cap));
    return {
      size: Buffer.byteLength(all),
      rules: all.match(/^rule/gm)?.length ?? 0,
      facts: all.match(/^fact/gm).length,
      described: all.includes("score by rubric"),
    };
  };
  const whole = at(Infinity);
  const noReserve = at(whole.size - 1);
  const brief = at(noReserve.size - 1);
  expect(noReserve).toMatchObject({ described: true, facts: 30, rules: whole.rules - 8 });
  expect(brief).toMatchObject({ described: false, facts: 30, rules: noReserve.rules });
  expect(at(brief.size - 1)).toMatchObject({ facts: 30, rules: brief.rules - 1 });
  expect(at(2000)).toMatchObject({ rules: 0, facts: 21 });
});

test.each([
  ["[reminder] and [ Known-Fix ] and [/x]", "&#91;reminder] and &#91; Known-Fix ] and &#91;/x]"],
  ['[quality version="1"]', '&#91;quality version="1"]'],
  ["app/[id]/page.tsx, app/[locale]/[user-id].tsx", undefined],
  ["list[0], [master abc1234], [a-z], key=[REDACTED]", undefined],
])("square markup of %s", (text, escaped) => {
  expect(escapeText(text, "square")).toBe(escaped ?? text);
});
