/** Says PowerShell's and cmd's file commands in POSIX words, so that one set of rules reads both. */
import type { ShellSyntax } from "../model/tool.ts";
import { listed, meaningOf } from "./dialects.ts";

const CMDLETS =
  "remove-item=rm set-content=tee add-content=tee clear-content=tee out-file=tee tee-object=tee export-csv=tee " +
  "new-item=tee copy-item=cp move-item=mv rename-item=mv set-location=cd push-location=pushd pop-location=popd " +
  "del=rm erase=rm rd=rm ren=mv";
/** Elsewhere these are other programs, or take other options. */
const ALIASES = "ri=rm rm=rm rmdir=rm ni=tee ac=tee md=mkdir copy=cp cpi=cp cp=cp move=mv mi=mv mv=mv sl=cd chdir=cd";
const SWITCHES = "recurse force whatif confirm append nonewline passthru noclobber verbose notypeinformation container";

function twinOf(program: string, synonyms: string): string | undefined {
  const name = program.toLowerCase();
  return ` ${synonyms}`.includes(` ${name}=`) ? meaningOf({ synonyms }, name) : undefined;
}

export function isWindowsCommand(program: string): boolean {
  return twinOf(program, CMDLETS) !== undefined;
}

export function posixTwin(
  { program, args }: { program: string; args: string[] },
  syntax: ShellSyntax,
): { words: string[]; input?: string; appends?: boolean; syntax: ShellSyntax } | undefined {
  const twin = twinOf(program, syntax === "powershell" ? `${CMDLETS} ${ALIASES}` : CMDLETS);
  if (!twin) return undefined;
  const { named, positional } = readParameters(args);
  // Any unambiguous start of a parameter's name will do.
  const get = (...names: string[]): string | undefined =>
    [...named].find(([given]) => names.some((name) => name.startsWith(given)))?.[1];
  if (get("whatif") !== undefined) return undefined;
  const name = program.toLowerCase();
  const path = get("path", "literalpath", "filepath") ?? (twin === "rm" ? positional.join() : positional.shift());
  const paths = (path ?? ".").split(",").filter(Boolean);
  const has = (switchName: string, letter: string): boolean => get(switchName) !== undefined || named.has(letter);
  const result = (...words: string[]): ReturnType<typeof posixTwin> => ({ words: [twin, ...words], syntax: "posix" });
  if (twin === "rm")
    return result(...(has("recurse", "/s") ? ["-r"] : []), ...(has("force", "/q") ? ["-f"] : []), ...paths);
  if (twin === "cp" || twin === "mv") {
    const beside = name.startsWith("ren") ? (paths[0] ?? "").replace(/[^\\/]{0,255}$/, "") : "";
    return result(...paths, beside + (get("destination", "newname") ?? positional[0] ?? "."));
  }
  if (twin !== "tee") return result(...paths);
  const files = named.has("name") ? paths.map((folder) => `${folder}/${named.get("name")}`) : paths;
  const appends = listed("add-content ac", name) || get("append") !== undefined;
  return { words: [twin, ...files], input: get("value", "inputobject") ?? positional[0], appends, syntax: "posix" };
}

function readParameters(args: string[]): { named: Map<string, string>; positional: string[] } {
  const named = new Map<string, string>();
  const positional: string[] = [];
  // A list may have spaces after its commas.
  const words = args.join("\0").replaceAll(",\0", ",").split("\0");
  for (let index = 0; index < words.length; index++) {
    const word = words[index] ?? "";
    const [, name, glued] = /^-(\w+)(?::(.*))?$/s.exec(word) ?? [];
    const isSwitch = ` ${SWITCHES}`.includes(` ${name?.toLowerCase()}`);
    if (/^\/[a-z]$/i.test(word)) named.set(word.toLowerCase(), "");
    else if (name === "rf" || name === "fr") named.set("recurse", "").set("force", "");
    else if (name) named.set(name.toLowerCase(), glued ?? (isSwitch ? "" : (words[++index] ?? "")));
    else if (word !== "") positional.push(word);
  }
  return { named, positional };
}
