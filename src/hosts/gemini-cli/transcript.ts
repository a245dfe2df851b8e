import { basename } from "node:path";
import { readText } from "../../lib/files.ts";
import { asArray, asObject, type Json, parseObject } from "../../lib/json.ts";
import type { LineVisitor } from "../../lib/lines.ts";
import type { Entry, Tail, TranscriptReader } from "../../model/transcript.ts";
import {
  type FillLine,
  jsonlReader,
  type LineFill,
  type Surroundings,
  statTranscript,
  transcriptsUnder,
} from "../shared/jsonl.ts";
import { chatDirs } from "./paths.ts";
import { AFTER_SUMMARY, fillOf, recordEntries } from "./records.ts";
import { isUnmeasured } from "./replies.ts";
import { findRewind } from "./rewinds.ts";

const MESSAGE_START =
  /^\{"id": ?"([^"]*)", ?"timestamp": ?"([^"]*)", ?"type": ?"(\w+)"(, ?"content": ?\[ ?\{"functionResponse")?/;
const TOUCH_START = '{"$set":{"lastUpdated"';
const TOUCH_BYTES = 51;
const START_BYTES = 160;
const SHORT_LINE = 600;
const MAX_WHOLE_FILE_BYTES = 64 * 1024 * 1024;

function startOf(line: Buffer): string {
  return line.toString("latin1", 0, START_BYTES);
}

/** Every other line only says when the chat last changed. */
function isTouch(line: Buffer): boolean {
  if (line.length !== TOUCH_BYTES) return false;
  for (let index = 0; index < TOUCH_START.length; index++)
    if (line[index] !== TOUCH_START.charCodeAt(index)) return false;
  return true;
}

function entries(line: Buffer, state: Json, want: string, { peek }: Surroundings): Entry[] {
  const start = isTouch(line) ? undefined : startOf(line);
  if (start === undefined || start.startsWith('{"$patch"')) {
    state.rebuilding = undefined;
    return [];
  }
  const [, , , type, isResult] = MESSAGE_START.exec(start) ?? [];
  // A call's result is in its reply too. The mark of a compression is a short reply.
  if (
    isResult ||
    (want === "prompts" && type === "gemini" && (line.length > SHORT_LINE || !line.includes(AFTER_SUMMARY)))
  )
    return [];
  const record = parseObject(line);
  return record ? recordEntries(record, state, peek) : [];
}

function fill(line: Buffer): LineFill | "unmeasured" | undefined {
  const start = startOf(line);
  if (start.startsWith('{"$') || (MESSAGE_START.exec(start)?.[3] ?? "gemini") !== "gemini") return undefined;
  const record = parseObject(line);
  return record && (isUnmeasured(record) ? "unmeasured" : fillOf(record));
}

/** A reply with calls may be a late copy, written after a newer reply or a compression. Its first copy has no calls. */
function lookBack(found: FillLine): LineVisitor<boolean> | undefined {
  const isCopy = (line: Buffer): boolean => line.includes('"toolCalls"');
  let [, , newest] = MESSAGE_START.exec(startOf(found.line)) ?? [];
  if (newest === undefined || !isCopy(found.line)) return undefined;
  return (line, position) => {
    const [, , time, type] = MESSAGE_START.exec(startOf(line)) ?? [];
    if (time === undefined || newest === undefined) return false;
    if (time <= newest) return type === "gemini" ? !isCopy(line) : time < newest;
    const later = fill(line);
    if (later === undefined || later === "unmeasured") return false;
    Object.assign(found, { fill: later, position });
    newest = time;
    return !isCopy(line);
  };
}

function recognises(path: string, head: string): boolean {
  const start = head.trimStart().slice(0, 400);
  if (start.includes('"projectHash"') && start.includes('"sessionId"')) return true;
  return MESSAGE_START.test(start) || /^session-\d{4}-\d\d-\d\dT/.test(basename(path));
}

const isChat = (name: string): boolean => name.startsWith("session-") && /\.jsonl?$/.test(name);

const lines = jsonlReader({ entries, fill, lookBack, findRewind });

function readWhole(path: string): Json {
  return parseObject(readText(path, MAX_WHOLE_FILE_BYTES) ?? "") ?? {};
}

function wholeTail(path: string): Tail | undefined {
  const extent = statTranscript(path);
  if (!extent) return undefined;
  const fills = asArray(readWhole(path).messages).map((message) => fillOf(asObject(message)));
  const last = fills.findLast(Boolean);
  const { end, modified } = extent;
  return { ...(last === "compacted" ? { compacted: true } : { usage: last }), position: 0, end, modified };
}

/** Older versions keep a chat as one JSON document. */
export const transcript: TranscriptReader = {
  ...lines,
  recognises,
  isScripted: () => undefined,
  list(env) {
    const chats = chatDirs(env).flatMap((dir) => transcriptsUnder(dir, 2, isChat));
    const paths = new Set(chats.map(({ path }) => path));
    // Resuming an old chat copies it to a `.jsonl` beside it.
    return chats.filter(({ path }) => !paths.has(`${path}l`));
  },
  rewinds: (path, ...search) => (path.endsWith(".json") ? undefined : lines.rewinds(path, ...search)),
  tail: (path) => (path.endsWith(".json") ? wholeTail(path) : lines.tail(path)),
  read(path, visit, options) {
    if (!path.endsWith(".json")) return lines.read(path, visit, options);
    const state = { ...options?.from?.state };
    const position = statTranscript(path)?.end ?? 0;
    for (const entry of recordEntries(readWhole(path), state, () => "")) visit(entry, options?.from?.position ?? 0);
    return { position, state, done: true };
  },
};
