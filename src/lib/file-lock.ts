import { writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { codeOf, UserError } from "./errors.ts";
import { makePrivateDir, removeFile, statOf } from "./files.ts";
import { pause } from "./pause.ts";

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

/** Runs `edit` while this process holds the lock file `lock`, which stands for `file`. */
export function withFileLock<T>(lock: string, file: string, edit: () => T): T {
  const breaker = `${lock}.break`;
  makePrivateDir(dirname(lock));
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
