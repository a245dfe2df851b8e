/** The paths that a rule is about. */
import { isAbsolute, join } from "node:path";
import { UserError } from "../../lib/errors.ts";
import { canonicalPath, pathWithin, statOf } from "../../lib/files.ts";
import { cleanText } from "./memory.ts";

const MAX_PATHS = 20;
const MAX_PATH_LENGTH = 300;

function rulePath(typed: string, root: string): string {
  const spelt = isAbsolute(typed)
    ? (pathWithin(root, typed) ?? pathWithin(root, canonicalPath(typed)) ?? typed)
    : typed;
  const path = cleanText(spelt)
    .replaceAll("\\", "/")
    .replace(/^(?:\.\/)+/, "");
  // As in .gitignore, "/docs" starts at the root.
  const isOutside = isAbsolute(spelt) && statOf(spelt) && !statOf(join(root, spelt));
  if (isOutside || /^~|^[a-z]:\/|(?:^|\/)\.\.(?:\/|$)/i.test(path))
    throw new UserError(
      `the path "${path}" is outside ${root}. Give it from the project's root, such as "src/api/**".`,
    );
  if (path === "" || path === "." || path.startsWith("!") || path.includes("`") || path.length > MAX_PATH_LENGTH)
    throw new UserError(`"${path}" is no path for a rule. Give a folder, a file or a glob, such as "src/api/**".`);
  return path;
}

/** As people type them: with commas between, `./` in front, backslashes, or from the disk's root. */
export function rulePaths(typed: string[], root: string): string[] {
  const each = typed.flatMap((list) => list.match(/(?:\{[^{}]*\}|[^,])+/g) ?? [""]);
  const paths = [...new Set(each.map((path) => rulePath(path.trim(), root)))];
  if (paths.length > MAX_PATHS) throw new UserError(`a rule may have ${MAX_PATHS} paths. Use wider globs.`);
  return paths;
}

const NAMED =
  /(?<![\w/.:@~-])(?<lead>(?:in|under|inside|within) (?:the )?)?[`"']?(?:\.\/)?(?<name>\.?[\w@-]+(?:\/[\w.@-]*[\w-])*)(?<slash>\/\*{0,2})?[`"']?(?<noun> (?:folder|directory|dir|package)\b)?(?![\w/]|\.\w)/gi;
const NO_NAME =
  /^(?:the|this|that|a|an|any|each|every|same|own|other|root|new|one|its|their|our|my|your|home|current|parent|right|wrong|separate|temp|temporary|working|per|to|in|of|and|or)$/i;

/** Globs for the folders that a rule names: "In the web folder, …", "under src/api", "`docs/`". */
export function namedFolders(text: string, root: string): string[] {
  const folders = [...text.matchAll(NAMED)].flatMap(({ groups: { lead, name = "", slash, noun } = {} }) => {
    const isSpelt = slash !== undefined || name.includes("/");
    if (!isSpelt && (!noun || NO_NAME.test(name))) return [];
    if (statOf(join(root, name))?.isDirectory()) return `${name}/**`;
    if (name.includes("/")) return slash ? `${name}/**` : [];
    return slash || (lead && !/package/i.test(noun ?? "")) ? `**/${name}/**` : [];
  });
  return [...new Set(folders)].slice(0, MAX_PATHS);
}
