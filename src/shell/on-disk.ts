/** Completes a call with what only the disk can tell. It is for a call of this moment, not for one from a transcript. */
import { join, parse, sep } from "node:path";
import { foldCase, listDir, statOf } from "../lib/files.ts";
import { hasWildcard, matchesName } from "../lib/glob.ts";
import { type Call, followLinks } from "./call.ts";
import { spellOutPushes } from "./pushes.ts";
import type { Write } from "./writes.ts";

const MAX_LISTED_FOLDERS = 500;
const MAX_EXPANDED_PATHS = 5000;

/** Expands wildcards, follows links and spells out pushes. */
export function onDisk(call: Call): Call {
  spellOutPushes(call);
  if (call.writes.length === 0) return call;
  if (call.commands.length === 0) return followLinks(call);
  const budget = { folders: MAX_LISTED_FOLDERS, paths: MAX_EXPANDED_PATHS };
  for (const command of call.commands) command.writes = command.writes.flatMap((write) => expanded(write, budget));
  return followLinks({ ...call, writes: call.commands.flatMap(({ writes }) => writes) });
}

/** A pattern that matches nothing stays as it is, as in the shell. So does one that matches too much. */
function expanded(write: Write, budget: { folders: number; paths: number }): Write[] {
  if (!hasWildcard(write.path) || statOf(write.path)) return [write];
  const { root } = parse(write.path);
  let paths = [root];
  for (const name of write.path.slice(root.length).split(sep)) {
    if (hasWildcard(name)) budget.folders -= paths.length;
    if (budget.folders < 0) return [write];
    paths = paths.flatMap((folder) =>
      (hasWildcard(name) ? namesIn(folder, name) : [name]).map((each) => join(folder, each)),
    );
  }
  budget.paths -= paths.length;
  const found = budget.paths < 0 ? [] : paths.filter(statOf);
  const { search } = write;
  return found.length === 0
    ? [write]
    : found.map((path) => ({
        ...write,
        path,
        search: search?.folder === write.path ? { ...search, folder: path } : search,
      }));
}

function namesIn(folder: string, pattern: string): string[] {
  const names = listDir(folder).map(({ name }) => name);
  return names.filter(
    (name) => matchesName(foldCase(pattern), foldCase(name)) && (pattern[0] === "." || name[0] !== "."),
  );
}
