import { join } from "node:path";
import { listDir, type OpenFile, statOf, withFile } from "../../lib/files.ts";
import { type Json, parseObject } from "../../lib/json.ts";
import { findFromEnd, type LineVisitor, lineAt, readLines } from "../../lib/lines.ts";
import { fingerprint } from "../../lib/text.ts";
import type {
  Cursor,
  Entry,
  ReadOptions,
  Rewind,
  RewindSearch,
  Tail,
  TranscriptReader,
  TranscriptRef,
  Usage,
} from "../../model/transcript.ts";
import { isPassedOn, MAX_UNMEASURED } from "./unmeasured.ts";

/** Real transcripts have had their last usage 1 MB from the end. Beyond this the fill is unknown. */
const MAX_TAIL_BYTES = 32 * 1024 * 1024;
const NEAR_BYTES = 16 * 1024;
const PEEK_BYTES = 256;
const SEAL_BYTES = 1024;

export type LineFill = Usage | "compacted";

/** What a parser may see of the file around its line. */
export interface Surroundings {
  position: number;
  /** The start of the next line, if there is one yet. */
  peek(): string;
  recordAt(position: number): Json;
}

/** A line that tells the fill. */
export interface FillLine {
  fill: LineFill;
  position: number;
  line: Buffer;
}

/** Visits the lines before the present one, last first, until the visitor returns something. */
export type SearchBack = <T>(visit: LineVisitor<T | undefined>) => T | undefined;

/** For a line that rewinds the conversation, where the undone part starts. */
export type RewindFinder = (
  line: Buffer,
  around: { searchBack: SearchBack; rewinds: Rewind[]; peek(): string },
) => number | undefined;

/** A transcript format with one JSON record a line. */
export interface JsonlFormat {
  /**
   * `state` is the parser's own, and is stored between reads.
   * Looking at the bytes before parsing them is what makes it fast.
   */
  entries(line: Buffer, state: Json, want: NonNullable<ReadOptions["want"]>, around: Surroundings): Entry[];
  /** What this line says of the fill, read with no knowledge of the lines before it. */
  fill(line: Buffer): LineFill | "unmeasured" | undefined;
  /**
   * For when the last such line is not the whole answer. The visitor gets the lines before it, last first,
   * corrects `found`, and returns true once it has seen enough.
   */
  lookBack?(found: FillLine): LineVisitor<boolean> | undefined;
  findRewind: RewindFinder;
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

function peekAt(file: OpenFile, position: number): string {
  return file
    .read(position, position + PEEK_BYTES)
    .toString()
    .trim();
}

/** The live branch's last fill: on the way back, what a rewind undid is leapt over. */
function lastFill(file: OpenFile, format: JsonlFormat): FillLine | undefined {
  const searchBefore = searcher(file, MAX_TAIL_BYTES);
  let found: FillLine | undefined;
  let lookBack: LineVisitor<boolean> | undefined;
  let unmeasured = 0;
  let liveBefore = Infinity;
  const visit: LineVisitor<true | undefined> = (line, position) => {
    if (position >= liveBefore) return undefined;
    if (lookBack) return lookBack(line, position) || undefined;
    const fill = format.fill(line);
    if (fill === undefined) {
      const around = {
        searchBack: searchBefore(position),
        rewinds: [],
        peek: () => peekAt(file, position + line.length),
      };
      liveBefore = format.findRewind(line, around) ?? liveBefore;
      return undefined;
    }
    if (fill === "unmeasured") return ++unmeasured >= MAX_UNMEASURED || undefined;
    found = { fill, position, line };
    lookBack = format.lookBack?.(found);
    return lookBack ? undefined : true;
  };
  findFromEnd(file, visit, MAX_TAIL_BYTES);
  return found;
}

/** Searches share a budget of bytes, since in a filtered transcript each would run to the start. Past it they stay near. */
function searcher(file: OpenFile, budget: number): (position: number) => SearchBack {
  return (position) => (visit) => {
    const counted: typeof visit = (line, at) => {
      budget -= line.length;
      return visit(line, at);
    };
    return findFromEnd({ ...file, size: position }, counted, Math.max(budget, NEAR_BYTES));
  };
}

export function readTail(format: JsonlFormat, file: OpenFile): Tail {
  const extent = { end: file.size, modified: file.modified };
  const found = lastFill(file, format);
  if (!found) return { position: 0, ...extent };
  const { fill, position } = found;
  return fill === "compacted" ? { compacted: true, position, ...extent } : { usage: fill, position, ...extent };
}

const isWhole = (line: Buffer): boolean => parseObject(line) !== undefined;

export function readEntries(
  format: JsonlFormat,
  file: OpenFile,
  visit: (entry: Entry, position: number) => void,
  { from, want = "all", deadline, undone = [], until = Infinity }: ReadOptions = {},
): Cursor & { done: boolean } {
  const state = { ...from?.state };
  const recordAt = (position: number): Json => parseObject(lineAt(file, position)) ?? {};
  let end = 0;
  const peek = (): string => peekAt(file, end);
  let next = 0;
  const onLine = (line: Buffer, position: number): void => {
    while (position >= (undone[next]?.end ?? Infinity)) next++;
    if (position >= (undone[next]?.start ?? Infinity)) return;
    end = position + line.length;
    for (const entry of format.entries(line, state, want, { position, peek, recordAt }))
      if (isPassedOn(entry, state)) visit(entry, position);
  };
  const part = { ...file, size: Math.min(file.size, until) };
  return { ...readLines(part, from?.position ?? 0, onLine, { deadline, isWhole }), state };
}

export function readRewinds(
  format: JsonlFormat,
  file: OpenFile,
  from: number,
  known: Rewind[],
  deadline: number,
): RewindSearch {
  const rewinds = [...known];
  const searchBefore = searcher(file, 2 * (file.size + MAX_TAIL_BYTES));
  const onLine = (line: Buffer, at: number): void => {
    const to = format.findRewind(line, {
      searchBack: searchBefore(at),
      rewinds,
      peek: () => peekAt(file, at + line.length),
    });
    if (to !== undefined) rewinds.push({ at, to });
  };
  return { ...readLines(file, from, onLine, { deadline, isWhole }), rewinds };
}

/** The file's identity, its first bytes and those just before the cursor. */
export function sealOf(path: string, { position }: Cursor): string {
  const sample = withFile(path, (file) => {
    const first = file.read(0, Math.min(position, SEAL_BYTES));
    const last = file.read(Math.max(0, position - SEAL_BYTES), position);
    return first.toString("latin1") + last.toString("latin1");
  });
  return fingerprint(`${statOf(path)?.ino} ${sample}`);
}

/** The part of a reader that is the same for every plain file of lines. */
export function jsonlReader(
  format: JsonlFormat,
): Required<Pick<TranscriptReader, "read" | "rewinds" | "seal" | "tail" | "stat">> {
  return {
    read: (path, visit, options) =>
      withFile(path, (file) => readEntries(format, file, visit, options)) ?? {
        position: 0,
        state: {},
        ...options?.from,
        done: true,
      },
    rewinds: (path, ...search) => withFile(path, (file) => readRewinds(format, file, ...search)),
    seal: sealOf,
    tail: (path) => withFile(path, (file) => readTail(format, file)),
    stat: statTranscript,
  };
}
