import { excerpt } from "../../lib/excerpt.ts";
import { clip } from "../../lib/text.ts";
import { escapeText } from "./escape.ts";
/** Outside text, cut to take at most `bytes` once escaped: a line over its block's budget would be dropped whole. */
export function withinBytes(text: string, bytes: number): string {
  const sizeOf = (candidate: string): number =>
    Math.max(Buffer.byteLength(escapeText(candidate, "angle")), Buffer.byteLength(escapeText(candidate, "square")));
  let short = excerpt(text, bytes);
  while (sizeOf(short) > bytes) short = clip(short, Math.floor(short.length * 0.9));
  return short;
}
