import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { codeOf, UserError } from "../../lib/errors.ts";
import { makePrivateDir, removeFile, statOf } from "../../lib/files.ts";
import { pause } from "../../lib/pause.ts";
import { fingerprint } from "../../lib/text.ts";

/** No edit takes this long, so an older lock belongs to a process that was killed. */
const ABANDONED_AFTER_MS = 10_000;
const GIVE_UP_AFTER_MS = 30_000;

function tryToCreate(path: string): boolean {
  try {
    writeFileSync(path, "", { flag: "wx", mode: 0o600 });
    return true;
  } catch (error) {
    if (codeOf(error) === "EEXIST") return false;
    throw error;
  }
}

function isAbandoned(path: string): boolean {
  return Math.abs(Date.now() - (statOf(path)?.mtimeMs ?? Date.now())) > ABANDONED_AFTER_MS;
}

/** Runs `edit` while no other tidemark process of this user edits `file`. */
export function withEditLock<T>(home: string, file: string, edit: () => T): T {
  const lock = join(home, `${fingerprint(file)}.lock`);
  const breaker = `${lock}.break`;
  makePrivateDir(home);
  const started = performance.now();
  while (!tryToCreate(lock)) {
    if (performance.now() - started > GIVE_UP_AFTER_MS)
      throw new UserError(`${file}: another tidemark is editing it. Try again, or remove ${lock}.`);
    // One waiter at a time may break a lock, or a second would remove the fresh one that the first has taken.
    if (isAbandoned(lock) && tryToCreate(breaker)) {
      if (isAbandoned(lock)) removeFile(lock);
      removeFile(breaker);
    } else if (isAbandoned(breaker)) removeFile(breaker);
    pause(5 + Math.random() * 20);
  }
  try {
    return edit();
  } finally {
    removeFile(lock);
  }
}
