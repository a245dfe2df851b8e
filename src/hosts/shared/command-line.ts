/** Commands for agents that hand a hook to a shell: a POSIX one, or PowerShell on Windows. */
import { parseShell } from "../../shell/parse.ts";

const PLAIN_WORD = /^[\w-]+$/;

/** A `$` ends its quoted piece, since Gemini CLI expands `$NAME` in its settings before any shell sees the quotes. */
export function quotePosix(word: string): string {
  if (PLAIN_WORD.test(word)) return word;
  // Outside the quotes a backslash means the same to fish as to sh.
  return `'${word.replace(/['\\]|\$(?=[\w{])/g, (char) => `'\\${char}'`)}'`;
}

/** PowerShell takes typographic single quotes for plain ones. */
export function quotePowerShell(word: string): string {
  return PLAIN_WORD.test(word) ? word : `'${word.replace(/['‘’‚‛]/g, "$&$&")}'`;
}

/** Runs `argv`, or does nothing once its program is gone. The test is built into the shell, so it starts no process. */
export function commandLine(argv: string[], platform: string): string {
  const words = argv.map(platform === "win32" ? quotePowerShell : quotePosix);
  return platform === "win32" ? `if (Test-Path -LiteralPath ${words[0]}) { & ${words.join(" ")} }` : ifPresent(words);
}

function ifPresent(words: string[]): string {
  return `test -x ${words[0]} || exit 0; exec ${words.join(" ")}`;
}

/** As `commandLine`, for a program whose path starts with a variable that the shell is to expand. */
export function portableLine(program: string, args: string[]): string {
  return ifPresent([`"${program.replace(/^~/, "$HOME").replace(/["`\\]/g, "\\$&")}"`, ...args.map(quotePosix)]);
}

/** The programs that a line runs, each with its arguments. */
export function commandsIn(line: string): string[][] {
  const invoked = /^if \(Test-Path -LiteralPath (.+)\) \{ & (\1.*) \}$/.exec(line)?.[2];
  if (invoked === undefined) return parseShell(line).map(({ words }) => (words[0] === "exec" ? words.slice(1) : words));
  return [powerShellWords(invoked)];
}

/** Undoes `quotePowerShell` for each word. */
export function powerShellWords(line: string): string[] {
  const words = line.match(/'(?:[^']|'')*'|\S+/g) ?? [];
  return words.map((word) => (word.startsWith("'") ? word.slice(1, -1).replace(/(['‘’‚‛])\1/g, "$1") : word));
}

export function shellArgv(line: string, posixShell: string, platform: string): string[] {
  return platform === "win32"
    ? ["powershell.exe", "-NoProfile", "-NonInteractive", "-Command", line]
    : [posixShell, "-c", line];
}
