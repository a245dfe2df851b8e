/** Settings that are shared between machines spell a program's path with a variable. An upgrade keeps them so. */
import { normalize } from "node:path";
import type { Env } from "../../model/event.ts";
import { userHome } from "../../workspace/home.ts";

const VARIABLE = /^(?:~(?=\/)|\$(\w+)|\$\{(\w+)(?::-([^}]*))?\})/;

/** `$HOME/x`, `~/x` and `${TIDEMARK_HOME:-$HOME/.tidemark}/x` as a shell reads them. Any other word stays. */
export function expandPath(word: string, env: Env): string {
  const [start, plain, braced, fallback = ""] = VARIABLE.exec(word) ?? [];
  if (start === undefined) return word;
  const name = plain ?? braced ?? "HOME";
  const value = (name === "HOME" ? userHome(env) : env[name]) || expandPath(fallback, env);
  return value ? normalize(value + word.slice(start.length)) : word;
}

/** Whether `written` is a spelling of `path` with a variable. */
export function isPortable(written: unknown, path: string | undefined, env: Env): written is string {
  return typeof written === "string" && written !== path && expandPath(written, env) === path;
}

/** `path`, spelled as the user has it if theirs leads to the same place. */
export function asWritten(written: unknown, path: string | undefined, env: Env): string | undefined {
  return isPortable(written, path, env) ? written : path;
}
