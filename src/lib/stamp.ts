import type { Stats } from "node:fs";

const CLOCK_TICK_MS = 20;
const COARSE_CLOCK_TICK_MS = 2000;

/** Changes when the file does, even if its size and modification time are put back. */
export function stampOf({ ino, size, mtimeMs, ctimeMs }: Stats): string {
  // Whole numbers only: turning a fraction into text loads a part of the runtime that a hot hook otherwise never needs.
  return `${ino | 0}:${size | 0}:${mtimeMs | 0}:${ctimeMs | 0}:${(ctimeMs * 1000) | 0}`;
}

/** A second write within one tick of the file system's clock could leave the same stamp, so nothing may be cached yet. */
export function isStillChanging({ ctimeMs }: Stats): boolean {
  const age = Math.abs(Date.now() - ctimeMs);
  return age < CLOCK_TICK_MS || (age < COARSE_CLOCK_TICK_MS && ctimeMs % 1000 === 0);
}
