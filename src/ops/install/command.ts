/** Makes `tidemark` work by name in a new terminal. No shell profile is edited. */
import { mkdirSync, symlinkSync } from "node:fs";
import { delimiter, dirname, join, resolve } from "node:path";
import { canonicalPath, statOf } from "../../lib/files.ts";
import type { Env } from "../../model/event.ts";
import { pathCommand } from "../../workspace/first-install.ts";
import { userHome } from "../../workspace/home.ts";
import { binaryName } from "./binaries.ts";

export interface CommandOffer {
  /** A link that was made, in a folder that is on PATH. */
  link?: string;
  /** The line that the user still has to run. */
  line?: string;
}

export function offerCommand(bin: string, env: Env): CommandOffer {
  // npx and package scripts put such folders on PATH for one command only.
  const folders = (env.PATH ?? "")
    .split(delimiter)
    .filter((folder) => folder !== "" && !/node_modules[\\/]\.bin/.test(folder))
    .map((folder) => resolve(folder));
  const names = [binaryName(), "tidemark.cmd"];
  if (folders.some((folder) => names.some((name) => statOf(join(folder, name))?.isFile()))) return {};
  const own = [join(".local", "bin"), "bin"].map((folder) => join(userHome(env), folder));
  for (const folder of own.filter((each) => folders.map(canonicalPath).includes(canonicalPath(each)))) {
    const link = join(folder, binaryName());
    try {
      mkdirSync(dirname(link), { recursive: true });
      symlinkSync(join(bin, binaryName()), link);
      return { link };
    } catch {
      // The folder is read-only, or the system has no links.
    }
  }
  return { line: pathCommand(bin, env) };
}
