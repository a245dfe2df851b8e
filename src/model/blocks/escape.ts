import type { Markup } from "./block.ts";

/** A closing mark, or a name shaped like one of our tags. `app/[id]/page.tsx` and `list[0]` are neither. */
const SQUARE_TAG =
  /\[(?=\s*(?:\/|(?:memories|guard|governance|(?:project|resumption|quality|context|compaction|last|first|workflow|constitutional|adversarial|decision)-[a-z]+)\b))/gi;

/** Makes text unable to open or close a tag, or to start a line of its own. */
export function escapeText(text: string, markup: Markup): string {
  const flat = !/[^ -~]/.test(text) ? text : text.toWellFormed().replace(/[^ -~\u00a0-\u2027\u202f-\uffff]+/g, " ");
  if (markup === "angle") return flat.replaceAll("<", "&lt;");
  return flat.includes("[") ? flat.replace(SQUARE_TAG, "&#91;") : flat;
}

export function openTag(tag: string, markup: Markup, version?: string): string {
  const inner = version ? `${tag} version="${version}"` : tag;
  return markup === "angle" ? `<${inner}>` : `[${inner}]`;
}

export function closeTag(tag: string, markup: Markup): string {
  return markup === "angle" ? `</${tag}>` : `[/${tag}]`;
}
