import { parseArgs } from "citty";
import { codeOf, messageOf, UserError } from "../../lib/errors.ts";
import { writeFully } from "../../lib/streams.ts";
import { stripColour } from "../../lib/text.ts";
import type { Action, Command } from "./command.ts";
import { helpFor } from "./help.ts";
import { paint, print } from "./output.ts";
import { sortWords, UsageError, unknownWord, valuesOf } from "./words.ts";

const USAGE_STATUS = 2;

async function runAction(root: Command, command: Action, words: string[], path: string[]): Promise<number> {
  const definitions = command.args ?? {};
  const { options, positionals } = sortWords(command, words, path);
  let args: Parameters<Action["run"]>[0];
  try {
    args = parseArgs([...options, "--", ...positionals], definitions);
  } catch (error) {
    throw new UsageError(`${stripColour(messageOf(error)).replace(/\.$/, "")}. See "${path.join(" ")} --help".`);
  }
  const extra = args._[Object.values(definitions).filter(({ type }) => type === "positional").length];
  if (extra !== undefined && !command.variadic)
    throw new UsageError(`unexpected argument "${extra}". Put text with spaces in quotes.`);
  return (await command.run(args, (name) => valuesOf(options, name), root)) ?? 0;
}

async function run(root: Command, command: Command, words: string[], path: string[]): Promise<number> {
  const [first, ...rest] = words;
  if ("commands" in command && first !== undefined && !["--help", "-h"].includes(first)) {
    if (first === "help") return run(root, command, [...rest, "--help"], path);
    const load = Object.hasOwn(command.commands, first) ? command.commands[first] : undefined;
    if (!load) throw unknownWord("command", first, Object.keys(command.commands), path);
    return run(root, await load(), rest, [...path, first]);
  }
  const options = words.includes("--") ? words.slice(0, words.indexOf("--")) : words;
  if (!("commands" in command) && !options.includes("--help") && !options.includes("-h"))
    return runAction(root, command, words, path);
  print(...(await helpFor(command, path)));
  return 0;
}

/** Runs a command line and returns its exit status. */
export async function dispatch(root: Command, words: string[]): Promise<number> {
  try {
    return await run(root, root, words, ["tidemark"]);
  } catch (error) {
    // The reader, such as `head`, has seen enough.
    if (codeOf(error) === "EPIPE") return 0;
    const detail =
      error instanceof UserError || codeOf(error)
        ? messageOf(error)
        : `${messageOf(error)} (this is a bug in tidemark)`;
    writeFully(2, `${paint("red", "tidemark:", 2)} ${detail}\n`, Infinity);
    return error instanceof UsageError ? USAGE_STATUS : 1;
  }
}
