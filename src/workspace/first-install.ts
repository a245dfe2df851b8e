/** What a newcomer is given and told, by whichever route tidemark came. */
import { basename, join } from "node:path";
import { pathWithin, statOf } from "../lib/files.ts";
import type { Env } from "../model/event.ts";
import { type Home, INSTALL_MARKER, userHome } from "./home.ts";

export const QUIET_NOTE =
  'The profile is quiet: a calm prompt adds nothing. For the monitor and reminders on every prompt, run "tidemark config set profile full".';

/** Nothing was ever installed here, and no hook has run. */
export function isUnused(home: Home): boolean {
  return !statOf(home.path("bin", INSTALL_MARKER)) && !statOf(home.path("sessions"));
}

/** One line for the user's shell, after which new terminals find the programs in `folder`. */
export function pathCommand(folder: string, env: Env, platform: string = process.platform): string {
  const shell = basename(env.SHELL ?? "");
  if (platform === "win32")
    return `[Environment]::SetEnvironmentVariable('Path', '${folder.replace(/['‘’‚‛]/g, "$&$&")};' + [Environment]::GetEnvironmentVariable('Path', 'User'), 'User')`;
  if (shell === "fish") return `fish_add_path '${folder.replace(/['\\]/g, "\\$&")}'`;
  const inHome = pathWithin(userHome(env), folder);
  const spelled = (inHome === undefined ? "" : "$HOME/") + (inHome ?? folder).replace(/["$`\\]/g, "\\$&");
  const line = `export PATH="${spelled}:$PATH"`.replaceAll("'", "'\\''");
  // The first line break is for a file that does not end in one.
  const printed = `printf '\\n%s\\n' '${line}'`;
  if (shell === "zsh") return `${printed} >> ${env.ZDOTDIR ? '"$ZDOTDIR"' : "~"}/.zshrc`;
  // Some terminals start a login shell, which reads only the first of these that exists, and others do not.
  const login = [".bash_profile", ".bash_login"].find((name) => statOf(join(userHome(env), name))) ?? ".profile";
  return shell === "bash" || shell === "" ? `${printed} | tee -a ~/.bashrc >> ~/${login}` : `${printed} >> ~/.profile`;
}
