/** Matches a guard's globs against what a call writes. */
import { basename, isAbsolute, join } from "node:path";
import { foldCase, pathWithin } from "../../lib/files.ts";
import { expandBraces, globSegments, hasWildcard, matchesGlob, matchesName } from "../../lib/glob.ts";
import { firstFound } from "../../shell/find.ts";
import { nativePath } from "../../shell/invocations.ts";
import type { Write } from "../../shell/writes.ts";

/** Where globs start. */
export interface Origins {
  /** For relative ones: the top of each worktree in which the guard holds. */
  roots: string[];
  userHome: string;
}

export function covers(glob: string, path: string, origins: Origins): boolean {
  return reaches(glob, { path, removes: false }, origins);
}

/** The path, covered by `glob` and by no exception, that the write would change. */
export function caughtPath(glob: string, except: string[], write: Write, origins: Origins): string | undefined {
  const isCaught = (path: string): boolean =>
    reaches(glob, { ...write, path }, origins) && !except.some((each) => covers(each, path, origins));
  const { path, search } = write;
  if (!search) return isCaught(path) ? path : undefined;
  if (!origins.roots.includes(path) && search.finds("", true) && isCaught(path)) return path;
  // Starting where the glob does keeps a search of the whole repository short.
  const starts = anchorsOf(glob, origins).flatMap(
    (anchor) => pathWithin(path, anchor) ?? (pathWithin(anchor, path) === undefined ? [] : ""),
  );
  for (const start of new Set(starts)) {
    const found = firstFound(search, start, (inner) => isCaught(join(path, inner)));
    if (found !== undefined) return join(path, found);
  }
  return undefined;
}

/** The deepest folders that hold all that the glob covers. */
function anchorsOf(glob: string, { roots, userHome }: Origins): string[] {
  const bases = glob.startsWith("~/") ? [userHome] : isAbsolute(glob) ? [...roots, glob[0] === "/" ? "/" : ""] : roots;
  return expandBraces(glob.replace(/^~/, "")).flatMap((each) => {
    const segments = globSegments(each);
    const end = segments.findIndex(hasWildcard);
    return bases.map((base) => join(base, ...segments.slice(0, end === -1 ? undefined : end)));
  });
}

function reaches(given: string, { path: written, removes, recursive }: Write, { roots, userHome }: Origins): boolean {
  const [glob, path] = [foldCase(given), foldCase(written)];
  const within = (pattern: string, inner: string | undefined): boolean =>
    inner !== undefined &&
    (matchesGlob(pattern, inner) ||
      (inner.includes("*") && mayExpandTo(pattern, inner)) ||
      ((removes || recursive === true) && liesBelow(pattern, inner)));
  return roots.some((root) => {
    if (glob.startsWith("~/")) return within(glob.slice(1), pathWithin(userHome, path));
    const inner = pathWithin(root, path);
    // As in .gitignore, `*.lock` is not about git's own files.
    if (inner?.startsWith(".git/") && !glob.includes(".git")) return false;
    // A leading slash means the repository's top, as in .gitignore, or the file system's.
    if (isAbsolute(glob)) return within(glob, inner) || within(nativePath(glob), nativePath(path).replace(/^\//, ""));
    if (inner !== undefined) return within(glob, inner);
    return !glob.includes("/") && glob !== "**" && matchesGlob(glob, basename(path));
  });
}

/** The shell's `*` passes over hidden names. */
function expandsTo(name: string, segment: string | undefined): segment is string {
  if (segment === undefined || hasWildcard(segment)) return false;
  return matchesName(name, segment) && (name.startsWith(".") || !segment.startsWith("."));
}

/** For a path whose wildcards could not be expanded. */
function mayExpandTo(pattern: string, path: string): boolean {
  return expandBraces(pattern).some((each) => {
    const segments = globSegments(each);
    const names = path.split("/").map((name, index) => (expandsTo(name, segments[index]) ? segments[index] : name));
    return matchesGlob(each, names.join("/"));
  });
}

/** Whether removing `path`, which may hold the shell's own wildcards, takes the guarded place with it. */
function liesBelow(pattern: string, path: string): boolean {
  const names = path === "" ? [] : path.split("/");
  return expandBraces(pattern).some((each) => {
    const segments = globSegments(each).slice(each.includes("/") ? 0 : 1);
    return names.every((name, index) => expandsTo(name, segments[index]));
  });
}
