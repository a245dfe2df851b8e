/** Puts our status line in the settings, around the one that the user already has. */

import { join } from "node:path";
import { peekText, statOf } from "../../lib/files.ts";
import { decodeArgument, encodeArgument } from "../../lib/intact-argument.ts";
import { asObject, asString, type Json, parseObject } from "../../lib/json.ts";
import type { Env } from "../../model/event.ts";
import { parseShell } from "../../shell/parse.ts";
import { powerShellWords, quotePosix, quotePowerShell } from "../shared/command-line.ts";
import type { Wiring } from "../shared/installer.ts";
import { removeAt, setAt, valueAt } from "../shared/json-settings.ts";
import { ownHook } from "../shared/own-command.ts";
import { isPortable } from "../shared/portable.ts";

const COMMAND = ["statusLine", "command"];

/** Undefined when the command is not ours. `--wrap` holds a command that we replaced, `--also` one that we shadow. */
function ownLine(command: unknown): { program?: string; flag?: string; wrapped?: string } | undefined {
  const line = asString(command) ?? "";
  const words =
    (line.startsWith("& ") ? powerShellWords(line.slice(2)).map(decodeArgument) : parseShell(line)[0]?.words) ?? [];
  if (ownHook(words) !== "statusline") return undefined;
  const at = words.findIndex((word) => word === "--wrap" || word === "--also");
  return { program: words[0], ...(at === -1 ? {} : { flag: words[at], wrapped: words[at + 1] }) };
}

function usersCommand(settings: Json | undefined): string | undefined {
  const { command } = asObject(settings?.statusLine);
  const own = ownLine(command);
  return own ? own.wrapped : asString(command);
}

/** The host hands the line to Git's shell on Windows, and to PowerShell where Git is missing. */
export function statusCommand(words: string[], env: Env, platform: string = process.platform): string {
  const hasGit = (folder: string): boolean => statOf(join(folder, "git.exe")) !== undefined;
  const isPosix = platform !== "win32" || env.CLAUDE_CODE_GIT_BASH_PATH || env.PATH?.split(";").some(hasGit);
  return isPosix ? words.map(quotePosix).join(" ") : `& ${words.map(encodeArgument).map(quotePowerShell).join(" ")}`;
}

/** `weaker` are the settings files that this one outranks. A line of ours that is there stays, with its path renewed. */
export function addStatusLine(text: string, wiring: Wiring, weaker: string[], env: Env): string {
  const present = asString(valueAt(text, COMMAND));
  const own = ownLine(present);
  if (own ? isPortable(own.program, wiring.hooks.statusline[0], env) : !wiring.statusline) return text;
  const shadowed = weaker.map((path) => usersCommand(parseObject(peekText(path) ?? "{}"))).findLast(Boolean);
  const { flag, wrapped } =
    own ?? (present ? { flag: "--wrap", wrapped: present } : { flag: "--also", wrapped: shadowed });
  const command = statusCommand([...wiring.hooks.statusline, ...(flag && wrapped ? [flag, wrapped] : [])], env);
  return present ? setAt(text, COMMAND, command) : setAt(text, ["statusLine"], { type: "command", command });
}

export function removeStatusLine(text: string): string {
  const own = ownLine(valueAt(text, COMMAND));
  if (!own) return text;
  return own.flag === "--wrap" ? setAt(text, COMMAND, own.wrapped) : removeAt(text, ["statusLine"]);
}
