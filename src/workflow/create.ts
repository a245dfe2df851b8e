import { lstatSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { codeOf, messageOf, UserError } from "../lib/errors.ts";

/** False when something has that name already, a dangling link included. */
export function createFile(path: string, content: string): boolean {
  try {
    if (lstatSync(path, { throwIfNoEntry: false })) return false;
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content, { flag: "wx" });
    return true;
  } catch (cause) {
    if (codeOf(cause) === "EEXIST" && lstatSync(path, { throwIfNoEntry: false })) return false;
    throw new UserError(`${path}: cannot be written (${messageOf(cause)}). Check its folder and permissions.`, {
      cause,
    });
  }
}
