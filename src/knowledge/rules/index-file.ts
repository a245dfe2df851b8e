/**
 * The format of a compiled index. A hook reads the header, and then only the few bytes that its event needs:
 *
 *     header (a line of JSON) | parts (JSON each) | two tables
 *
 * A table is a list of offsets and then its entries. One holds the rules, as JSON. The other is a hash table of terms,
 * whose entries are pairs of 32-bit numbers: the term's hash, and a rule's place with its weight.
 */
import { parseJson } from "../../lib/json-parser.ts";
import type { Block } from "../../model/blocks/block.ts";
import { DIGEST_LENGTH, type Rule } from "../../model/rule.ts";

export interface IndexedRule extends Rule {
  /** The agent loads this file by itself, which says the same. */
  loadedFrom?: string;
}

export interface Posting {
  /** A rule's place in the index. The most important rule has 0. */
  place: number;
  weight: number;
}

/** Calls up rules at a tool call. */
export interface Trigger {
  /** Words of a command or, with a glob, the longest text that any matching path holds. */
  cue: string;
  glob?: string;
  places: number[];
}

export interface Parts {
  start: Block[];
  markers: { text: string; rank: number }[];
  triggers: Trigger[];
  pinned: number[];
  /** The most repeated first. */
  repeated: number[];
  /** The digests of the rules' wordings, end to end. */
  digests: string;
}

export type Read = (start: number, end: number, into?: Buffer) => Buffer;

export interface Layout {
  parts: Record<keyof Parts, [start: number, end: number]>;
  rules: number;
  terms: number;
  buckets: number;
  size: number;
}

export interface IndexBody {
  /** How many rules it holds. */
  size: number;
  part<Name extends keyof Parts>(name: Name): Parts[Name];
  rule(place: number): IndexedRule;
  digest(place: number): string;
  /** Adds this share of the term's weight to the score of each rule that it points to. */
  addWeights(term: string, percent: number, scores: Int32Array): void;
}

const WEIGHT_UNIT = 1000;
/** What the whole of a weight of 1 adds to a score. */
export const SCORE_UNIT = 100 * WEIGHT_UNIT;
const TERMS_PER_BUCKET = 0.5;
const FIRST_READ_BYTES = 4096;

export function digestsIn(joined: string): string[] {
  const at = (_: unknown, place: number): string => joined.slice(place * DIGEST_LENGTH, (place + 1) * DIGEST_LENGTH);
  return Array.from({ length: joined.length / DIGEST_LENGTH }, at);
}

function hashOf(term: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < term.length; at++) hash = Math.imul(hash ^ term.charCodeAt(at), 0x01000193);
  return hash >>> 2;
}

function bytesOf(numbers: number[]): Buffer {
  return Buffer.from(Int32Array.from(numbers).buffer);
}

export function encodeBody(
  parts: Parts,
  rules: IndexedRule[],
  postings: Map<string, Posting[]>,
): { layout: Layout; body: Buffer } {
  const chunks: Buffer[] = [];
  let size = 0;
  const put = (chunk: Buffer): [number, number] => {
    chunks.push(chunk);
    size += chunk.length;
    return [size - chunk.length, size];
  };
  const putTable = (sizes: number[], entries: Buffer): number => {
    const offsets = [size + 4 * (sizes.length + 1)];
    for (const each of sizes) offsets.push((offsets.at(-1) ?? 0) + each);
    const [start] = put(bytesOf(offsets));
    put(entries);
    return start;
  };
  const buckets = Array.from({ length: Math.ceil(postings.size / TERMS_PER_BUCKET) + 1 }, (): number[] => []);
  for (const [term, list] of postings) {
    const hash = hashOf(term);
    const bucket = buckets[hash % buckets.length];
    for (const { place, weight } of list) bucket?.push(hash, (Math.round(weight * WEIGHT_UNIT) << 16) | place);
  }
  const records = rules.map((rule) => JSON.stringify(rule));
  const placed = Object.entries(parts).map(([name, part]) => [name, put(Buffer.from(JSON.stringify(part)))]);
  const layout: Layout = {
    parts: Object.fromEntries(placed),
    rules: putTable(
      records.map((record) => Buffer.byteLength(record)),
      Buffer.from(records.join("")),
    ),
    terms: putTable(
      buckets.map(({ length }) => length * 4),
      bytesOf(buckets.flat()),
    ),
    buckets: buckets.length,
    size: rules.length,
  };
  return { layout, body: Buffer.concat(chunks) };
}

export function decodeBody(layout: Layout, read: Read): IndexBody {
  // Allocating for each of a prompt's words would cost more than reading.
  let scratch: { numbers: Int32Array; bytes: Buffer } | undefined;
  const numbersAt = (start: number, end: number): Int32Array => {
    if (!scratch || scratch.bytes.length < end - start) {
      const memory = new ArrayBuffer(Math.max(end - start, FIRST_READ_BYTES));
      scratch = { numbers: new Int32Array(memory), bytes: Buffer.from(memory) };
    }
    read(start, end, scratch.bytes);
    return scratch.numbers;
  };
  let offsets: Int32Array | undefined;
  return {
    size: layout.size,
    part: (name) => parseJson(read(layout.parts[name][0], layout.parts[name][1])) as Parts[typeof name],
    rule(place) {
      const span = numbersAt(layout.rules + 4 * place, layout.rules + 4 * place + 8);
      return parseJson(read(span[0] ?? 0, span[1] ?? 0)) as IndexedRule;
    },
    digest(place) {
      const start = layout.parts.digests[0] + '"'.length + DIGEST_LENGTH * place;
      return read(start, start + DIGEST_LENGTH).toString();
    },
    addWeights(term, percent, scores) {
      offsets ??= numbersAt(layout.terms, layout.terms + 4 * (layout.buckets + 1)).slice();
      const hash = hashOf(term);
      const start = offsets[hash % layout.buckets] ?? 0;
      const end = offsets[(hash % layout.buckets) + 1] ?? 0;
      if (end === start) return;
      const pairs = numbersAt(start, end);
      for (let at = 0; at < (end - start) >> 2; at += 2) {
        const packed = pairs[at + 1] ?? 0;
        if (pairs[at] === hash) scores[packed & 0xffff] = (scores[packed & 0xffff] ?? 0) + percent * (packed >> 16);
      }
    },
  };
}

/** The header is one line of JSON. */
export function encodeFile(header: object, body: Buffer): Buffer {
  return Buffer.concat([Buffer.from(`${JSON.stringify(header)}\n`), body]);
}

/** The header's line, without its end. */
export function headerBytes(read: Read, size: number): Buffer {
  for (let span = FIRST_READ_BYTES; ; span *= 16) {
    const bytes = read(0, Math.min(size, span));
    const end = bytes.indexOf(0x0a);
    if (end !== -1 || span >= size) return bytes.subarray(0, Math.max(end, 0));
  }
}
