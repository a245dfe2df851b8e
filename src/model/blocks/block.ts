/** How tags are written: `<tag>`, or `[tag]` for a host that escapes angle brackets. */
export type Markup = "angle" | "square";

/** One fact. It is shown whole or not at all, and its text is escaped and redacted on the way out. */
export interface Item {
  text: string;
  /** Lower ranks are kept first; ties go by order. The default is 0. */
  rank?: number;
  /** A shorter form, used when the host's cap is tight. */
  brief?: string;
  /** Handed to the block's `delivered`. */
  id?: number;
}

export interface Section {
  items: Item[];
  /** Starts the section's first line, as in `Files edited:`. */
  title?: string;
  /** Wraps the section in a tag of its own. */
  tag?: string;
  /** Puts the items on one line, joined by this; otherwise each gets a line. */
  separator?: string;
  /** Tokens at most, before the block's reserve. */
  budget?: number;
  /** Items that were never even loaded, to be counted among those left out. */
  omitted?: number;
}

/** A tagged piece of text for the model. */
export interface Block {
  tag: string;
  version?: string;
  /** Tokens at most, tags included. */
  budget: number;
  sections: Section[];
  /** Why it fired, for `explain`. */
  reason: string;
  /** The part of the budget that sections share once their own is spent. It goes first under a host's cap. */
  reserve?: number;
  /** Under a host's cap, blocks shrink in this order. The default is `middle`. */
  shrinks?: "first" | "middle" | "last";
  /** `holds`: its items are the user's rules. `defers`: it leaves out an item that a block beside it shows as a rule. */
  rules?: "holds" | "defers";
  /** Runs once the host has the block, with the ids of the items that it held. */
  delivered?: (ids: number[]) => void;
}

export interface RenderedBlock {
  block: Block;
  text: string;
  tokens: number;
  shown: Item[];
  shownIds: number[];
  /** How many items did not fit. */
  dropped: number;
}

/** A section of plain lines, most important first. Falsy ones are left out, so that a line can be conditional. */
export function lines(...texts: (string | false | null | undefined)[]): Section {
  return { items: texts.flatMap((text) => (text ? [{ text }] : [])) };
}
