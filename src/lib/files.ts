import {
  closeSync,
  constants,
  type Dirent,
  fstatSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readdirSync,
  readSync,
  realpathSync,
  renameSync,
  type Stats,
  statSync,
  unlinkSync,
  writeSync,
} from "node:fs";
import { dirname, isAbsolute, relative, resolve } from "node:path";
import { codeOf, messageOf, UserError } from "./errors.ts";
import { type Json, parseObject } from "./json.ts";

/** Far above any config, rules or workflow file that people write. */
export const MAX_TEXT_BYTES = 1024 * 1024;

/** Keeps a FIFO from blocking the open. Windows has neither. */
const NONBLOCK = constants.O_NONBLOCK ?? 0;

export function statOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

export function listDir(path: string): Dirent[] {
  if (!statOf(path)?.isDirectory()) return [];
  try {
    return readdirSync(path, { withFileTypes: true });
  } catch {
    return [];
  }
}

export interface OpenFile {
  size: number;
  modified: number;
  /** Fills `into`, or a new buffer, with the bytes from `start` up to `end`. */
  read(start: number, end: number, into?: Buffer): Buffer;
}

/** Runs `use` on a regular file. Undefined when nothing is there; anything else in its place is an error. */
export function withFile<T>(path: string, use: (file: OpenFile) => T): T | undefined {
  const stats = statOf(path);
  if (!stats) return undefined;
  if (!stats.isFile()) throw new UserError(`${path}: not a regular file. Name a file, or put one in its place.`);
  let fd: number;
  try {
    fd = openSync(path, constants.O_RDONLY | NONBLOCK);
  } catch (cause) {
    if (codeOf(cause) === "ENOENT") return undefined;
    throw new UserError(`${path}: cannot be read (${messageOf(cause)}). Check its permissions.`, { cause });
  }
  try {
    return use({ size: stats.size, modified: stats.mtimeMs, read: (start, end, into) => readAt(fd, start, end, into) });
  } finally {
    closeSync(fd);
  }
}

function readAt(fd: number, start: number, end: number, into?: Buffer): Buffer {
  const buffer = into ?? Buffer.allocUnsafe(end - start);
  let filled = 0;
  while (start + filled < end) {
    const count = readSync(fd, buffer, filled, end - start - filled, start + filled);
    if (count === 0) break;
    filled += count;
  }
  return buffer.subarray(0, filled);
}

export function readBytes(path: string, maxBytes = MAX_TEXT_BYTES): Buffer | undefined {
  return withFile(path, (file) => {
    if (file.size <= maxBytes) return file.read(0, file.size);
    throw new UserError(`${path}: ${file.size} bytes is over the limit of ${maxBytes}. Shorten or split the file.`);
  });
}

/** PowerShell writes UTF-16. Without a byte order mark, the zero byte of the first character tells. */
export function encodingOf(bytes: Buffer): "utf-8" | "utf-16le" | "utf-16be" {
  const first = bytes[0];
  const second = bytes[1];
  if ((first === 0xff && second === 0xfe) || (first !== 0 && second === 0)) return "utf-16le";
  return (first === 0xfe && second === 0xff) || (first === 0 && second !== 0) ? "utf-16be" : "utf-8";
}

/** Drops the byte order mark. `path` is for the message. */
export function decodeText(bytes: Buffer, path: string): string {
  const encoding = encodingOf(bytes);
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch (cause) {
    const likely = encoding === "utf-8" ? "It may be in Windows-1252 or another old encoding" : "It may be cut short";
    throw new UserError(`${path}: not valid ${encoding.toUpperCase()}. ${likely}. Save it as UTF-8.`, { cause });
  }
}

function withPlainLineEnds(text: string | undefined): string | undefined {
  return text?.includes("\r") ? text.replace(/\r\n?/g, "\n") : text;
}

/** A file that a person wrote, with `\n` line ends. Undefined when it is missing; an error when it is not valid text. */
export function readText(path: string, maxBytes = MAX_TEXT_BYTES): string | undefined {
  const bytes = readBytes(path, maxBytes);
  return withPlainLineEnds(bytes && decodeText(bytes, path));
}

/** For a file that is merely consulted: an unreadable one counts as missing, and a bad byte spoils only its character. */
export function peekText(path: string, maxBytes = MAX_TEXT_BYTES): string | undefined {
  try {
    const bytes = readBytes(path, maxBytes);
    return withPlainLineEnds(bytes && new TextDecoder(encodingOf(bytes)).decode(bytes));
  } catch {
    return undefined;
  }
}

/** The same for JSON that a program wrote, which is UTF-8. */
export function peekObject(path: string, maxBytes = MAX_TEXT_BYTES): Json | undefined {
  try {
    const bytes = readBytes(path, maxBytes);
    return bytes && parseObject(bytes);
  } catch {
    return undefined;
  }
}

export function makePrivateDir(path: string): void {
  mkdirSync(path, { recursive: true, mode: 0o700 });
}

function openCreating(path: string, flags: number, mode: number): number {
  try {
    return openSync(path, flags | constants.O_CREAT | NONBLOCK, mode);
  } catch (error) {
    if (codeOf(error) !== "ENOENT") throw error;
    makePrivateDir(dirname(path));
    return openSync(path, flags | constants.O_CREAT | NONBLOCK, mode);
  }
}

/** The line break also goes first: a line that a crash or a full disk cut short cannot swallow this one. */
function append<T>(path: string, line: string, after: (fd: number) => T): T {
  const fd = openCreating(path, constants.O_WRONLY | constants.O_APPEND, 0o600);
  try {
    const text = `\n${line}\n`;
    if (writeSync(fd, text) < Buffer.byteLength(text))
      throw new UserError(`${path}: the disk is full. Free some space.`);
    return after(fd);
  } finally {
    closeSync(fd);
  }
}

/** Appends one line in one write, so that writers never interleave. */
export function appendLine(path: string, line: string): void {
  append(path, line, () => undefined);
}

/** Appends to a file that may hold about twice `maxBytes`: when full it becomes `path.1`. */
export function appendCapped(path: string, line: string, maxBytes: number): void {
  if (append(path, line, (fd) => fstatSync(fd).size) <= maxBytes) return;
  // Another writer may have just moved it.
  if ((statOf(path)?.size ?? 0) > maxBytes) renameSync(path, `${path}.1`);
}

/** The JSON lines that `appendCapped` has kept, oldest first. */
export function readCapped<T>(path: string): T[] {
  const text = [`${path}.1`, path].map((each) => peekText(each) ?? "").join("\n");
  return text.split("\n").flatMap((line) => (parseObject(line) as T | undefined) ?? []);
}

export interface WriteOptions {
  mode?: number;
  /** Flush to disk first, for data that cannot be made again. */
  durable?: boolean;
}

/** Writes `content` to a new file beside `path` and returns that file's name. */
export function writeBeside(path: string, content: string | Uint8Array, options: WriteOptions = {}): string {
  const temporary = `${path}.${process.pid}-${Math.floor(Math.random() * 1e9)}.tmp`;
  const fd = openCreating(temporary, constants.O_WRONLY | constants.O_EXCL, options.mode ?? 0o600);
  try {
    const bytes = typeof content === "string" ? Buffer.from(content) : content;
    for (let written = 0; written < bytes.length; ) written += writeSync(fd, bytes, written);
    if (options.durable) fsyncSync(fd);
  } catch (error) {
    removeFile(temporary);
    throw error;
  } finally {
    closeSync(fd);
  }
  return temporary;
}

/** Readers see the old file or the new one, never a part. */
export function writeAtomic(path: string, content: string | Uint8Array, options: WriteOptions = {}): void {
  const temporary = writeBeside(path, content, options);
  try {
    renameSync(temporary, path);
  } catch (error) {
    removeFile(temporary);
    throw error;
  }
  if (options.durable) flushFolder(dirname(path));
}

/** A file's new name is on disk only once its folder is. */
export function flushFolder(path: string): void {
  let fd: number | undefined;
  try {
    fd = openSync(path, constants.O_RDONLY);
    fsyncSync(fd);
  } catch {
    // Windows and some network file systems cannot flush a folder.
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
}

/** Whether the file was there to be removed. */
export function removeFile(path: string): boolean {
  try {
    unlinkSync(path);
    return true;
  } catch {
    return false;
  }
}

/** For comparing the names of files and programs: Windows tells no capitals apart. */
export function foldCase(name: string): string {
  return process.platform === "win32" ? name.toLowerCase() : name;
}

/** `path` as seen from `root`, with forward slashes, or undefined when it lies outside. */
export function pathWithin(root: string, path: string): string | undefined {
  const inner = relative(root, path).replaceAll("\\", "/");
  return inner === ".." || inner.startsWith("../") || isAbsolute(inner) ? undefined : inner;
}

/** Hosts and shells spell one folder in several ways when links lead to it. */
export function canonicalPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return resolve(path);
  }
}
