import { redactorFor } from "../../lib/redact.ts";
import { countTokens } from "../../lib/text.ts";
import type { Block, Item, Markup, RenderedBlock, Section } from "./block.ts";
import { closeTag, escapeText, openTag } from "./escape.ts";

export interface RenderOptions {
  markup?: Markup;
  /** Replaces the block's own budget. */
  budget?: number;
  withoutReserve?: boolean;
  brief?: boolean;
}

interface Line {
  item: Item;
  section: Section;
  text: string;
  bytes: number;
}

/** Room in a section's budget for its title and its count of items left out. */
const SECTION_OVERHEAD_BYTES = 48;

/** Fits a block to its budget by dropping whole items, the highest rank first. Undefined when none is left. */
export function renderBlock(block: Block, options: RenderOptions = {}): RenderedBlock | undefined {
  const markup = options.markup ?? "angle";
  const budget = options.budget ?? block.budget;
  const rawText = (item: Item): string => (options.brief ? (item.brief ?? item.text) : item.text);
  const redact = redactorFor(block.sections.map(({ items }) => items.map(rawText).join("\n")).join("\n"));
  const all = block.sections.flatMap((section) =>
    section.items.map((item): Line => {
      const text = escapeText(redact(rawText(item)), markup);
      return { item, section, text, bytes: Buffer.byteLength(text) };
    }),
  );
  const ranked = all.toSorted((a, b) => (a.item.rank ?? 0) - (b.item.rank ?? 0));
  const bare = countTokens(layOut(block, [], new Set(), markup));
  const placeable = ranked.filter((line) => bare + line.bytes / 4 <= budget);
  const candidates = withinSectionBudgets(placeable, options.withoutReserve ? 0 : (block.reserve ?? 0));
  const textOf = (count: number): string => layOut(block, all, new Set(candidates.slice(0, count)), markup);

  let count = candidates.length;
  let text = textOf(count);
  if (countTokens(text) > budget) {
    let tooMany = count;
    for (count = 0; tooMany - count > 1; ) {
      const middle = (count + tooMany) >> 1;
      if (countTokens(textOf(middle)) <= budget) count = middle;
      else tooMany = middle;
    }
    text = textOf(count);
  }
  if (count === 0) return undefined;
  const omitted = block.sections.reduce((sum, section) => sum + (section.omitted ?? 0), 0);
  const shown = candidates.slice(0, count).map((line) => line.item);
  const shownIds = shown.flatMap((item) => item.id ?? []);
  return { block, text, tokens: countTokens(text), shown, shownIds, dropped: all.length - count + omitted };
}

/** Each section's best items within its own budget, then the best of the rest within the reserve. */
function withinSectionBudgets(ranked: Line[], reserve: number): Line[] {
  const spent = new Map<Section, number>();
  const own: Line[] = [];
  const spare: Line[] = [];
  let reserveBytes = reserve * 4;
  for (const line of ranked) {
    const bytes = line.bytes + 3;
    const total = (spent.get(line.section) ?? SECTION_OVERHEAD_BYTES) + bytes;
    spent.set(line.section, total);
    if (total <= (line.section.budget ?? Infinity) * 4) own.push(line);
    else {
      reserveBytes -= bytes;
      if (reserveBytes >= 0) spare.push(line);
    }
  }
  return [...own, ...spare];
}

function layOut(block: Block, all: Line[], kept: Set<Line>, markup: Markup): string {
  const out = [openTag(block.tag, markup, block.version)];
  let unmentioned = 0;
  for (const section of all.length > 0 ? block.sections : []) {
    const texts = all.filter((line) => line.section === section && kept.has(line)).map((line) => line.text);
    const missing = section.items.length - texts.length + (section.omitted ?? 0);
    const countsItself = section.title !== undefined && texts.length > 0;
    if (!countsItself) unmentioned += missing;
    if (texts.length > 0) out.push(...sectionLines(section, texts, countsItself ? missing : 0, markup));
  }
  if (unmentioned > 0) out.push(`(${unmentioned} more left out)`);
  out.push(closeTag(block.tag, markup));
  return out.join("\n");
}

function sectionLines(section: Section, texts: string[], missing: number, markup: Markup): string[] {
  const title = section.title === undefined ? undefined : escapeText(section.title, markup);
  const more = missing > 0 ? [`(${missing} more left out)`] : [];
  let body = texts;
  if (section.separator !== undefined)
    body = [[...(title ? [title] : []), texts.join(section.separator), ...more].join(" ")];
  else if (title) body = [title, ...texts.map((text) => `- ${text}`), ...more];
  return section.tag ? [openTag(section.tag, markup), ...body, closeTag(section.tag, markup)] : body;
}
