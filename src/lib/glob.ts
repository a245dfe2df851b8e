/**
 * Path patterns as in .gitignore, plus `{a,b}`. A cloned repository supplies them, so no regex is built:
 * for a given pattern, the time is linear in the path's length.
 */

const MAX_GLOB_ALTERNATIVES = 64;

/**
 * Whether `path`, relative and with forward slashes, or a folder above it matches.
 * A pattern with no inner slash matches at any depth.
 */
export function matchesGlob(pattern: string, path: string): boolean {
  const names = path.split("/");
  return expandBraces(pattern).some((each) => matchesNames(globSegments(each), names));
}

/** The pattern's parts from the top folder down, with `**` first where it is not anchored. */
export function globSegments(pattern: string): string[] {
  const segments = pattern.split("/").filter((segment) => segment !== "" && segment !== ".");
  const anchored = segments.length > 1 || pattern.startsWith("/") || pattern.startsWith("./");
  return anchored ? segments : ["**", ...segments];
}

export function hasWildcard(text: string): boolean {
  return text.includes("*") || text.includes("?") || text.includes("[");
}

/** `a.{js,ts}` is `a.js` and `a.ts`. Braces beyond the limit stay as they are. */
export function expandBraces(pattern: string): string[] {
  const expanded = [pattern];
  for (let index = 0; index < expanded.length; ) {
    const text = expanded[index] ?? "";
    const close = text.indexOf("}");
    const open = close === -1 ? -1 : text.lastIndexOf("{", close);
    const choices = open === -1 ? [] : text.slice(open + 1, close).split(",");
    if (choices.length < 2 || expanded.length + choices.length - 1 > MAX_GLOB_ALTERNATIVES) index++;
    else expanded.splice(index, 1, ...choices.map((choice) => text.slice(0, open) + choice + text.slice(close + 1)));
  }
  return expanded;
}

function matchesNames(segments: string[], names: string[]): boolean {
  let [at, index, star, resume] = [0, 0, -1, 0];
  while (at < segments.length) {
    const segment = segments[at] ?? "";
    const name = names[index];
    if (segment === "**") [star, resume] = [++at, index];
    else if (name !== undefined && matchesName(segment, name)) [at, index] = [at + 1, index + 1];
    else if (star === -1 || resume >= names.length) return false;
    else [at, index] = [star, ++resume];
  }
  return true;
}

/** One word against `*`, `?` and `[a-z]`. A name spelt like its pattern matches too, as `[id]` does in a route. */
export function matchesName(pattern: string, name: string): boolean {
  if (pattern === name) return true;
  if (!hasWildcard(pattern)) return false;
  let [at, index, star, resume] = [0, 0, -1, 0];
  // Only the last star is ever retried, which is what keeps the time down.
  while (index < name.length) {
    if (pattern[at] === "*") {
      star = ++at;
      resume = index;
      continue;
    }
    const next = step(pattern, at, name.charAt(index));
    if (next === -1 && star === -1) return false;
    at = next === -1 ? star : next;
    index = next === -1 ? ++resume : index + 1;
  }
  while (pattern[at] === "*") at++;
  return at === pattern.length;
}

/** Where the pattern goes on once it has taken `char`, or -1. */
function step(pattern: string, at: number, char: string): number {
  const close = pattern[at] === "[" ? pattern.indexOf("]", at + 2) : -1;
  if (close === -1) return pattern[at] === "?" || pattern[at] === char ? at + 1 : -1;
  const negated = pattern[at + 1] === "!" || pattern[at + 1] === "^";
  let found = false;
  for (let index = at + (negated ? 2 : 1); index < close; index++) {
    const low = pattern.charAt(index);
    if (pattern[index + 1] === "-" && index + 2 < close) index += 2;
    found ||= char >= low && char <= pattern.charAt(index);
  }
  return found === negated ? -1 : close + 1;
}

/** The longest run of plain characters within one name of a glob: no path matches without holding it. */
export function longestLiteral(glob: string): string {
  let [longest, start, depth] = ["", 0, 0];
  for (let index = 0; index <= glob.length; index++) {
    const char = glob[index] ?? "/";
    if (!"/*?[]{}".includes(char)) continue;
    if (depth === 0 && index - start > longest.length) longest = glob.slice(start, index);
    if (char === "[" || char === "{") depth++;
    else if (char === "]" || char === "}") depth--;
    start = index + 1;
  }
  return longest;
}
