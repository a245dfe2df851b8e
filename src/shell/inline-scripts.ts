/** What a script that is typed into a command line, as in `python3 - <<EOF`, does with files. A guess from its text. */
import type { Command } from "./call.ts";

const INTERPRETER = /^(?:python[\d.]*|node|bun|ruby)$/;
/** A path that is opened, or put into a variable for that. */
const OPENED =
  /(?:\b(?:open|Path|(?:read|write)FileSync|File\.(?:read|write))\(|^\w+ ?= ?)["']([\w@./-]+\.[A-Za-z]\w*)["']/gm;
const WRITES = /\bopen\([^)\n]{1,300}, ?["'][wa]|\.write_text\(|\bwriteFileSync\(|\bFile\.write\(/;

/** Undefined for any other command. */
export function inlineScriptOf({ program, args, input }: Command): { files: string[]; writes: boolean } | undefined {
  const script = INTERPRETER.test(program) ? (args[0] === "-c" || args[0] === "-e" ? args[1] : input) : undefined;
  if (script === undefined) return undefined;
  return {
    files: [...new Set([...script.matchAll(OPENED)].map(([, path = ""]) => path))],
    writes: WRITES.test(script),
  };
}
