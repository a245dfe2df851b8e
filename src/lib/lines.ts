import type { OpenFile } from "./files.ts";

const NEWLINE = 0x0a;
const FORWARD_CHUNK = 256 * 1024;
const FIRST_TAIL_CHUNK = 8 * 1024;

/** Longer lines are skipped. The longest seen in a real transcript, an image, is 1 MB. */
const MAX_LINE_BYTES = 16 * 1024 * 1024;

/** On a forward read, the buffer is reused once the visitor returns. */
export type LineVisitor<T> = (line: Buffer, position: number) => T;

/**
 * Visits the lines from `start` on, in flat memory, and returns where to continue.
 * A last line with no line break counts only if `isWhole` says so: its writer may not be done.
 */
export function readLines(
  file: OpenFile,
  start: number,
  visit: LineVisitor<void>,
  options: { deadline?: number; isWhole: (line: Buffer) => boolean },
): { position: number; done: boolean } {
  let buffer = Buffer.allocUnsafe(Math.min(FORWARD_CHUNK, Math.max(file.size - start, 0)));
  let position = start;
  while (position < file.size) {
    if (position > start && Date.now() >= (options.deadline ?? Infinity)) return { position, done: false };
    const chunk = file.read(position, Math.min(position + buffer.length, file.size), buffer);
    let from = 0;
    for (let to = chunk.indexOf(NEWLINE); to !== -1; to = chunk.indexOf(NEWLINE, from)) {
      if (to > from) visit(chunk.subarray(from, to), position + from);
      from = to + 1;
    }
    if (chunk.length < buffer.length || position + chunk.length >= file.size) {
      const rest = chunk.subarray(from);
      if (rest.length === 0 || !options.isWhole(rest)) return { position: position + from, done: true };
      visit(rest, position + from);
      return { position: position + chunk.length, done: true };
    }
    if (from > 0) position += from;
    else if (buffer.length < MAX_LINE_BYTES) buffer = Buffer.allocUnsafe(buffer.length * 4);
    else position += chunk.length;
  }
  return { position, done: true };
}

/** The line that starts at `start`. */
export function lineAt(file: OpenFile, start: number): Buffer {
  for (let span = FIRST_TAIL_CHUNK; ; span *= 4) {
    const chunk = file.read(start, Math.min(start + span, Math.max(file.size, start)));
    const end = chunk.indexOf(NEWLINE);
    if (end !== -1) return chunk.subarray(0, end);
    if (chunk.length < span || span >= MAX_LINE_BYTES) return chunk;
  }
}

/** Visits lines from the last to the first, at most `maxBytes` back, until the visitor returns something. */
export function findFromEnd<T>(file: OpenFile, visit: LineVisitor<T | undefined>, maxBytes: number): T | undefined {
  const floor = Math.max(0, file.size - maxBytes);
  let end = file.size;
  let span = FIRST_TAIL_CHUNK;
  while (end > floor) {
    const start = Math.max(floor, end - span);
    const chunk = file.read(start, end);
    let to = chunk.length;
    while (to > 0) {
      const from = chunk.lastIndexOf(NEWLINE, to - 1) + 1;
      if (from === 0 && start > 0) break;
      const found = to > from ? visit(chunk.subarray(from, to), start + from) : undefined;
      if (found !== undefined) return found;
      to = from - 1;
    }
    if (start === floor) break;
    // The line that the chunk cut is read again, whole, with the next and larger one.
    if (to === chunk.length || span < FORWARD_CHUNK) span *= 4;
    end = start + Math.max(to, 0);
  }
  return undefined;
}
