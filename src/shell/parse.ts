/** Splits a command line into the simple commands that it would run. It reads structure and expands nothing. */

export interface SimpleCommand {
  /** Unquoted. Variable prefixes and keywords such as `then` are gone; a substitution leaves `$()` in its word. */
  words: string[];
  /** Targets of `>` and `>>`. */
  writes: string[];
  /** A here-document or here-string on its standard input. */
  input?: string;
  /** Its output goes into the next command. */
  piped?: boolean;
  /** The parentheses or substitution around it, beyond which a `cd` has no effect. */
  subshell?: Subshell;
}

export interface Subshell {
  parent?: Subshell;
}

const MAX_SHELL_NESTING = 32;

const KEYWORDS = ["!", "{", "}", "if", "then", "else", "elif", "fi", "while", "until", "do", "done", "esac", "time"];
/** What follows these is a list of values, not a command. */
const LIST_KEYWORDS = ["for", "select", "case"];
const WORD_ENDS = " \t\r\n;&|()<>";

interface Scan {
  text: string;
  at: number;
  commands: SimpleCommand[];
  subshell?: Subshell;
}

interface HereDocument {
  command: SimpleCommand;
  delimiter: string;
  expands: boolean;
}

/** In order of completion, so a substitution comes before the command that holds it. Never throws. */
export function parseShell(text: string): SimpleCommand[] {
  const scan: Scan = { text, at: 0, commands: [] };
  readList(scan, 0, false);
  return scan.commands;
}

/** `/usr/bin/npm` and `npm.cmd` are `npm`. */
export function programName(word: string): string {
  const name = word.slice(Math.max(word.lastIndexOf("/"), word.lastIndexOf("\\")) + 1);
  return name.endsWith(".exe") || name.endsWith(".cmd") ? name.slice(0, -4) : name;
}

export function isAssignment(word: string): boolean {
  return word.includes("=") && /^[A-Za-z_]\w*\+?=/.test(word);
}

function readList(scan: Scan, depth: number, inParentheses: boolean): void {
  const { text } = scan;
  let command: SimpleCommand = { words: [], writes: [] };
  let documents: HereDocument[] = [];
  let openCases = 0;
  const finish = (): void => {
    const [first] = command.words;
    if (scan.subshell) command.subshell = scan.subshell;
    // In `[[ a > b ]]` the sign compares.
    if (first === "[[") command.writes = [];
    if (first === undefined ? command.writes.length > 0 : !LIST_KEYWORDS.includes(first)) scan.commands.push(command);
    command = { words: [], writes: [] };
  };

  while (scan.at < text.length) {
    const char = text.charAt(scan.at);
    const next = text.charAt(scan.at + 1);
    if (char === " " || char === "\t" || char === "\r") scan.at++;
    else if (char === "\\" && next === "\n") scan.at += 2;
    else if (char === "#") skipTo(scan, "\n");
    else if (char === "\n") {
      scan.at++;
      finish();
      for (const document of documents) readHereDocument(scan, document, depth);
      documents = [];
    } else if ((char === "<" || char === ">") && next === "(") {
      scan.at += 2;
      descend(scan, depth);
    } else if (char === "<" || char === ">" || (char === "&" && next === ">")) {
      readRedirection(scan, command, documents, depth);
    } else if (char === "(" && next === "(" && isArithmetic(scan)) {
      skipTo(scan, "))", true);
    } else if (char === "(") {
      scan.at++;
      // `name()` defines a function and runs nothing.
      if (next === ")") command.words = [];
      finish();
      descend(scan, depth);
    } else if (char === ")") {
      scan.at++;
      if (openCases > 0) command.words = [];
      else if (inParentheses) break;
      finish();
    } else if (char === ";" || char === "&" || char === "|") {
      scan.at += next === char ? 2 : 1;
      if (char === "|" && next !== "|") command.piped = true;
      finish();
    } else {
      const start = scan.at;
      const word = readWord(scan, depth);
      const raw = text.slice(start, scan.at);
      const leads = command.words.length === 0;
      const redirects = text[scan.at] === ">" || text[scan.at] === "<";
      if (leads && raw === "case") openCases++;
      if (leads && raw === "esac") openCases--;
      if (leads && isAssignment(raw) && text[scan.at] === "(") skipTo(scan, ")", true);
      else if (redirects && raw.length === 1 && raw >= "0" && raw <= "9") continue;
      else if (raw === "{" && command.words[0] === "function") command.words = [];
      else if (leads && raw === "-p" && text.endsWith("time ", start)) continue;
      else if (!leads || !(KEYWORDS.includes(raw) || isAssignment(raw))) command.words.push(word);
    }
  }
  finish();
}

function descend(scan: Scan, depth: number): void {
  if (depth >= MAX_SHELL_NESTING) return;
  const parent = scan.subshell;
  scan.subshell = { parent };
  readList(scan, depth + 1, true);
  scan.subshell = parent;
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
  if (operator === "<<<") command.input = target;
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
    else if (char === "\\") word += scan.text.charAt(scan.at++).replace("\n", "");
    else word += readExpansion(scan, char, depth);
  }
  return word;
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
    const escapes = char === "\\" && '"\\$`\n'.includes(scan.text.charAt(scan.at));
    text += escapes ? scan.text.charAt(scan.at++) : readExpansion(scan, char, depth);
  }
  return text;
}

/** Follows a command substitution that starts at `char`; any other character stands for itself. */
function readExpansion(scan: Scan, char: string, depth: number): string {
  if (char === "`") {
    const text = skipTo(scan, "`", true);
    const inner: Scan = { text, at: 0, commands: scan.commands, subshell: { parent: scan.subshell } };
    if (depth < MAX_SHELL_NESTING) readList(inner, depth + 1, false);
    return "$()";
  }
  if (char !== "$" || scan.text[scan.at] !== "(") return char;
  scan.at++;
  if (scan.text[scan.at] === "(") skipTo(scan, "))", true);
  else descend(scan, depth);
  return "$()";
}

/** One word for a POSIX shell. */
export function singleQuoted(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}
