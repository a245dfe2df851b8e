/** Recognises tidemark's commands in an agent's settings. */

import { asString, type Json } from "../../lib/json.ts";
import { HOOK_NAMES, HOOKS, type HookName } from "../../model/hooks.ts";
import { programName } from "../../shell/parse.ts";
import { commandsIn } from "./command-line.ts";

/** The hook that these words run, if they run one of ours. A user's own call of the CLI is not one. */
export function ownHook([program = "", ...args]: string[]): HookName | undefined {
  const name = programName(program);
  if (name !== "tidemark") return HOOK_NAMES.find((hook) => name === `tidemark-${hook}`);
  if (args[0] === "hook") return HOOK_NAMES.find((hook) => hook === args[1]);
  return HOOK_NAMES.find((hook) => HOOKS[hook].cliArgs?.every((word) => args.includes(word)));
}

/** Finds our command in a handler of either form: a program with `args`, or a shell line. */
export function ownCommand(handler: Json): { hook: HookName; program: string; args: string[] } | undefined {
  const command = asString(handler.command) ?? "";
  const candidates = Array.isArray(handler.args) ? [[command, ...handler.args.map(String)]] : commandsIn(command);
  for (const words of candidates) {
    const hook = ownHook(words);
    if (hook) return { hook, program: words[0] ?? "", args: words.slice(1) };
  }
  return undefined;
}
