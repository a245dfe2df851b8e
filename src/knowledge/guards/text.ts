/**
 * Finds whether edits add a text. A cloned repository supplies the patterns, so they are plain text with `*`,
 * and a search never goes back.
 */
import { peekText, statOf } from "../../lib/files.ts";
import type { TextEdit } from "../../model/tool.ts";

const MAX_FILE_BYTES = 8 * 1024 * 1024;

function isWordChar(char: string | undefined): boolean {
  return char !== undefined && /\w/.test(char);
}

/** Keeps white space only between two words, so that `a: any` and `a:any` are alike. */
function compact(line: string): string {
  return line.replace(/\s+/g, (_, at: number) => (isWordChar(line[at - 1]) ? " " : "")).replace(/ (?!\w)/g, "");
}

/** Where `piece` next ends. With `opens` it must not start in the middle of a word, and with `closes` not end in one. */
function endOf(line: string, piece: string, from: number, opens: boolean, closes: boolean): number {
  for (let at = line.indexOf(piece, from); at !== -1; at = line.indexOf(piece, at + 1)) {
    const splitsStart = opens && isWordChar(piece[0]) && isWordChar(line[at - 1]);
    const splitsEnd = closes && isWordChar(piece.at(-1)) && isWordChar(line[at + piece.length]);
    if (!splitsStart && !splitsEnd) return at + piece.length;
  }
  return -1;
}

/** How often the pattern occurs, each time within one line. `\*` is a star. */
export function countText(pattern: string, text: string): number {
  const pieces = compact(pattern)
    .split(/(?<!\\)\*/)
    .map((piece) => piece.replaceAll("\\*", "*"));
  const cue = pieces.flatMap((piece) => piece.match(/\w+|\S/g) ?? []).sort((a, b) => b.length - a.length)[0];
  if (cue === undefined || !text.includes(cue)) return 0;
  let count = 0;
  for (const whole of text.split("\n")) {
    const line = whole.includes(cue) ? compact(whole) : "";
    for (let at = 0; at !== -1; count += at === -1 ? 0 : 1) {
      for (const [index, piece] of pieces.entries())
        if (at !== -1) at = endOf(line, piece, at, index === 0, index === pieces.length - 1);
    }
  }
  return count;
}

/** Whether the file would hold the text more often than it does, so that what was there can be kept, moved or changed. */
export function addsText(pattern: string, path: string, edits: TextEdit[]): boolean {
  const size = statOf(path)?.size ?? 0;
  const held = size > MAX_FILE_BYTES ? undefined : (peekText(path, MAX_FILE_BYTES) ?? "");
  let gain = 0;
  for (const { text, replaces } of edits) {
    // An edit may add only a part of the text, so the lines around it are read too.
    const at = replaces && held ? held.indexOf(replaces) : -1;
    const [head, tail] = held && replaces && at !== -1 ? around(held, at, at + replaces.length) : ["", ""];
    gain += countText(pattern, head + text + tail) - countText(pattern, head + (replaces ?? held ?? text) + tail);
  }
  return gain > 0;
}

function around(text: string, start: number, end: number): [head: string, tail: string] {
  const lineEnd = text.indexOf("\n", end);
  const head = text.slice(start === 0 ? 0 : text.lastIndexOf("\n", start - 1) + 1, start);
  return [head, text.slice(end, lineEnd === -1 ? undefined : lineEnd)];
}
