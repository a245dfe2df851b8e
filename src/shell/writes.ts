/** The files that a command would change, as far as its words tell. */
import { basename, join } from "node:path";
import { statOf } from "../lib/files.ts";
import { expandBraces } from "../lib/glob.ts";
import type { Arguments } from "./arguments.ts";
import { type Invocation, resolveWord } from "./invocations.ts";

export interface Write {
  /** Absolute. */
  path: string;
  /** It is removed or moved, with all that lies below it. */
  removes: boolean;
}

export function writesOf(invocation: Invocation, parsed: Arguments, userHome: string): Write[] {
  const { program, options, operands } = parsed;
  const writes: Write[] = [];
  const valuesOf = (option: string): string[] => operands.flatMap(({ word, after }) => (after === option ? word : []));
  let { cwd } = invocation;
  const add = (words: string[], removes = false): void => {
    for (const word of words.flatMap(expandBraces)) {
      const path = word === "" || word === "{}" ? undefined : resolveWord(word, { cwd, userHome });
      if (path && !path.startsWith("/dev/")) writes.push({ path, removes });
    }
  };
  add(invocation.redirects);
  const files = operands.flatMap(({ word, isValue }) => (isValue ? [] : word));
  const transfer = (sources: string[], moves: boolean): void => {
    const target = valuesOf("--target-directory")[0] ?? sources.pop() ?? "";
    const isFolder = target.endsWith("/") || statOf(resolveWord(target, { cwd, userHome }) ?? "")?.isDirectory();
    add(isFolder ? sources.map((source) => join(target, basename(source))) : [target]);
    if (moves) add(sources, true);
  };

  switch (program) {
    case "rm":
      add(files, true);
      break;
    case "tee":
    case "touch":
    case "truncate":
    case "mkdir":
    case "rmdir":
    case "unlink":
    case "shred":
    case "sponge":
      add(files);
      break;
    case "chmod":
    case "chown":
    case "patch":
      add(program === "patch" ? files.slice(0, 1) : files.slice(1));
      break;
    case "cp":
    case "ln":
    case "install":
    case "rsync":
    case "mv":
      transfer(files, program === "mv");
      break;
    case "sed":
      // BSD's `-i ''` leaves an empty word before the script.
      if (options.includes("--in-place"))
        add(files.filter(Boolean).slice(options.includes("--expression") || options.includes("--file") ? 0 : 1));
      break;
    case "perl":
      if (options.includes("-i")) add(files);
      break;
    case "dd":
      add(files.flatMap((word) => (word.startsWith("of=") ? word.slice("of=".length) : [])));
      break;
    case "curl":
    case "wget":
    case "sort":
      add(valuesOf(program === "curl" ? "--output" : program === "wget" ? "-O" : "-o"));
      break;
    case "find":
      if (options.includes("-delete")) add(operands.flatMap(({ word, after }) => (after ? [] : word)));
      break;
    case "git":
      for (const folder of valuesOf("-C")) cwd = resolveWord(folder, { cwd, userHome });
      if (files[0] === "rm" && !options.includes("--cached")) add(files.slice(1), true);
      if (files[0] === "mv") transfer(files.slice(1), true);
      break;
  }
  return writes;
}
