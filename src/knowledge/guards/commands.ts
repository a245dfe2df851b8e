/** Matches a command prefix, such as `git push --force`, by structure. */
import { matchesName } from "../../lib/glob.ts";
import { type Arguments, type Operand, readArguments } from "../../shell/arguments.ts";
import { dialectOf } from "../../shell/dialects.ts";
import { parseShell, programName } from "../../shell/parse.ts";

/** Undefined unless the text is one simple command. */
export function readPrefix(prefix: string): Arguments | undefined {
  const [command, second] = parseShell(prefix);
  const [first, ...args] = command?.words ?? [];
  if (!first || second || command?.writes.length) return undefined;
  return readArguments(programName(first), args, true);
}

/** In a command, only `*` makes a word a pattern: `?` and `[` are common in URLs and filters. */
export function isWildWord(word: string): boolean {
  return word.includes("*");
}

function sameWord(pattern: string, word: string): boolean {
  return isWildWord(pattern) ? matchesName(pattern, word) : pattern === word;
}

/** `dist/` and `./dist` are `dist`. */
export function bareWord(word: string): string {
  const start = word.startsWith("./") && word.length > 2 ? 2 : 0;
  return word.slice(start, word.length > 1 && word.endsWith("/") ? -1 : undefined);
}

function sameOperand(wanted: Operand, given: Operand): boolean {
  return sameWord(bareWord(wanted.word), bareWord(given.word));
}

/** The prefix's options may stand anywhere; its operands must be the command's first. */
export function matchesPrefix(prefix: Arguments, command: Arguments): boolean {
  if (!sameWord(prefix.program, command.program)) return false;
  if (!prefix.options.every((wanted) => command.options.some((given) => sameWord(wanted, given)))) return false;
  const { takesFiles } = dialectOf(command.program);
  const positional = command.operands.filter(({ isValue }) => !isValue);
  let next = 0;
  return prefix.operands.every((wanted) => {
    if (wanted.after && command.operands.some((given) => given.after === wanted.after && sameOperand(wanted, given)))
      return true;
    if (wanted.isValue) return false;
    if (takesFiles) return positional.some((given) => sameOperand(wanted, given));
    for (let given = positional[next++]; given; given = positional[next++]) {
      if (sameOperand(wanted, given)) return true;
      // Only what may be an option's value can be passed over.
      if (!given.after) return false;
    }
    return false;
  });
}
