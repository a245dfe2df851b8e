/**
 * A guard can match a call only if they share a key. The hook keeps just the keys of a file's guards at hand,
 * so the usual call, which shares none, costs the same however many guards there are.
 */
import { foldCase } from "../../lib/files.ts";
import { expandBraces, globSegments, hasWildcard } from "../../lib/glob.ts";
import type { Call } from "../../shell/call.ts";
import { bareWord, isWildWord, readPrefix } from "./commands.ts";
import type { GuardDraft } from "./guard.ts";

const ANY_COMMAND = "*";
const ANY_PATH = "/*";
/** A write to a whole folder, or through a wildcard, can hit a guard whose name is nowhere in the command. */
const SPREAD = "//";

function extensionOf(name: string): string {
  return name.includes(".") ? name.slice(name.lastIndexOf(".")) : "";
}

export function prefixKey(text: string): string {
  const prefix = readPrefix(text);
  if (!prefix || isWildWord(prefix.program)) return ANY_COMMAND;
  const words = [...prefix.operands.map(({ word }) => bareWord(word)), ...prefix.options];
  const word = words.findLast((each) => !isWildWord(each));
  return word === undefined ? prefix.program : `${prefix.program} ${word}`;
}

function globKey(glob: string): string {
  const segments = globSegments(glob.startsWith("~/") ? glob.slice(1) : glob);
  const name = segments.findLast((segment) => !hasWildcard(segment));
  if (name !== undefined) return `/${name}`;
  const extension = extensionOf(segments.at(-1) ?? "");
  return hasWildcard(extension) || extension.includes("]") ? ANY_PATH : ANY_PATH + extension;
}

export function keysOfGuard({ commands, paths, texts = [], before = [] }: GuardDraft): string[] {
  const keys = [...commands, ...before].map(prefixKey);
  if (paths.length > 0) keys.push(SPREAD, ...paths.map(foldCase).flatMap(expandBraces).map(globKey));
  else if (texts.length > 0) keys.push(ANY_PATH);
  return keys;
}

export function keysOfCall({ commands, writes }: Call): Set<string> {
  const keys = new Set<string>();
  for (const { parsed } of commands) {
    keys.add(ANY_COMMAND).add(parsed.program);
    for (const option of parsed.options) keys.add(`${parsed.program} ${option}`);
    for (const { word } of parsed.operands) keys.add(`${parsed.program} ${bareWord(word)}`);
  }
  for (const { path, removes, recursive, search } of writes) {
    keys.add(ANY_PATH);
    if (removes || recursive || search || path.includes("*")) keys.add(SPREAD);
    for (const name of foldCase(path).replaceAll("\\", "/").split("/")) {
      if (name !== "") keys.add(`/${name}`).add(ANY_PATH + extensionOf(name));
    }
  }
  return keys;
}
