/** Our entry in the `mcpServers` table of an agent's JSON settings. */
import { asObject, asString, isObject, type Json } from "../../lib/json.ts";
import type { Env } from "../../model/event.ts";
import { programName } from "../../shell/parse.ts";
import { removeAt, setAt, valueAt, wrongShape } from "./json-settings.ts";
import { asWritten } from "./portable.ts";

const SERVER = ["mcpServers", "tidemark"];

/** What the user has added to the entry stays, and outranks `defaults`. So does a `$HOME/…` for the same program. */
export function addServer(
  text: string | undefined,
  path: string,
  argv: string[],
  env: Env,
  defaults: Json = {},
): string {
  const [command, ...args] = argv;
  const table = valueAt(text ?? "", ["mcpServers"]);
  if (table !== undefined && !isObject(table)) throw wrongShape(path, '"mcpServers"', "an object");
  const known = asObject(table?.tidemark);
  const written = String(known.command).startsWith("$") ? known.command : undefined;
  return setAt(text, SERVER, { ...defaults, ...known, command: asWritten(written, command, env), args });
}

/** A server of that name that runs another program stays. */
export function removeServer(text: string): string {
  const isOurs = programName(asString(valueAt(text, [...SERVER, "command"])) ?? "") === "tidemark";
  return isOurs ? removeAt(text, SERVER) : text;
}
