/** Chooses the files that the agent was working in, and names them in few tokens. */
import { pathWithin } from "../../../lib/files.ts";
import type { Item } from "../../../model/blocks/block.ts";
import type { Snapshot } from "../../../session/snapshot/snapshot.ts";

/** Up to this many characters in all, each path is written out whole. */
const ROOM_FOR_WHOLE_PATHS = 600;
const MAX_FOLDER_LENGTH = 70;
const PACKAGE_FOLDERS = ["node_modules", "site-packages"];

export interface FileItems {
  items: Item[];
  /** How many files of the kind are not among the items. */
  omitted: number;
}

interface Named {
  /** With its final slash, or empty. */
  folder: string;
  /** The shortest end of the path that no other file of the session has. */
  name: string;
  edited: boolean;
  place: number;
}

export function seenFrom(root: string, { cwd }: Snapshot, path: string): string {
  return pathWithin(root, path) ?? (cwd ? pathWithin(cwd, path) : undefined) ?? path;
}

/** The likeliest to be needed again first: a file counts as more recent if it was edited, or used again and again. */
function byPromise({ working_files, files_edited }: Snapshot): { path: string; edited: boolean }[] {
  const recent = working_files
    .toReversed()
    .map((file, age) => ({ ...file, distance: (age + 1) / ((file.edited ? 2 : 1) * Math.sqrt(file.uses)) }))
    .sort((a, b) => a.distance - b.distance);
  // A snapshot of 0.1.0 knows only what was edited.
  return recent.length > 0 ? recent : files_edited.toReversed().map((path) => ({ path, edited: true }));
}

function split(path: string, all: string[]): Pick<Named, "folder" | "name"> {
  let at = path.lastIndexOf("/");
  const isShared = (end: string): boolean =>
    all.some((other) => other !== path && (other.endsWith(end) || other === end.slice(1)));
  while (at > 0 && isShared(path.slice(at))) at = path.lastIndexOf("/", at - 1);
  return { folder: path.slice(0, at + 1), name: path.slice(at + 1) };
}

/** Leaves out the middle of a deep folder, as in Java's `src/main/java/com/…`, but never the name of a dependency. */
function shortened(folder: string): string {
  if (folder.length <= MAX_FOLDER_LENGTH) return folder;
  const parts = folder.split("/");
  const packages = parts.findLastIndex((part) => PACKAGE_FOLDERS.includes(part));
  if (packages > 0) return ["…", ...parts.slice(packages)].join("/");
  return packages === 0 || parts.length < 7 ? folder : [...parts.slice(0, 2), "…", ...parts.slice(-3)].join("/");
}

/** `src/{a.ts, b.ts}` for files that share a folder. */
function grouped(files: Named[]): [text: string, place: number][] {
  return [...Map.groupBy(files, ({ folder }) => folder)].map(([folder, group]) => {
    const names = group.map(({ name }) => name).join(", ");
    return [shortened(folder) + (group.length > 1 && folder !== "" ? `{${names}}` : names), group[0]?.place ?? 0];
  });
}

/** At most `count` files in all, as seen from the worktree. `rankOf` ranks the one in each place, from 0. */
export function workingFiles(
  snapshot: Snapshot,
  root: string,
  count: number,
  rankOf: (place: number) => number,
): { edited: FileItems; read: FileItems } {
  const { files_edited } = snapshot;
  const all = byPromise(snapshot).map(({ path, edited }) => ({
    path: seenFrom(root, snapshot, path),
    edited,
  }));
  const paths = all.map(({ path }) => path);
  const chosen = all.slice(0, count).map(({ path, edited }, place) => ({ ...split(path, paths), edited, place }));
  const areWhole = count === Infinity || paths.slice(0, count).join(", ").length <= ROOM_FOR_WHOLE_PATHS;
  const itemsOf = (files: Named[]): Item[] =>
    (areWhole ? files.map(({ folder, name, place }) => [folder + name, place] as const) : grouped(files)).map(
      ([text, place]) => ({ text, rank: rankOf(place) }),
    );
  const edited = chosen.filter((file) => file.edited);
  return {
    edited: { items: itemsOf(edited), omitted: Math.max(0, files_edited.length - edited.length) },
    read: { items: itemsOf(chosen.filter((file) => !file.edited)), omitted: 0 },
  };
}
