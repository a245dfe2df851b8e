/** The files that `find`, or another command that lists files, would name. */
import { basename, join } from "node:path";
import { listDir, statOf } from "../lib/files.ts";
import { matchesName } from "../lib/glob.ts";
import { listed } from "./dialects.ts";
import { type Invocation, resolveWord } from "./invocations.ts";

/** Paths are relative to `folder`. */
export interface Search {
  folder: string;
  finds(path: string, isFolder: boolean): boolean;
  enters(path: string): boolean;
}

/** A search gives up after this many entries, since a hook is waiting. */
const MAX_ENTRIES = 5000;
const MAX_EXPRESSION_WORDS = 200;

interface Candidate {
  /** As `find` would print it. */
  printed: string;
  isFolder: boolean;
  pruned?: boolean;
  acted?: boolean;
}

type Test = (file: Candidate) => boolean;

const ACTIONS = "-delete -exec -execdir -ok -print -print0";

/** Undefined when it tests something else than names and types: what it would find is then unknown. */
function readExpression(words: string[]): Test | undefined {
  let [at, isKnown] = [0, words.length <= MAX_EXPRESSION_WORDS];
  const either = (): Test => {
    const choices: Test[][] = [[]];
    while (isKnown && at < words.length && words[at] !== ")") {
      if (listed("-o -or", words[at] ?? "")) {
        choices.push([]);
        at++;
      } else choices.at(-1)?.push(one());
    }
    at++;
    return (file) => choices.some((tests) => tests.every((test) => test(file)));
  };
  const one = (): Test => {
    const word = words[at++] ?? "";
    if (word === "(") return either();
    if (word === "!" || word === "-not") {
      const test = one();
      return (file) => !test(file);
    }
    if (word === "-prune") return (file) => (file.pruned = true);
    if (listed("-exec -execdir -ok", word)) while (at < words.length && !listed("; +", words[at++] ?? ""));
    if (listed(ACTIONS, word)) return (file) => (file.acted = true);
    if (listed("-a -and -depth -xdev", word)) return () => true;
    const value = words[at++] ?? "";
    const fold = (text: string): string => (word[1] === "i" ? text.toLowerCase() : text);
    if (listed("-name -iname", word)) return ({ printed }) => matchesName(fold(value), fold(basename(printed)));
    if (listed("-path -ipath -wholename", word)) return ({ printed }) => matchesName(fold(value), fold(printed));
    if (word === "-type") return ({ isFolder }) => value === (isFolder ? "d" : "f");
    isKnown &&= listed("-maxdepth -mindepth", word);
    return () => true;
  };
  const test = either();
  if (!isKnown) return undefined;
  const acts = words.some((word) => listed(ACTIONS, word));
  return (file) => test(file) && (!acts || file.acted === true);
}

/** One search for each place that the command starts from. */
export function searchOf(lister: Invocation | undefined, userHome: string): Search[] {
  if (!lister) return [];
  const { program, args, cwd } = lister;
  const from = (starts: string[], rules: (start: string) => Omit<Search, "folder">): Search[] =>
    starts.flatMap((start) => {
      const folder = resolveWord(start, { cwd, userHome });
      return folder ? { folder, ...rules(start) } : [];
    });
  // With no way to tell which files are meant, only the starting place counts.
  const startOnly = (): Omit<Search, "folder"> => ({ finds: (path) => path === "", enters: () => false });
  if (program !== "find") {
    const words = args.filter((word) => !word.startsWith("-"));
    if (program === "ls") return from(words, startOnly);
    return listed("grep rg fd", program) || words[0] === "ls-files" ? from(words.slice(1), startOnly) : [];
  }
  const words = args.filter((word, index) => index > 0 || !listed("-L -H -P -E", word));
  const end = words.findIndex((word) => word.startsWith("-") || word === "(" || word === "!");
  const starts = end === -1 ? words : words.slice(0, end);
  const test = readExpression(words.slice(starts.length));
  const maxDepth = words.includes("-maxdepth") ? Number(words[words.indexOf("-maxdepth") + 1]) : Infinity;
  return from(starts.length > 0 ? starts : ["."], (start) => {
    if (!test) return startOnly();
    const printed = (path: string): string => (path === "" ? start : `${start.replace(/\/$/, "")}/${path}`);
    return {
      finds: (path, isFolder) => test({ printed: printed(path), isFolder }),
      enters(path) {
        const file: Candidate = { printed: printed(path), isFolder: true };
        test(file);
        return !file.pruned && (path === "" ? 0 : path.split("/").length) < maxDepth;
      },
    };
  });
}

/** The first path that the search finds and `accepts` takes, looking only at `within` and below it. */
export function firstFound(search: Search, within: string, accepts: (path: string) => boolean): string | undefined {
  const names = within === "" ? [] : within.split("/");
  const stats = statOf(join(search.folder, within));
  if (!stats || !names.every((_, depth) => search.enters(names.slice(0, depth).join("/")))) return undefined;
  const queue = [{ path: within, isFolder: stats.isDirectory() }];
  for (const { path, isFolder } of queue) {
    if (search.finds(path, isFolder) && accepts(path)) return path;
    if (!isFolder || queue.length > MAX_ENTRIES || !search.enters(path)) continue;
    for (const entry of listDir(join(search.folder, path))) {
      if (entry.name !== ".git" && entry.name !== "node_modules")
        queue.push({ path: path === "" ? entry.name : `${path}/${entry.name}`, isFolder: entry.isDirectory() });
    }
  }
  return undefined;
}
