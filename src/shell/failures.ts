/** Decides from a command and its output whether something is failing, and which line says why. */

import { withoutPrivateKeys } from "../lib/redact.ts";
import { clip } from "../lib/text.ts";
import { parseShell, programName } from "./parse.ts";

/** These answer "no" with exit 1. */
const ANSWERS_WITH_ONE = [
  "grep",
  "egrep",
  "fgrep",
  "rg",
  "ag",
  "diff",
  "cmp",
  "test",
  "[",
  "[[",
  "which",
  "type",
  "command",
  "pgrep",
  "pkill",
  "lsof",
];
const GIT_ANSWERS_WITH_ONE = ["diff", "grep", "check-ignore", "merge-base", "config", "show-ref"];
/** These only look, so their failure is a wrong guess rather than broken work. */
const LOOKS_ONLY = [
  ...ANSWERS_WITH_ONE,
  "ls",
  "cat",
  "head",
  "tail",
  "find",
  "wc",
  "stat",
  "file",
  "echo",
  "cd",
  "sed",
  "awk",
  "sort",
  "pwd",
  "tree",
  "nl",
  "du",
];
const GIT_LOOKS_ONLY = [
  ...GIT_ANSWERS_WITH_ONE,
  "log",
  "show",
  "status",
  "cat-file",
  "ls-tree",
  "ls-files",
  "rev-parse",
  "blame",
];

const SCANNED_OUTPUT = 20_000;

/** These prepare for a check, or tidy up after one. */
const SETS_UP = [
  ...LOOKS_ONLY,
  "git",
  "cp",
  "mv",
  "rm",
  "mkdir",
  "touch",
  "export",
  "source",
  "tee",
  "printf",
  "sleep",
  "true",
];

const MAX_CHECKS = 8;

/** Equal for two runs of one command, whatever is done with the output and whether or not it first enters `cwd`. */
export function commandKey(command: string, cwd: string | null): string {
  return command
    .slice(0, 2000)
    .replace(/\s+/g, " ")
    .replace(`cd ${cwd} && `, "")
    .replace(/ ?(?:\d?>&\d|[\d&]?> ?\/dev\/null)/g, "")
    .replace(/ ?\| ?(?:head|tail|tee|cat)\b[^|&;]*?(?= ?[|&;]|$)/g, "")
    .trim();
}

/** The steps of a command that test or build something, each with the folder that it was run in. */
export function checksIn(command: string, cwd: string | null): string[] {
  const checks: string[] = [];
  let folder = "";
  for (const { words, input } of parseShell(command)) {
    const [program = "", first] = words;
    if (program === "cd") folder = first === cwd ? "" : `cd ${first} && `;
    const isInlineScript = input !== undefined || ((first === "-c" || first === "-e") && (words[2]?.length ?? 0) > 80);
    if (program !== "" && !isInlineScript && !SETS_UP.includes(programName(program)))
      checks.push(clip(folder + words.join(" "), 200));
  }
  return checks.slice(-MAX_CHECKS);
}

/** The checks that a command's success vouches for: none that `||` or a later line could have covered up. */
export function passedChecks(command: string, cwd: string | null): string[] {
  return command.includes("||") || /[;\n]\s*(?:echo|true)\b/.test(command) ? [] : checksIn(command, cwd);
}

function isOneOf(words: string[], programs: string[], gitVerbs: string[]): boolean {
  const program = programName(words[0] ?? "");
  return program === "git" ? words.slice(1, 4).some((word) => gitVerbs.includes(word)) : programs.includes(program);
}

export function onlyLooks(command: string): boolean {
  return parseShell(command).every(({ words }) => isOneOf(words, LOOKS_ONLY, GIT_LOOKS_ONLY));
}

export function isRealFailure(command: string, exitCode: number): boolean {
  const last = parseShell(command).at(-1)?.words ?? [];
  return exitCode !== 1 || !isOneOf(last, ANSWERS_WITH_ONE, GIT_ANSWERS_WITH_ONE);
}

/** `npm test | tail` exits 0 however the tests went, so the output has to tell. */
export function failsBehindPipe(command: string, output: () => string): boolean {
  if (!command.includes("|") || !/\|\s*(?:head|tail|tee)\b/.test(command)) return false;
  const verdict =
    /^(?:--- )?FAIL(?:ED)?\b|\b[1-9]\d{0,5} (?:failed|failing|failures?)\b|^error(?:\[E\d+\])?: |\berror TS\d+|^npm (?:ERR!|error)/m;
  const text = ends(output());
  return (
    ["FAIL", " fail", "error", "ERR!"].some((cue) => text.includes(cue)) && verdict.test(text) && !onlyLooks(command)
  );
}

function ends(output: string): string {
  return output.length <= SCANNED_OUTPUT * 2
    ? output
    : `${output.slice(0, SCANNED_OUTPUT)}\n${output.slice(-SCANNED_OUTPUT)}`;
}

/** The first line that names a cause; failing that, the first that reports a failure; failing that, the last. */
export function decisiveLine(output: string): string {
  const whole = ends(withoutPrivateKeys(output));
  const plain = whole.includes("\u001b")
    ? whole.replaceAll("\u001b", "\u241b").replace(/\u241b\[[\d;]*[A-Za-z]/g, "")
    : whole;
  const lines = plain.split("\n").map((line) => line.trim().slice(0, 2000));
  const says = (line: string): boolean =>
    /\w/.test(line) && !/^(?:ok\b|PASS\b|--- PASS|[✓✔]|\(pass\)|warn)|\b0 (?:fail|error)/i.test(line);
  const signs = [
    /(?:Error|Exception)\b[^ ]{0,20}: \S|\berror(?:\[\w+\]| TS\d+)?: \S|^(?:fatal|panic):|panicked at|^FAIL(?:ED)?\b.{1,200}(?:: | - )\S|^E {2,}\S/,
    /^[\w./\\-]{1,200}\.\w{1,5}[:(]\d+[:,)]/,
    /\bFAIL|[✗✘✕×]|^not ok|\(fail\)|\bassert|\bexpected\b/,
    /\b(?:fail|error|cannot|can't|not found|no such|denied|unable|undefined|invalid|timed out|refused)/i,
  ];
  for (const sign of signs) {
    const line = lines.find((candidate) => sign.test(candidate) && says(candidate));
    if (line) return line;
  }
  return lines.findLast(says) ?? "";
}
