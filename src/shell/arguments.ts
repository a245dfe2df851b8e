/** Sorts a program's arguments into options and operands, in one spelling. */
import { type Dialect, dialectOf, listed, meaningOf } from "./dialects.ts";

export interface Operand {
  word: string;
  /** The option just before it, whose value it may be. */
  after?: string;
  /** It is certainly that option's value. */
  isValue?: boolean;
}

export interface Arguments {
  program: string;
  options: string[];
  operands: Operand[];
}

/** Longer than this, a pattern's `-word` is taken for one option. */
const MAX_PATTERN_CLUSTER = "-abcd".length;

export function readArguments(name: string, args: string[], isPattern = false): Arguments {
  const program = name.startsWith("pip3") ? "pip" : name;
  const result: Arguments = { program, options: [], operands: [] };
  const { options, operands } = result;
  let dialect = dialectOf(program);
  let verb: string | undefined;
  let pending: Omit<Operand, "word"> | undefined;
  let optionsEnded = false;
  for (const word of args) {
    if (pending?.isValue || optionsEnded || word.length < 2 || word[0] !== "-") {
      const isVerb = verb === undefined && !pending?.isValue;
      operands.push({ word: isVerb ? meaningOf(dialect, word) : word, ...pending });
      if (isVerb) [verb, dialect] = [word, dialectOf(program, word)];
      pending = undefined;
    } else if (word === "--") {
      [optionsEnded, pending] = [true, undefined];
      // The pattern `git checkout --` is about the `--`.
      if (program === "git" && (!isPattern || args.at(-1) === "--")) options.push(word);
    } else {
      const [spellings, value] = splitOption(word, dialect, isPattern);
      for (const spelling of spellings) options.push(meaningOf(dialect, spelling));
      const after = options.at(-1);
      const { valued } = dialect;
      if (value !== undefined) operands.push({ word: value, after, isValue: true });
      if (value !== undefined) pending = undefined;
      else if (valued === undefined) pending = { after };
      else pending = listed(valued, spellings.at(-1) ?? "") ? { after, isValue: true } : undefined;
    }
  }
  if (program === "git") addImpliedGitOptions(result, verb);
  return result;
}

/** `-rf` is two options; `--depth=1` and `-mText` carry a value. */
function splitOption(word: string, dialect: Dialect, isPattern: boolean): [spellings: string[], value?: string] {
  const equals = word.indexOf("=");
  if (word[1] === "-" || dialect.longOptions)
    return equals === -1 ? [[word]] : [[word.slice(0, equals)], word.slice(equals + 1)];
  const unsure = dialect.valued === undefined && word.length > MAX_PATTERN_CLUSTER;
  if (unsure && isPattern) return [[word]];
  const spellings = unsure ? [word] : [];
  for (let index = 1; index < word.length; index++) {
    const char = word.charAt(index);
    if (index > 1 && char.toLowerCase() === char.toUpperCase()) return [spellings, word.slice(index)];
    spellings.push(`-${char}`);
    if (index + 1 < word.length && listed(dialect.valued ?? "", `-${char}`)) return [spellings, word.slice(index + 1)];
  }
  return [spellings];
}

function addImpliedGitOptions({ options, operands }: Arguments, verb: string | undefined): void {
  if (verb === "branch" && options.includes("-D")) options.splice(options.indexOf("-D"), 1, "--delete", "--force");
  if (verb !== "push") return;
  for (const operand of operands) {
    if (operand.isValue) continue;
    if (operand.word.startsWith("+")) options.push("--force");
    if (operand.word.startsWith(":")) options.push("--delete");
    // `+HEAD:refs/heads/main` pushes to main.
    const { word } = operand;
    operand.word = word.slice(Math.max(word.indexOf(":") + 1, word.startsWith("+") ? 1 : 0)).replace("refs/heads/", "");
  }
}
