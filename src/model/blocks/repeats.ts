import type { Block, Item, RenderedBlock } from "./block.ts";

/** Room for the "No, from now on" that a rule's wording leaves out. */
const LEAD_IN_LENGTH = 24;

/** A constraint that has since become a rule is said as the rule, and not again. Returns `block` itself if it has none. */
export function withoutRepeats(block: Block, beside: RenderedBlock[]): Block {
  if (block.rules !== "defers") return block;
  const rules = beside
    .flatMap((each) => (each.block.rules === "holds" ? each.shown : []))
    .map(({ text }) => text.toLowerCase().slice(0, -1));
  const repeats = ({ text }: Item): boolean =>
    rules.some((rule) => text.length < rule.length + LEAD_IN_LENGTH && text.toLowerCase().includes(rule));
  if (!block.sections.some(({ title, items }) => title && items.some(repeats))) return block;
  const sections = block.sections.map((section) =>
    section.title ? { ...section, items: section.items.filter((item) => !repeats(item)) } : section,
  );
  return { ...block, sections };
}
