/** Sorts a command line into options and arguments. citty alone would turn a typo or a repeat into a silent default. */
import { UserError } from "../../lib/errors.ts";
import { nearest } from "../../lib/text.ts";
import type { Action } from "./command.ts";
import { flagName } from "./help.ts";

export class UsageError extends UserError {}

export function unknownWord(what: string, word: string, known: string[], path: string[]): UsageError {
  const near = nearest(word, known);
  return new UsageError(
    `unknown ${what} "${word}". ${near ? `Did you mean ${near}?` : `See "${path.join(" ")} --help".`}`,
  );
}

export interface SortedWords {
  /** As `--name` or `--name=value`. */
  options: string[];
  positionals: string[];
}

/** Text that only starts with a dash, such as "--force is banned", is an argument. */
export function sortWords({ args = {}, repeatable = [] }: Action, words: string[], path: string[]): SortedWords {
  const flags = new Map(
    Object.entries(args).flatMap(([name, each]) => (each.type === "positional" ? [] : [[flagName(name, each), each]])),
  );
  const { options, positionals }: SortedWords = { options: [], positionals: [] };
  const rest = [...words];
  for (let word = rest.shift(); word !== undefined && word !== "--"; word = rest.shift()) {
    const [name = ""] = word.split("=");
    if (!/^--?[a-z][\w-]*$/i.test(name)) {
      positionals.push(word);
      continue;
    }
    const flag = flags.get(name);
    if (!flag) throw unknownWord("option", name, [...flags.keys()], path);
    if (flag.type === "boolean") {
      options.push(word);
      continue;
    }
    const value = word === name ? rest.shift() : word.slice(name.length + 1);
    if (value === undefined || (word === name && flags.has(value))) throw new UsageError(`${name} needs a value.`);
    if (!repeatable.includes(name.slice(2)) && valuesOf(options, name.slice(2)).some((other) => other !== value))
      throw new UsageError(`${name} takes one value. Give it once.`);
    options.push(`${name}=${value}`);
  }
  return { options, positionals: [...positionals, ...rest] };
}

export function valuesOf(options: string[], name: string): string[] {
  const prefix = `--${name}=`;
  return options.filter((option) => option.startsWith(prefix)).map((option) => option.slice(prefix.length));
}
