import { accessSync, chmodSync, constants, lstatSync, readlinkSync, realpathSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { messageOf, UserError } from "./errors.ts";
import { decodeText, encodingOf, pathWithin, readBytes, statOf, writeAtomic } from "./files.ts";
import { findUp } from "./git.ts";

/** An agent's state file can hold years of history. */
const MAX_EDITED_BYTES = 64 * 1024 * 1024;

/** A file that a person owns, opened so that it can be saved the way they keep it. */
export interface EditableFile {
  path: string;
  /** With `\n` line ends and no byte order mark. Undefined when the file does not exist. */
  text: string | undefined;
  bytes: Buffer | undefined;
  /** Keeps the encoding, the line ends, the permissions and a symbolic link. Call it once. */
  save(text: string): void;
}

/** Another program wrote the file after it was read. */
export class ChangedMeanwhile extends UserError {}

export function openForEdit(path: string, newFileMode = 0o600): EditableFile {
  const bytes = readBytes(path, MAX_EDITED_BYTES);
  const raw = bytes && decodeText(bytes, path);
  const crlf = raw?.includes("\r\n") ?? false;
  return {
    path,
    bytes,
    text: raw?.replaceAll("\r\n", "\n"),
    save(text: string): void {
      const now = readBytes(path, MAX_EDITED_BYTES);
      if (now && bytes ? !now.equals(bytes) : now !== bytes)
        throw new ChangedMeanwhile(`${path}: another program has just changed it. Run the command again.`);
      try {
        const target = linkTarget(path);
        const mode = (statOf(target)?.mode ?? newFileMode) & 0o777;
        writeAtomic(target, encodeLike(bytes, crlf ? text.replaceAll("\n", "\r\n") : text), { mode, durable: true });
        chmodSync(target, mode);
      } catch (cause) {
        throw new UserError(`${path}: cannot be written (${messageOf(cause)}). Check its permissions and free space.`, {
          cause,
        });
      }
    },
  };
}

/** False for a file that is kept read-only, or that links into such a place, as under Nix. */
export function isWritable(path: string): boolean {
  const target = linkTarget(path);
  const folder = findUp(dirname(target), (candidate) => statOf(candidate) !== undefined);
  try {
    for (const each of [statOf(target) && target, folder]) if (each) accessSync(each, constants.W_OK);
  } catch {
    return false;
  }
  // The superuser may write anything.
  return ((statOf(target)?.mode ?? 0o200) & 0o222) !== 0;
}

/** A clone can aim a link anywhere, so a file of the repository's is written only if it really lies in the repository. */
export function requireInside(root: string, path: string): void {
  const existing = findUp(path, (candidate) => lstatSync(candidate, { throwIfNoEntry: false }) !== undefined) ?? path;
  if (statOf(existing) && pathWithin(realpathSync(root), realpathSync(existing)) !== undefined) return;
  throw new UserError(`${existing}: a link leads out of the repository. Remove the link. Nothing was changed.`);
}

function linkTarget(path: string): string {
  if (!lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return path;
  return statOf(path) ? realpathSync(path) : resolve(dirname(path), readlinkSync(path));
}

function encodeLike(original: Buffer | undefined, text: string): Buffer {
  const encoding = original ? encodingOf(original) : "utf-8";
  if (encoding === "utf-8") return Buffer.from(original?.toString("utf8", 0, 3) === "\ufeff" ? `\ufeff${text}` : text);
  const units = Buffer.from(`\ufeff${text}`, "utf16le");
  return encoding === "utf-16be" ? units.swap16() : units;
}
