/** Where rollouts lie, and how they hang together. One that is idle for a week may be compressed, and keeps its plain name here. */
import { basename, dirname, join } from "node:path";
import { messageOf, UserError } from "../../lib/errors.ts";
import { listDir, type OpenFile, readBytes, statOf, withFile } from "../../lib/files.ts";
import { asCount, asObject, asString, parseObject } from "../../lib/json.ts";
import { lineAt } from "../../lib/lines.ts";

const PACKED = ".zst";
const MAX_UNPACKED_BYTES = 1024 * 1024 * 1024;
/** More than one block of the format, and so enough to unpack the header. */
const PACKED_HEAD_BYTES = 192 * 1024;
/** `rollout-TIME-SESSION.jsonl`, and after a rewind `rollout-TIME-SESSION_FILE.jsonl`. The ids grow with time. */
const NAME = /^rollout-\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d-([^_]+)(?:_(.+))?\.jsonl$/;

/** The compressed file that stands for `path`, if one does. */
export function packedFile(path: string): string | undefined {
  if (path.endsWith(PACKED)) return path;
  return !statOf(path) && statOf(path + PACKED) ? path + PACKED : undefined;
}

function unpack(path: string, bytes: Buffer): OpenFile {
  try {
    // A static import would cost every hook its load.
    const { zstdDecompressSync, constants } = require("node:zlib") as typeof import("node:zlib");
    const all = zstdDecompressSync(bytes, { finishFlush: constants.ZSTD_e_flush, maxOutputLength: MAX_UNPACKED_BYTES });
    return { size: all.length, modified: statOf(path)?.mtimeMs ?? 0, read: (start, end) => all.subarray(start, end) };
  } catch (cause) {
    const remedy = 'Unpack it with "zstd -d", or delete it if it is damaged.';
    throw new UserError(`${path}: cannot be unpacked (${messageOf(cause)}). ${remedy}`, { cause });
  }
}

export function withRollout<T>(path: string, use: (file: OpenFile) => T): T | undefined {
  const packed = packedFile(path);
  const bytes = packed && readBytes(packed, MAX_UNPACKED_BYTES);
  return bytes ? use(unpack(packed, bytes)) : withFile(path, use);
}

export function headerOf(path: string): Buffer | undefined {
  const packed = packedFile(path);
  return withFile(packed ?? path, (file) =>
    lineAt(packed ? unpack(packed, file.read(0, Math.min(file.size, PACKED_HEAD_BYTES))) : file, 0),
  );
}

function rolloutsUnder(dir: string, depth: number): string[] {
  return listDir(dir).flatMap((entry) => {
    const path = join(dir, entry.name);
    if (entry.isDirectory()) return depth > 0 ? rolloutsUnder(path, depth - 1) : [];
    return /^rollout-.*\.jsonl(?:\.zst)?$/.test(entry.name) ? path.replace(/\.zst$/, "") : [];
  });
}

export function allRollouts(configDir: string): string[] {
  const folders = ["sessions", "archived_sessions"];
  return [...new Set(folders.flatMap((folder) => rolloutsUnder(join(configDir, folder), 3)))];
}

/** All the rollouts of the installation that wrote `path`. */
function rolloutsAround(path: string): string[] {
  const configDir = /^(.*)[\\/](?:archived_)?sessions[\\/]/.exec(path)?.[1];
  return configDir === undefined ? rolloutsUnder(dirname(path), 0) : allRollouts(configDir);
}

const idsOf = (path: string): (string | undefined)[] => NAME.exec(basename(path, PACKED))?.slice(1) ?? [];

/** The files of each session, oldest first. */
export function bySession(paths: string[]): string[][] {
  const order = (path: string): string => idsOf(path)[1] ?? "";
  const sessions = Map.groupBy(paths, (path) => idsOf(path)[0] ?? path);
  return [...sessions.values()].map((files) => files.sort((a, b) => order(a).localeCompare(order(b))));
}

export function earlierFiles(path: string): string[] {
  const [session, file] = idsOf(path);
  if (file === undefined) return [];
  const [files = []] = bySession(rolloutsAround(path).filter((each) => idsOf(each)[0] === session));
  return files.slice(0, Math.max(0, files.indexOf(path)));
}

/** The start of another file, which a rewound or forked rollout names instead of repeating it. */
export interface Base {
  path: string;
  end: number;
}

function baseOf(path: string): Base | undefined {
  const header = headerOf(path);
  if (!header?.includes('"history_base"')) return undefined;
  const { thread_id, end_byte_offset } = asObject(asObject(parseObject(header)?.payload).history_base);
  const [id, end] = [asString(thread_id), asCount(end_byte_offset)];
  if (id === undefined || end === undefined) return undefined;
  const isBase = (each: string): boolean => each.endsWith(`${id}.jsonl`);
  const found = rolloutsUnder(dirname(path), 0).find(isBase) ?? rolloutsAround(path).find(isBase);
  return found === undefined ? undefined : { path: found, end };
}

/** Oldest first. The chain ends at a file that is gone. */
export function basesOf(path: string): Base[] {
  const bases: Base[] = [];
  const seen = new Set([path]);
  for (let base = baseOf(path); base && !seen.has(base.path); base = baseOf(base.path)) {
    seen.add(base.path);
    bases.unshift(base);
  }
  return bases;
}
