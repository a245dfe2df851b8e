// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these strings are shell code

import type { ArgDef } from "citty";
import { UserError } from "../../../lib/errors.ts";
import { singleQuoted } from "../../../shell/parse.ts";
import { action, type Command } from "../command.ts";
import { flagName } from "../help.ts";
import { print } from "../output.ts";

interface Word {
  word: string;
  description: string;
  /** Set on a flag that takes a value: the choices, which are none for free text. */
  values?: string[];
}

/** What may follow one command path, such as `tidemark memory add`. */
interface Place {
  path: string;
  words: Word[];
}

const SHELLS = { bash, zsh, fish };

function wordsOf([name, arg]: [string, ArgDef]): Word[] {
  const { description = "" } = arg;
  if (arg.type === "positional")
    return name === "shell" ? Object.keys(SHELLS).map((word) => ({ word, description: `The script for ${word}` })) : [];
  const values = arg.type === "enum" ? arg.options : arg.type === "boolean" ? undefined : [];
  return [{ word: flagName(name, arg), description, values }];
}

async function placesUnder(command: Command, path: string): Promise<Place[]> {
  const help = { word: "--help", description: "Show help and examples" };
  if (!("commands" in command))
    return [{ path, words: [...Object.entries(command.args ?? {}).flatMap(wordsOf), help] }];
  const children = await Promise.all(
    Object.entries(command.commands).map(async ([word, load]) => ({ word, child: await load() })),
  );
  const below = await Promise.all(children.map(({ word, child }) => placesUnder(child, `${path} ${word}`)));
  const words = children.map(({ word, child }) => ({ word, description: child.description }));
  return [{ path, words: [...words, help] }, ...below.flat()];
}

const anyPath = (places: Place[]): string => places.map(({ path }) => singleQuoted(path)).join("|");

/** The arms of a `case` on `PATH:PREVIOUS-WORD`, flags' values first. */
function arms(places: Place[], offer: (words: Word[]) => string): string[] {
  return places.flatMap(({ path, words }) => [
    ...words.flatMap(({ word, values }) =>
      values
        ? `    ${singleQuoted(`${path}:${word}`)}) ${offer(values.map((value) => ({ word: value, description: "" })))} ;;`
        : [],
    ),
    `    ${singleQuoted(`${path}:`)}*) ${offer(words)} ;;`,
  ]);
}

function bash(places: Place[]): string[] {
  return [
    "_tidemark() {",
    "  local at=tidemark word offered",
    '  for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do',
    `    case "$at $word" in ${anyPath(places)}) at="$at $word" ;; esac`,
    "  done",
    '  case "$at:${COMP_WORDS[COMP_CWORD-1]}" in',
    ...arms(places, (words) => `offered=${singleQuoted(words.map(({ word }) => word).join(" "))}`),
    "  esac",
    '  COMPREPLY=($(compgen -W "$offered" -- "${COMP_WORDS[COMP_CWORD]}"))',
    "}",
    "complete -o default -F _tidemark tidemark",
  ];
}

function zsh(places: Place[]): string[] {
  const entry = ({ word, description }: Word): string => singleQuoted(description ? `${word}:${description}` : word);
  return [
    "#compdef tidemark",
    "_tidemark() {",
    "  local at=tidemark word; local -a offered",
    "  for word in $words[2,CURRENT-1]; do",
    `    case "$at $word" in ${anyPath(places)}) at="$at $word" ;; esac`,
    "  done",
    '  case "$at:$words[CURRENT-1]" in',
    ...arms(places, (words) => `offered=(${words.map(entry).join(" ")})`),
    "  esac",
    "  _describe tidemark offered || _files",
    "}",
    'if [ "$funcstack[1]" = _tidemark ]; then _tidemark "$@"; else compdef _tidemark tidemark; fi',
  ];
}

function fish(places: Place[]): string[] {
  const text = (value: string): string => `'${value.replace(/['\\]/g, "\\$&")}'`;
  const offer = ({ word, values }: Word): string => {
    if (!word.startsWith("--")) return `-f -a ${word}`;
    return `-l ${word.slice(2)}${values?.length ? ` -x -a ${text(values.join(" "))}` : values ? " -r" : ""}`;
  };
  return [
    "function __tidemark_at",
    "  set -l at tidemark",
    "  for word in (commandline -opc)[2..-1]",
    `    contains -- "$at $word" ${places.map(({ path }) => text(path)).join(" ")}; and set at "$at $word"`,
    "  end",
    '  test "$at" = "$argv"',
    "end",
    ...places.flatMap(({ path, words }) =>
      words.map(
        (word) => `complete -c tidemark -n '__tidemark_at ${path}' ${offer(word)} -d ${text(word.description)}`,
      ),
    ),
  ];
}

export const completions = action({
  description: "Print a completion script for your shell",
  args: { shell: { type: "positional", description: Object.keys(SHELLS).join(", ") } },
  examples: [
    'eval "$(tidemark completions bash)"  # in ~/.bashrc',
    'eval "$(tidemark completions zsh)"   # in ~/.zshrc, after compinit',
    "tidemark completions fish > ~/.config/fish/completions/tidemark.fish",
  ],
  async run({ shell }, _valuesOf, root) {
    const script = Object.entries(SHELLS).find(([name]) => name === shell)?.[1];
    if (!script) throw new UserError(`no completions for "${shell}". Use one of ${Object.keys(SHELLS).join(", ")}.`);
    print(...script(await placesUnder(root, "tidemark")));
  },
});
