/** Shared by the short notes that go with a tool call. */

import { excerpt } from "../lib/excerpt.ts";
import { clip } from "../lib/text.ts";
import { escapeText } from "../model/blocks/escape.ts";
import type { HookContext } from "./feature.ts";

/** Whether this is the one event of a tool call at which the host passes text on. */
export function canNote({ event, host }: HookContext): boolean {
  return !event.mute && event.kind === (host.traits.mutePreTool ? "post-tool" : "pre-tool");
}

/** Outside text, cut to take at most `bytes` once escaped: a line over its block's budget would be dropped whole. */
export function withinBytes(text: string, bytes: number): string {
  const sizeOf = (candidate: string): number =>
    Math.max(Buffer.byteLength(escapeText(candidate, "angle")), Buffer.byteLength(escapeText(candidate, "square")));
  let short = excerpt(text, bytes);
  while (sizeOf(short) > bytes) short = clip(short, Math.floor(short.length * 0.9));
  return short;
}
