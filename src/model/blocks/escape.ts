import type { Markup } from "./block.ts";

/**
 * A bracket that could start a tag: a closing mark, a hyphenated name, or a word of five letters or more that stands
 * alone or has attributes. A tag's name must have one of these shapes. `list[0]` and `[main abc123]` have none.
 */
const SQUARE_TAG = /\[(?=\s*(?:\/|$|[a-z]{2,}-[a-z]{2}|[a-z]{5,}\s*(?:\]|$|\w+=)))/gi;
/** Our own mark, and a route's folder as in `app/[locale]/page.tsx`. */
const NO_TAG = /^\[REDACTED\]|^\[[\w-]+\](?:\/|\.[a-z])/;

/** Makes text unable to open or close a tag, or to start a line of its own. */
export function escapeText(text: string, markup: Markup): string {
  const flat = !/[^ -~]/.test(text) ? text : text.toWellFormed().replace(/[^ -~\u00a0-\u2027\u202f-\uffff]+/g, " ");
  if (markup === "angle") return flat.replaceAll("<", "&lt;");
  if (!flat.includes("[")) return flat;
  return flat.replace(SQUARE_TAG, (bracket, at: number) => (NO_TAG.test(flat.slice(at, at + 80)) ? bracket : "&#91;"));
}

export function openTag(tag: string, markup: Markup, version?: string): string {
  const inner = version ? `${tag} version="${version}"` : tag;
  return markup === "angle" ? `<${inner}>` : `[${inner}]`;
}

export function closeTag(tag: string, markup: Markup): string {
  return markup === "angle" ? `</${tag}>` : `[/${tag}]`;
}
