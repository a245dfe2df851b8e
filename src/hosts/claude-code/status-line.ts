/** Puts our status line in the settings, around the one that the user already has. */

import { peekText } from "../../lib/files.ts";
import { asObject, asString, type Json, parseObject } from "../../lib/json.ts";
import { parseShell } from "../../shell/parse.ts";
import { quotePosix } from "../shared/command-line.ts";
import type { Wiring } from "../shared/installer.ts";
import { removeAt, setAt, valueAt } from "../shared/json-settings.ts";
import { ownHook } from "../shared/own-command.ts";

const COMMAND = ["statusLine", "command"];

/** Undefined when the command is not ours. `--wrap` holds a command that we replaced, `--also` one that we shadow. */
function ownLine(command: unknown): { flag?: string; wrapped?: string } | undefined {
  const words = parseShell(asString(command) ?? "")[0]?.words ?? [];
  if (ownHook(words) !== "statusline") return undefined;
  const at = words.findIndex((word) => word === "--wrap" || word === "--also");
  return at === -1 ? {} : { flag: words[at], wrapped: words[at + 1] };
}

function usersCommand(settings: Json | undefined): string | undefined {
  const { command } = asObject(settings?.statusLine);
  const own = ownLine(command);
  return own ? own.wrapped : asString(command);
}

/** `weaker` are the settings files that this one outranks. A line of ours that is there stays, with its path renewed. */
export function addStatusLine(text: string, wiring: Wiring, weaker: string[]): string {
  const present = asString(valueAt(text, COMMAND));
  const own = ownLine(present);
  if (!own && !wiring.statusline) return text;
  const shadowed = weaker.map((path) => usersCommand(parseObject(peekText(path) ?? "{}"))).findLast(Boolean);
  const { flag, wrapped } =
    own ?? (present ? { flag: "--wrap", wrapped: present } : { flag: "--also", wrapped: shadowed });
  // The host hands this to a POSIX shell on Windows too, Git's.
  const command = [...wiring.hooks.statusline, ...(flag && wrapped ? [flag, wrapped] : [])].map(quotePosix).join(" ");
  return present ? setAt(text, COMMAND, command) : setAt(text, ["statusLine"], { type: "command", command });
}

export function removeStatusLine(text: string): string {
  const own = ownLine(valueAt(text, COMMAND));
  if (!own) return text;
  return own.flag === "--wrap" ? setAt(text, COMMAND, own.wrapped) : removeAt(text, ["statusLine"]);
}
