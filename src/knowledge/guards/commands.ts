/** Matches a command prefix, such as `git push --force`, by structure. */
import { matchesName } from "../../lib/glob.ts";
import { type Arguments, type Operand, readArguments } from "../../shell/arguments.ts";
import { dialectOf, listed } from "../../shell/dialects.ts";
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

/** These are the package manager's own, so `pnpm run install` is not `pnpm install`. */
const OWN_VERBS = "install add remove update ci publish exec link pack version audit init create";

/** `npm run test` is `npm test`, and `yarn run lint` is `yarn lint`. */
function withoutRun({ program, operands }: Arguments): Operand[] {
  if (!listed("npm pnpm yarn bun", program)) return operands;
  const [verb, script] = operands.filter(({ isValue }) => !isValue);
  if (verb?.word !== "run" || !script || isWildWord(script.word) || listed(OWN_VERBS, script.word)) return operands;
  return program === "bun" && listed("test build", script.word) ? operands : operands.filter((each) => each !== verb);
}

/** The prefix's options may stand anywhere; its operands must be the command's first. */
export function matchesPrefix(prefix: Arguments, command: Arguments): boolean {
  if (!sameWord(prefix.program, command.program)) return false;
  if (!prefix.options.every((wanted) => command.options.some((given) => sameWord(wanted, given)))) return false;
  return (
    startsWith(prefix.operands, command) ||
    startsWith(withoutRun(prefix), { ...command, operands: withoutRun(command) })
  );
}

function startsWith(operands: Operand[], command: Arguments): boolean {
  const positional = command.operands.filter(({ isValue }) => !isValue);
  // Files come in any order, and so do the branches after `push REMOTE`.
  const isPush = command.program === "git" && positional[0]?.word === "push";
  const ordered = dialectOf(command.program).takesFiles ? 0 : isPush ? 2 : Infinity;
  let next = 0;
  return operands.every((wanted) => {
    if (wanted.after && command.operands.some((given) => given.after === wanted.after && sameOperand(wanted, given)))
      return true;
    if (wanted.isValue) return false;
    if (next >= ordered) return positional.slice(ordered).some((given) => sameOperand(wanted, given));
    for (let given = positional[next++]; given; given = positional[next++]) {
      if (sameOperand(wanted, given)) return true;
      // Only what may be an option's value can be passed over.
      if (!given.after) return false;
    }
    return false;
  });
}
