import { expect, test } from "bun:test";
import fc from "fast-check";
import { qualityFrameworkBlock } from "../../src/features/rules/quality-framework.ts";
import { fitBlocks, joinBlocks } from "../../src/model/blocks/fit.ts";
import { renderBlock } from "../../src/model/blocks/render.ts";

const RUNS = { seed: 1, numRuns: 300 };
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
  tag: fc.constant("memories"),
  reason: fc.constant(""),
  budget: fc.integer({ min: 5, max: 400 }),
  reserve: fc.nat(50),
  sections: fc.array(section, { maxLength: 4 }),
});

test("a block keeps to its budget, and no text in it is a tag", () => {
  const holds = (block, markup) => {
    const rendered = renderBlock(block, { markup });
    if (!rendered) return;
    expect(Buffer.byteLength(rendered.text)).toBeLessThanOrEqual(block.budget * 4);
    expect(rendered.text.isWellFormed()).toBe(true);
    const tags = rendered.text.match(markup === "angle" ? /<.{0,10}/g : /\[\s*(?:\/|memories\b).{0,10}/g);
    expect(tags).toEqual(markup === "angle" ? ["<memories>", "</memories>"] : ["[memories]", "[/memories]"]);
    const counted = [...rendered.text.matchAll(/\((\d+) more left out\)/g)].reduce(
      (sum, match) => sum + Number(match[1]),
      0,
    );
    expect(counted).toBe(rendered.dropped);
  };
  fc.assert(fc.property(anyBlock, fc.constantFrom("angle", "square"), holds), RUNS);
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
