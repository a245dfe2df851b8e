import { rmSync } from "node:fs";

/** Removes a temporary folder if it can. On Windows a virus scanner may hold a file, and the work is done all the same. */
export function removeScratch(folder: string): void {
  try {
    rmSync(folder, { recursive: true, force: true });
  } catch {
    // It stays in the system's temporary folder.
  }
}
