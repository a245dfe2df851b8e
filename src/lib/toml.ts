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
    const line = cause instanceof TomlError ? (text.split("\n")[cause.line - 1] ?? "") : "";
    const hint = /[\u00a0\u200b\u3000“”‘’]/.test(line) ? "; it has a no-break space or a curly quote" : "";
    throw new UserError(`${place}: invalid TOML (${reason}${hint}). Correct that line.`, { cause });
  }
}
