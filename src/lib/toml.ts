import { parse, TomlError } from "smol-toml";
import { messageOf, UserError } from "./errors.ts";
import type { Json } from "./json.ts";

const MAX_DEPTH = 32;

export function parseToml(text: string, path: string): Json {
  try {
    return parse(text, { maxDepth: MAX_DEPTH });
  } catch (cause) {
    const place = cause instanceof TomlError ? `${path}:${cause.line}` : path;
    const reason = (messageOf(cause).split("\n")[0] ?? "").replace("Invalid TOML document: ", "");
    throw new UserError(`${place}: invalid TOML (${reason}). Correct that line.`, { cause });
  }
}
