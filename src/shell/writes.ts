/** The files that a command would change, as far as its words tell. */
import { basename, dirname, join } from "node:path";
import { peekText, statOf } from "../lib/files.ts";
import { expandBraces, matchesGlob } from "../lib/glob.ts";
import type { TextEdit } from "../model/tool.ts";
import type { Arguments } from "./arguments.ts";
import { listed } from "./dialects.ts";
import { type Search, searchOf } from "./find.ts";
import { inlineScriptOf } from "./inline-scripts.ts";
import { type Invocation, printedBy, resolveWord } from "./invocations.ts";
import { withValues } from "./parse.ts";
import { editsByScript } from "./sed.ts";

export interface Write {
  /** Absolute. It may hold the shell's wildcards. */
  path: string;
  /** It is removed or moved, with all that lies below it. */
  removes: boolean;
  /** All that lies below it is changed too. */
  recursive?: boolean;
  /** No file's content changes: a new folder, or new permissions. */
  keepsContent?: boolean;
  /** Only some files below it are written: one for each that this search finds, there or in a folder that is copied. */
  search?: Search;
  edits?: TextEdit[];
}

/** The folder in which a write lands. */
export function folderOf({ path, search, recursive }: Write): string {
  return search || recursive ? path : dirname(path);
}

const FORMATTERS = "prettier eslint biome stylelint oxlint ruff rubocop clang-format gofmt goimports gofumpt shfmt";

export function writesOf(invocation: Invocation, parsed: Arguments, userHome: string): Write[] {
  const { program, options, operands } = parsed;
  const writes: Write[] = [];
  const has = (names: string): boolean => options.some((option) => listed(names, option));
  const valuesOf = (option: string): string[] => operands.flatMap(({ word, after }) => (after === option ? word : []));
  const { source, input } = invocation;
  let { cwd } = invocation;
  const pathOf = (word: string): string | undefined => (word === "" ? undefined : resolveWord(word, { cwd, userHome }));
  const add = (words: string[], how: Partial<Write> = {}): void => {
    for (const word of words.flatMap((each) => withValues(each, source.variables)).flatMap(expandBraces)) {
      const path = word === "{}" ? undefined : pathOf(word);
      if (path && !path.startsWith("/dev/")) writes.push({ path, removes: false, ...how });
    }
  };
  const addFound = (lister: Invocation | undefined, how: Partial<Write> = {}): void => {
    for (const search of searchOf(lister, userHome))
      writes.push({ path: search.folder, removes: false, ...how, search });
  };
  /** For a command that changes every file that it is given. */
  const addGiven = (words: string[], how?: Partial<Write>): void => {
    add(words, how);
    if (words.length === 0 || words.includes("{}")) addFound(invocation.listedBy, how);
  };
  const printing = (appends: boolean | undefined): Partial<Write> => {
    const text = printedBy(invocation);
    return text === undefined ? {} : { edits: [{ text, replaces: appends ? "" : undefined }] };
  };
  if (invocation.redirects.length > 0) add(invocation.redirects, printing(invocation.appends));
  if (invocation.wraps) return writes;
  const files = operands.flatMap(({ word, isValue }) => (isValue ? [] : word));

  const patched = (diffs: string[]): string[] =>
    [input, ...[...diffs, source.inputFile ?? ""].map((diff) => peekText(pathOf(diff) ?? ""))].flatMap((diff) =>
      filesInDiff(diff),
    );
  const transfer = (sources: string[], moves: boolean): void => {
    const target = valuesOf("--target-directory")[0] ?? sources.pop() ?? "";
    const isRsync = program === "rsync";
    if (isRsync && /^[^/]{2,}:/.test(target)) return;
    const intoFolder = isRsync || target.endsWith("/") || statOf(pathOf(target) ?? "")?.isDirectory();
    const excluded = isRsync ? valuesOf("--exclude") : [];
    for (const each of sources) {
      const folder = pathOf(each);
      const isFolder = program !== "ln" && folder !== undefined && statOf(folder)?.isDirectory() === true;
      const isContents = each.endsWith("/.") || (isRsync && each.endsWith("/"));
      const name = isContents || !intoFolder ? "" : basename(each);
      const finds = (path: string): boolean => !excluded.some((glob) => matchesGlob(glob, join(name, path)));
      add([join(target, name)], isFolder ? { search: { folder, finds, enters: finds } } : {});
    }
    if (moves) addGiven(sources, { removes: true });
  };

  switch (program) {
    case "rm":
      addGiven(files, { removes: true });
      break;
    case "tee":
    case "sponge":
      add(files, printing(invocation.appends || has("-a --append")));
      break;
    case "touch":
    case "truncate":
    case "unlink":
    case "shred":
    case "dos2unix":
      addGiven(files);
      break;
    case "mkdir":
    case "rmdir":
      add(files, { keepsContent: true });
      break;
    case "chmod":
    case "chown":
    case "chgrp":
      // The mode in `chmod -w a` looks like an option.
      addGiven(files.slice(has("-w -x -r") ? 0 : 1), { keepsContent: true, recursive: has("--recursive -R") });
      break;
    case "patch":
      if (!has("--dry-run")) add([...files.slice(0, 1), ...patched([...files.slice(1), ...valuesOf("-i")])]);
      break;
    case "cp":
    case "ln":
    case "install":
    case "rsync":
    case "mv":
      if (!has("--dry-run")) transfer(files, program === "mv");
      break;
    case "sed":
    case "gsed":
    case "perl": {
      if (!has("--in-place -i")) break;
      // BSD's `-i ''` leaves an empty word before the script.
      const words = files.filter(Boolean);
      const scripts = has("--expression --file -e")
        ? [...valuesOf("--expression"), ...valuesOf("-e")]
        : words.splice(0, 1);
      addGiven(words, { edits: scripts.flatMap(editsByScript) });
      break;
    }
    case "dd":
      add(files.flatMap((word) => (word.startsWith("of=") ? word.slice("of=".length) : [])));
      break;
    case "curl":
    case "wget":
    case "sort":
      add(valuesOf(program === "curl" ? "--output" : program === "wget" ? "-O" : "-o").filter((word) => word !== "-"));
      break;
    case "tar":
      if (has("-x --extract") || /^[a-z]*x[a-z]*$/.test(files[0] ?? ""))
        add([...valuesOf("-C"), ...valuesOf("--directory")]);
      break;
    case "unzip":
      add(valuesOf("-d"));
      break;
    case "find":
      if (has("-delete")) addFound(invocation);
      break;
    case "git":
      for (const folder of valuesOf("-C")) cwd = pathOf(folder);
      if (files[0] === "rm" && !has("--cached -n --dry-run")) addGiven(files.slice(1), { removes: true });
      if (files[0] === "mv") transfer(files.slice(1), true);
      if (files[0] === "apply" && !has("--check --stat --cached")) add(patched(files.slice(1)));
      break;
    default:
      add(inlineScriptOf(invocation)?.writes.flatMap((path) => path ?? []) ?? []);
      // Only a file that is named counts: in a folder, a formatter follows its own list of what to leave alone.
      if (listed(FORMATTERS, program) && has("--write --fix -w -i"))
        add(files.filter((word) => statOf(pathOf(word) ?? "")?.isFile()));
  }
  return writes;
}

function filesInDiff(diff = ""): string[] {
  return [...diff.matchAll(/^\+\+\+ (?:b\/)?([^\t\r\n]+)/gm)].map(([, path = ""]) => path);
}
