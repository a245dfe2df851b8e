import { peekText } from "../../lib/files.ts";
import { type Json, parseObject } from "../../lib/json.ts";

/** For a hook: those of an agent's JSON files that mention one of `keys`, comments aside. The others are not parsed. */
export function peekSettings(paths: string[], keys: string[]): Json[] {
  return paths.flatMap<Json>((path) => {
    const text = peekText(path) ?? "";
    if (!keys.some((key) => text.includes(key))) return [];
    // Strings are matched too, so that a `//` in one is not taken for a comment.
    return parseObject(text.replace(/("(?:[^"\\]|\\.)*"?)|\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/g, "$1")) ?? [];
  });
}
