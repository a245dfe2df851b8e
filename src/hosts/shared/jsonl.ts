import { join } from "node:path";
import { listDir, type OpenFile, statOf, withFile } from "../../lib/files.ts";
import { type Json, parseObject } from "../../lib/json.ts";
import { findFromEnd, type LineVisitor, readLines } from "../../lib/lines.ts";
import type { Env } from "../../model/event.ts";
import type { Entry, ReadOptions, TranscriptReader, TranscriptRef, Usage } from "../../model/transcript.ts";

/** Real transcripts have had their last usage 1 MB from the end. Beyond this the fill is unknown. */
const MAX_TAIL_BYTES = 32 * 1024 * 1024;
const PEEK_BYTES = 256;

export type LineFill = Usage | "compacted";

/** A line that tells the fill. */
export interface FillLine {
  fill: LineFill;
  position: number;
  line: Buffer;
}

/** A transcript format with one JSON record a line. */
export interface JsonlFormat {
  /**
   * `state` is the parser's own, and is stored between reads. `peek` gives the start of the next line, if there is one yet.
   * Looking at the bytes before parsing them is what makes it fast.
   */
  entries(line: Buffer, state: Json, want: NonNullable<ReadOptions["want"]>, peek: () => string): Entry[];
  /** What this line says of the fill, read with no knowledge of the lines before it. */
  fill(line: Buffer): LineFill | undefined;
  /**
   * For when the last such line is not the whole answer. The visitor gets the lines before it, last first,
   * corrects `found`, and returns true once it has seen enough.
   */
  lookBack?(found: FillLine): LineVisitor<boolean> | undefined;
  recognises(path: string, head: string): boolean;
  list(env: Env): TranscriptRef[];
}

export function statTranscript(path: string): TranscriptRef | undefined {
  const stats = statOf(path);
  return stats && { path, end: stats.size, modified: stats.mtimeMs };
}

/** The files exactly `depth` folders below `dir` whose name passes `test`. */
export function transcriptsUnder(dir: string, depth: number, test: (name: string) => boolean): TranscriptRef[] {
  return listDir(dir).flatMap((entry) => {
    const path = join(dir, entry.name);
    if (depth > 0) return transcriptsUnder(path, depth - 1, test);
    return (entry.isFile() && test(entry.name) && statTranscript(path)) || [];
  });
}

/** The start of a file, or nothing when it cannot be read. */
export function headOf(path: string, bytes: number): string {
  try {
    return withFile(path, (file) => file.read(0, Math.min(file.size, bytes)).toString()) ?? "";
  } catch {
    return "";
  }
}

function lastFill(file: OpenFile, format: JsonlFormat): FillLine | undefined {
  let found: FillLine | undefined;
  let lookBack: LineVisitor<boolean> | undefined;
  const visit: LineVisitor<true | undefined> = (line, position) => {
    if (lookBack) return lookBack(line, position) || undefined;
    const fill = format.fill(line);
    if (fill === undefined) return undefined;
    found = { fill, position, line };
    lookBack = format.lookBack?.(found);
    return lookBack ? undefined : true;
  };
  findFromEnd(file, visit, MAX_TAIL_BYTES);
  return found;
}

export function jsonlReader(format: JsonlFormat): TranscriptReader {
  return {
    recognises: format.recognises,
    list: format.list,
    stat: statTranscript,

    read(path, visit, { from, want = "all", deadline } = {}) {
      const state = { ...from?.state };
      const start = from?.position ?? 0;
      const isWhole = (line: Buffer): boolean => parseObject(line) !== undefined;
      const stop = withFile(path, (file) => {
        let end = start;
        const peek = (): string =>
          file
            .read(end, end + PEEK_BYTES)
            .toString()
            .trim();
        const onLine = (line: Buffer, position: number): void => {
          end = position + line.length;
          for (const entry of format.entries(line, state, want, peek)) visit(entry, position);
        };
        return readLines(file, start, onLine, { deadline, isWhole });
      });
      return { position: stop?.position ?? start, done: stop?.done ?? true, state };
    },

    tail: (path) =>
      withFile(path, (file) => {
        const extent = { end: file.size, modified: file.modified };
        const found = lastFill(file, format);
        if (!found) return { position: 0, ...extent };
        const { fill, position } = found;
        return fill === "compacted" ? { compacted: true, position, ...extent } : { usage: fill, position, ...extent };
      }),
  };
}
