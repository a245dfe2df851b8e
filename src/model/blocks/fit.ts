import type { Block, Markup, RenderedBlock } from "./block.ts";
import { type RenderOptions, renderBlock } from "./render.ts";

const BETWEEN_BLOCKS = "\n\n";

export function joinBlocks(rendered: RenderedBlock[]): string {
  return rendered.map(({ text }) => text).join(BETWEEN_BLOCKS);
}

/**
 * Renders blocks within their budgets and, together, within the host's cap in UTF-8 bytes.
 * Over the cap, reserves go first, then items' long forms, then whole items in the blocks' `shrinks` order.
 */
export function fitBlocks(blocks: Block[], markup: Markup = "angle", cap = Infinity): RenderedBlock[] {
  const renderAll = (options: RenderOptions): RenderedBlock[] =>
    blocks.flatMap((block) => renderBlock(block, options) ?? []);
  const excessOf = (rendered: RenderedBlock[]): number => Buffer.byteLength(joinBlocks(rendered)) - cap;

  const tightest: RenderOptions = { markup, withoutReserve: true, brief: true };
  let rendered: RenderedBlock[] = [];
  for (const options of [{ markup }, { markup, withoutReserve: true }, tightest]) {
    rendered = renderAll(options);
    if (excessOf(rendered) <= 0) return rendered;
  }
  for (const turn of ["first", "middle", "last"]) {
    for (const block of blocks.filter(({ shrinks = "middle" }) => shrinks === turn).reverse()) {
      const excess = excessOf(rendered);
      if (excess <= 0) return rendered;
      rendered = rendered.flatMap((each) => {
        if (each.block !== block) return each;
        const budget = Math.floor((Buffer.byteLength(each.text) - excess) / 4);
        return renderBlock(block, { ...tightest, budget }) ?? [];
      });
    }
  }
  return rendered;
}
