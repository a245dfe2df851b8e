/** Splits a command line into the simple commands that it would run. It reads structure and expands nothing. */

import { foldCase } from "../lib/files.ts";
import type { ShellSyntax } from "../model/tool.ts";
import { isWindowsCommand } from "./powershell.ts";

export interface SimpleCommand {
  /** Unquoted. Variable prefixes and keywords such as `then` are gone; a substitution leaves `$()` in its word. */
  words: string[];
  /** Targets of `>` and `>>`. */
  writes: string[];
  /** One of them is `>>`. */
  appends?: boolean;
  /** A here-document or here-string on its standard input. */
  input?: string;
  /** The file after `<`. */
  inputFile?: string;
  /** What the line has given its variables so far, by assignment or in a `for`. */
  variables?: Variables;
  /** Its output goes into the next command. */
  piped?: boolean;
  /** The parentheses or substitution around it, beyond which a `cd` has no effect. */
  subshell?: Subshell;
}

export type Variables = ReadonlyMap<string, string[]>;

export interface Subshell {
  parent?: Subshell;
}

/**
 * What stands between commands: an operator such as `&&` or `;`, a keyword, or a bracket. Any substitution opens with
 * `$(`, and `:` is a statement that starts no program.
 */
export type Mark = string;

const MAX_SHELL_NESTING = 32;
const MAX_VARIABLES = 20;
const MAX_VALUES = 50;
const MAX_VALUE_LENGTH = 1000;

const KEYWORDS = ["!", "{", "}", "if", "then", "else", "elif", "fi", "while", "until", "do", "done", "esac"];
/** What follows these is a list of values, not a command. */
const LIST_KEYWORDS = ["for", "select", "case"];
const WORD_ENDS = " \t\r\n;&|()<>";

interface Scan {
  text: string;
  at: number;
  syntax: ShellSyntax;
  tokens: (SimpleCommand | Mark)[];
  variables?: Variables;
  /** The command that is being read. */
  command?: SimpleCommand;
  subshell?: Subshell;
}

interface HereDocument {
  command: SimpleCommand;
  delimiter: string;
  expands: boolean;
}

/** In order of completion, so a substitution comes before the command that holds it. Never throws. */
export function parseShell(text: string): SimpleCommand[] {
  return parseScript(text).filter((token) => typeof token !== "string");
}

/** The same commands, with the marks that join them. */
export function parseScript(text: string, syntax: ShellSyntax = "posix"): (SimpleCommand | Mark)[] {
  const scan: Scan = { text, at: 0, syntax, tokens: [] };
  readList(scan, 0, false);
  return scan.tokens;
}

/** `/usr/bin/npm` and `npm.cmd` are `npm`. */
export function programName(word: string): string {
  const name = word.slice(Math.max(word.lastIndexOf("/"), word.lastIndexOf("\\")) + 1);
  const isWindows = name.at(-4) === "." && [".exe", ".cmd"].includes(name.slice(-4).toLowerCase());
  return isWindows ? name.slice(0, -4).toLowerCase() : foldCase(name);
}

export function isAssignment(word: string): boolean {
  return word.includes("=") && /^[A-Za-z_]\w*\+?=/.test(word);
}

function readList(scan: Scan, depth: number, inParentheses: boolean): void {
  const { text, tokens } = scan;
  const isPowerShell = scan.syntax === "powershell";
  let command: SimpleCommand = { words: [], writes: [] };
  let documents: HereDocument[] = [];
  let openCases = 0;
  let assignments: string[] = [];
  const finish = (mark?: Mark): void => {
    const [first] = command.words;
    if (scan.subshell) command.subshell = scan.subshell;
    if (scan.variables) command.variables = scan.variables;
    if (first === "for") define(scan, command.words[1] ?? "", command.words.slice(3));
    if (first === undefined || first === "export" || first === "local") {
      for (const word of [...assignments, ...command.words.filter(isAssignment)])
        define(scan, word.slice(0, word.indexOf("=")), [word.slice(word.indexOf("=") + 1)]);
    }
    // In `[[ a > b ]]` the sign compares.
    if (first === "[[") command.writes = [];
    if (first !== undefined) tokens.push(LIST_KEYWORDS.includes(first) ? first : command);
    else if (command.writes.length > 0) tokens.push(command);
    else if (assignments.length > 0) tokens.push(":");
    if (mark && mark !== tokens.at(-1)) tokens.push(mark);
    [command, assignments] = [{ words: [], writes: [] }, []];
  };

  while (scan.at < text.length) {
    const char = text.charAt(scan.at);
    const next = text.charAt(scan.at + 1);
    scan.command = command;
    if (char === " " || char === "\t" || char === "\r") scan.at++;
    else if ((next === "\n" || next === "\r") && isEscape(scan, char)) skipTo(scan, "\n", true);
    else if (char === "#") skipTo(scan, "\n");
    else if (char === "\n") {
      scan.at++;
      finish(";");
      for (const document of documents) readHereDocument(scan, document, depth);
      documents = [];
    } else if ((char === "<" || char === ">") && next === "(") {
      scan.at += 2;
      descend(scan, depth, "$(");
    } else if (char === "<" || char === ">" || (char === "&" && next === ">")) {
      readRedirection(scan, command, documents, depth);
    } else if (char === "(" && next === "(" && isArithmetic(scan)) {
      skipTo(scan, "))", true);
      tokens.push(":");
    } else if (char === "(") {
      scan.at++;
      // `name()` defines a function and runs nothing.
      if (next === ")") command.words = [];
      finish();
      descend(scan, depth, "(");
    } else if (char === ")") {
      scan.at++;
      if (openCases > 0) command.words = [];
      else if (inParentheses) break;
      finish();
    } else if (char === ";" || char === "&" || char === "|") {
      const operator = next === char && char !== ";" ? char + next : char;
      scan.at += operator === "|" && next === "&" ? 2 : operator.length;
      if (operator === "|") command.piped = true;
      // PowerShell's `& program` only calls it.
      if (!(isPowerShell && operator === "&" && command.words.length === 0)) finish(operator);
    } else if (isPowerShell && (char === "{" || char === "}")) {
      scan.at++;
      finish(";");
    } else {
      const start = scan.at;
      const word = readWord(scan, depth);
      const raw = text.slice(start, scan.at);
      const leads = command.words.length === 0;
      const redirects = text[scan.at] === ">" || text[scan.at] === "<";
      if (leads && raw === "case") openCases++;
      if (leads && raw === "esac") openCases--;
      if (leads && isAssignment(raw)) assignments.push(word);
      if (leads && isAssignment(raw) && text[scan.at] === "(") skipTo(scan, ")", true);
      else if (redirects && raw.length === 1 && raw >= "0" && raw <= "9") continue;
      else if (raw === "{" && command.words[0] === "function") command.words = [];
      else if (isPowerShell && raw === "=" && command.words.length === 1) command.words = [];
      else if (leads && raw === "-p" && text.endsWith("time ", start)) continue;
      else if (leads && KEYWORDS.includes(raw)) tokens.push(raw);
      else if (!leads || !(raw === "time" || isAssignment(raw))) command.words.push(word);
    }
  }
  finish();
}

function define(scan: Scan, name: string, words: string[]): void {
  const { variables } = scan;
  if (variables && variables.size >= MAX_VARIABLES && !variables.has(name)) return;
  const values = words.slice(0, MAX_VALUES).flatMap((word) => withValues(word, variables));
  scan.variables = new Map(variables).set(
    name,
    values.slice(0, MAX_VALUES).filter(({ length }) => length <= MAX_VALUE_LENGTH),
  );
}

/** The word once for each value of the first variable in it, where the line has set that variable. */
export function withValues(word: string, variables: Variables | undefined): string[] {
  const found = variables && /\$(?:(\w+)|\{(\w+)\})/.exec(word);
  const values = found && variables.get(found[1] ?? found[2] ?? "");
  return found && values?.length ? values.map((value) => word.replace(found[0], () => value)) : [word];
}

/** A backslash in a Windows command is part of a path. */
function isEscape({ syntax, command }: Scan, char: string): boolean {
  if (syntax === "powershell") return char === "`";
  return char === "\\" && !isWindowsCommand(command?.words[0] ?? "");
}

function descend(scan: Scan, depth: number, opener: Mark): void {
  if (depth >= MAX_SHELL_NESTING) return;
  const { subshell: parent, command } = scan;
  scan.subshell = { parent };
  scan.tokens.push(opener);
  readList(scan, depth + 1, true);
  scan.tokens.push(")");
  [scan.subshell, scan.command] = [parent, command];
}

/** `((n > 1))`, as against the nested subshells of `((a) && b)`. */
function isArithmetic({ text, at }: Scan): boolean {
  const near = text.slice(at + 2, at + 200);
  const close = near.indexOf(")");
  return close !== -1 && near[close + 1] === ")" && !near.slice(0, close).includes("(");
}

function skipTo(scan: Scan, mark: string, past = false): string {
  const found = scan.text.indexOf(mark, scan.at);
  const skipped = scan.text.slice(scan.at, found === -1 ? undefined : found);
  scan.at = found === -1 ? scan.text.length : found + (past ? mark.length : 0);
  return skipped;
}

function readRedirection(scan: Scan, command: SimpleCommand, documents: HereDocument[], depth: number): void {
  const operators = ["<<<", "<<-", "&>>", "<<", ">>", "&>", ">&", "<&", ">|", "<>", ">", "<"];
  const operator = operators.find((candidate) => scan.text.startsWith(candidate, scan.at)) ?? ">";
  scan.at += operator.length;
  while (scan.text[scan.at] === " " || scan.text[scan.at] === "\t") scan.at++;
  const start = scan.at;
  const target = readWord(scan, depth);
  if (target === "") return;
  if (operator.endsWith(">>")) command.appends = true;
  if (operator === "<") command.inputFile = target;
  else if (operator === "<<<") command.input = target;
  else if (operator.startsWith("<<"))
    documents.push({ command, delimiter: target, expands: scan.at - start === target.length });
  else if (operator.includes(">") && !(operator === ">&" && target.length === 1)) command.writes.push(target);
}

function readHereDocument(scan: Scan, { command, delimiter, expands }: HereDocument, depth: number): void {
  const body: string[] = [];
  while (scan.at < scan.text.length) {
    const line = skipTo(scan, "\n", true);
    if (line.trim() === delimiter) break;
    body.push(line);
  }
  command.input = body.join("\n");
  if (expands) readQuoted({ ...scan, text: command.input, at: 0 }, depth, "");
}

function readWord(scan: Scan, depth: number): string {
  let word = "";
  while (scan.at < scan.text.length && !WORD_ENDS.includes(scan.text.charAt(scan.at))) {
    const char = scan.text.charAt(scan.at++);
    if (char === "'") word += skipTo(scan, "'", true);
    else if (char === '"') word += readQuoted(scan, depth, '"');
    else if (char === "$" && scan.text[scan.at] === "'") word += readEscapedString(scan);
    else if (char === "@" && opensHereString(scan)) word += skipTo(scan, `\n${scan.text[scan.at++]}@`, true);
    else if (isEscape(scan, char)) word += scan.text.charAt(scan.at++).replace("\n", "");
    else word += readExpansion(scan, char, depth);
  }
  return word;
}

/** PowerShell's `@'` at the end of a line. */
function opensHereString({ syntax, text, at }: Scan): boolean {
  return syntax === "powershell" && /^["']\r?\n/.test(text.slice(at, at + 3));
}

/** `$'it\'s'`, from its opening quote. */
function readEscapedString(scan: Scan): string {
  let text = "";
  for (scan.at++; scan.at < scan.text.length && scan.text[scan.at] !== "'"; scan.at++) {
    if (scan.text[scan.at] === "\\") scan.at++;
    text += scan.text.charAt(scan.at);
  }
  scan.at++;
  return text;
}

function readQuoted(scan: Scan, depth: number, closer: string): string {
  let text = "";
  while (scan.at < scan.text.length) {
    const char = scan.text.charAt(scan.at++);
    if (char === closer) break;
    const escapes = isEscape(scan, char) && '"\\$`\n'.includes(scan.text.charAt(scan.at));
    text += escapes ? scan.text.charAt(scan.at++) : readExpansion(scan, char, depth);
  }
  return text;
}

/** Follows a command substitution that starts at `char`; any other character stands for itself. */
function readExpansion(scan: Scan, char: string, depth: number): string {
  if (char === "`" && scan.syntax === "posix") {
    descend({ ...scan, text: skipTo(scan, "`", true), at: 0 }, depth, "$(");
    return "$()";
  }
  if (char !== "$" || scan.text[scan.at] !== "(") return char;
  scan.at++;
  if (scan.text[scan.at] === "(") skipTo(scan, "))", true);
  else descend(scan, depth, "$(");
  return "$()";
}

/** One word for a POSIX shell. */
export function singleQuoted(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}
