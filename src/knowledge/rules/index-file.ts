/**
 * The format of a compiled index. A hook reads the header, and then only the few bytes that its event needs:
 *
 *     header (a line of JSON) | parts (JSON each) | two tables
 *
 * A table is a list of offsets and then its entries. One holds the rules, as JSON. The other is a hash table of terms,
 * whose entries are pairs of 32-bit numbers: the term's hash, and a rule's place with its weight.
 */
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

/** A glob or a sign of an action, and the places of the rules that it calls up. */
export type Trigger = [pattern: string, places: number[]];

export interface Parts {
  start: Block[];
  markers: { text: string; rank: number }[];
  /** Each glob comes with the longest text that any matching path must hold. */
  triggers: { paths: [...Trigger, literal: string][]; actions: Trigger[] };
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
}

export interface IndexBody {
  part<Name extends keyof Parts>(name: Name): Parts[Name];
  rule(place: number): IndexedRule;
  digest(place: number): string;
  /** Calls `each` for every rule that the term points to. */
  find(term: string, each: (place: number, weight: number) => void): void;
}

const WEIGHT_UNIT = 1000;
const TERMS_PER_BUCKET = 2;
const FIRST_READ_BYTES = 2048;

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

function numbersAt(read: Read, start: number, end: number): Int32Array {
  const numbers = new Int32Array((end - start) / 4);
  read(start, end, Buffer.from(numbers.buffer));
  return numbers;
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
  };
  return { layout, body: Buffer.concat(chunks) };
}

export function decodeBody(layout: Layout, read: Read): IndexBody {
  const entry = (table: number, index: number): Int32Array => numbersAt(read, table + 4 * index, table + 4 * index + 8);
  let offsets: Int32Array | undefined;
  return {
    part: (name) => JSON.parse(read(layout.parts[name][0], layout.parts[name][1]).toString()),
    rule(place) {
      const span = entry(layout.rules, place);
      return JSON.parse(read(span[0] ?? 0, span[1] ?? 0).toString());
    },
    digest(place) {
      const start = layout.parts.digests[0] + '"'.length + DIGEST_LENGTH * place;
      return read(start, start + DIGEST_LENGTH).toString();
    },
    find(term, each) {
      offsets ??= numbersAt(read, layout.terms, layout.terms + 4 * (layout.buckets + 1));
      const hash = hashOf(term);
      const start = offsets[hash % layout.buckets] ?? 0;
      const end = offsets[(hash % layout.buckets) + 1] ?? 0;
      if (end === start) return;
      const pairs = numbersAt(read, start, end);
      for (let at = 0; at < pairs.length; at += 2) {
        const packed = pairs[at + 1] ?? 0;
        if (pairs[at] === hash) each(packed & 0xffff, (packed >> 16) / WEIGHT_UNIT);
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
