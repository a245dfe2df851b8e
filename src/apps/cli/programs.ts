/** Finds other programs on PATH, and the way to start them without a shell. */
import { delimiter, dirname, join } from "node:path";
import { UserError } from "../../lib/errors.ts";
import { peekText, statOf } from "../../lib/files.ts";
import type { Env } from "../../model/event.ts";

export function findProgram(program: string, env: Env, platform = process.platform): string | undefined {
  const names = platform === "win32" ? [`${program}.exe`, `${program}.cmd`] : [program];
  return (env.PATH ?? "")
    .split(delimiter)
    .filter(Boolean)
    .flatMap((folder) => names.map((name) => join(folder, name)))
    .find((path) => statOf(path)?.isFile());
}

/** The last line of an npm, pnpm or Yarn shim names its target from its own folder, and passes the arguments on. */
const SHIM_TARGET = /"%(?:dp0%|~dp0)\\?([^"\r\n]{1,1000})" +%\*/;

/**
 * The words that start a program. A `.cmd` shim needs cmd.exe, which would cut an argument at its first line break and
 * obey the `&` and `%` in it, so the shim's target is started instead.
 */
export function startWords(program: string, env: Env, platform = process.platform): [string, ...string[]] {
  const shim = platform === "win32" ? findProgram(program, env, platform) : undefined;
  if (!shim?.endsWith(".cmd")) return [program];
  const named = SHIM_TARGET.exec(peekText(shim) ?? "")?.[1];
  const target = named && join(dirname(shim), ...named.split("\\"));
  if (!target || !statOf(target) || /\.(?:cmd|bat)$/i.test(target))
    throw new UserError(`${shim}: cannot tell which program it starts. Paste the output of "tidemark resume" instead.`);
  if (/\.exe$/i.test(target)) return [target];
  const ownNode = join(dirname(shim), "node.exe");
  return [statOf(ownNode) ? ownNode : "node", target];
}
