import { writeSync } from "node:fs";
import { codeOf } from "./errors.ts";

/** Writes all of `text` before returning, so that the process may exit at once. Throws when nobody is reading. */
export function writeFully(fd: 1 | 2, text: string, timeoutMs: number): void {
  const length = Buffer.byteLength(text);
  let bytes: Buffer | undefined;
  const deadline = Date.now() + timeoutMs;
  for (let written = 0; written < length; ) {
    try {
      // One write nearly always does it, and then the text need not be copied.
      if (written > 0) bytes ??= Buffer.from(text);
      written += bytes ? writeSync(fd, bytes, written) : writeSync(fd, text);
    } catch (error) {
      if (codeOf(error) !== "EAGAIN" || Date.now() > deadline) throw error;
    }
  }
}
