/** Everything that a command line would start, with wrappers such as `sudo` and `sh -c` seen through. */
import { isAbsolute, join, resolve } from "node:path";
import { isAssignment, parseShell, programName, type SimpleCommand, type Subshell } from "./parse.ts";

export interface Invocation {
  /** Empty for a bare redirection. */
  program: string;
  args: string[];
  /** Targets of `>` and `>>`. */
  redirects: string[];
  /** Undefined after a `cd` to somewhere that only the shell knows. */
  cwd: string | undefined;
  /** It only starts other commands, which are listed too. */
  wraps: boolean;
  /** Started by a project's runner, such as `npx` or `uv run`. */
  viaRunner: boolean;
}

export interface Place {
  cwd: string | undefined;
  /** What `~` stands for. */
  userHome: string;
}

const MAX_WRAPPING = 16;
const MAX_PATH_LENGTH = 4096;

/** The options that take a value, and how many operands come before the command. */
function wrapperSyntax(program: string): [options: string, operands: number] | undefined {
  switch (program) {
    case "sudo":
    case "doas":
      return ["-u -g -h -p -C -D -R -T -U --user --group --host --prompt --chdir", 0];
    case "env":
      return ["-u -C --unset --chdir", 0];
    case "xargs":
      return ["-I -n -P -L -d -E -s -a --max-args --max-procs --delimiter --arg-file", 0];
    case "timeout":
    case "gtimeout":
      return ["-s -k --signal --kill-after", 1];
    case "flock":
      return ["-w -E --timeout", 1];
    case "nice":
    case "ionice":
    case "watch":
      return ["-n -c --adjustment --interval", 0];
    case "stdbuf":
    case "time":
      return ["-i -o -e -f", 0];
    case "exec":
      return ["-a", 0];
    case "command":
    case "builtin":
    case "nohup":
    case "setsid":
    case "busybox":
    case "corepack":
    case "caffeinate":
      return ["", 0];
    default:
      return undefined;
  }
}

const SHELLS = ["sh", "bash", "zsh", "dash", "ksh", "ash", "fish", "su", "pwsh", "powershell", "cmd"];
const RUNNERS = ["npx", "bunx", "pnpx", "uvx"];
const RUNNER_VERBS = ["uv run", "poetry run", "pipenv run", "bundle exec", "pnpm exec", "pnpm dlx", "npm exec"];
const RUNNER_OPTIONS = "-p --package --with --from --python --project";

/** Never throws, and expands nothing. */
export function invocationsOf(line: string, place: Place): Invocation[] {
  const found: Invocation[] = [];
  readScript(line, { ...place, found, depth: 0, viaRunner: false });
  return found;
}

/** Undefined when the word depends on a variable, or on a folder that is not known. */
export function resolveWord(word: string, { cwd, userHome }: Place): string | undefined {
  const slash = word.indexOf("/");
  const first = slash === -1 ? word : word.slice(0, slash);
  const variable = first.startsWith("$") ? first.replace("{", "").replace("}", "") : first;
  if (variable === "~" || variable === "$HOME") return join(userHome, word.slice(first.length));
  if (variable === "$PWD") return cwd && join(cwd, word.slice(first.length));
  if (first.startsWith("$") || word.length + (cwd?.length ?? 0) > MAX_PATH_LENGTH) return undefined;
  return isAbsolute(word) ? resolve(word) : cwd && resolve(cwd, word);
}

interface Walk extends Place {
  found: Invocation[];
  depth: number;
  viaRunner: boolean;
}

function readScript(script: string, walk: Walk): void {
  const folders = new Map<Subshell | undefined, string | undefined>([[undefined, walk.cwd]]);
  let previous: SimpleCommand | undefined;
  for (const command of parseShell(script)) {
    let { subshell } = command;
    while (!folders.has(subshell)) subshell = subshell?.parent;
    const here = { ...walk, cwd: folders.get(subshell) };
    readCommand(command.words, command.writes, command.input ?? pipedText(previous), here);
    const [first, ...rest] = command.words;
    if (first === "cd" || first === "pushd") {
      const target = rest.find((word) => word === "-" || !word.startsWith("-")) ?? "~";
      folders.set(command.subshell, target === "-" ? walk.cwd : resolveWord(target, here));
    } else if (first === "popd") folders.set(command.subshell, walk.cwd);
    previous = command;
  }
}

function pipedText(command: SimpleCommand | undefined): string | undefined {
  if (!command?.piped) return undefined;
  const [first, ...rest] = command.words;
  if (first === "echo" || first === "printf") return rest.slice(afterOptions(rest, "")).join(" ");
  return first === "cat" ? command.input : undefined;
}

function readCommand(words: string[], redirects: string[], input: string | undefined, walk: Walk): void {
  const program = programName(words[0] ?? "");
  const args = words.slice(1);
  const invocation: Invocation = { program, args, redirects, cwd: walk.cwd, wraps: false, viaRunner: walk.viaRunner };
  walk.found.push(invocation);
  if (walk.depth >= MAX_WRAPPING) return;
  const inner = { ...walk, depth: walk.depth + 1 };
  const script = scriptOf(program, args, input);
  const wrapped = script === undefined ? wrappedBy(program, args) : undefined;
  invocation.wraps = script !== undefined || wrapped !== undefined;
  if (script !== undefined) readScript(script, inner);
  else if (wrapped) readCommand(wrapped, [], input, inner);
  else if (program === "find") for (const each of runByFind(args)) readCommand(each, [], undefined, inner);
  else {
    const run = runByRunner(program, args);
    // `python -m pip` is pip by another name.
    if (run?.[0]) readCommand(run, [], input, { ...inner, viaRunner: walk.viaRunner || run[0] !== "pip" });
  }
}

function afterOptions(args: string[], valued: string): number {
  let index = 0;
  for (let word = args[0]; word?.startsWith("-"); word = args[index]) {
    index += ` ${valued} `.includes(` ${word} `) ? 2 : 1;
    if (word === "--") break;
  }
  return index;
}

/** Text that this program would run as a command line. */
function scriptOf(program: string, args: string[], input: string | undefined): string | undefined {
  if (program === "eval") return args.join(" ");
  if (program === "watch") return args.slice(afterOptions(args, "-n --interval")).join(" ");
  if (program === "env" && args[0] === "-S") return args.slice(1).join(" ");
  if (!SHELLS.includes(program)) return undefined;
  if (program === "pwsh" || program === "powershell" || program === "cmd") {
    const at = args.findIndex((word) => ["-c", "-command", "/c"].includes(word.toLowerCase()));
    return at === -1 ? undefined : args.slice(at + 1).join(" ");
  }
  const end = program === "su" ? args.indexOf("-c") + 1 : afterOptions(args, "-o -O -eo -euo -euxo --rcfile");
  const options = args.slice(0, end);
  if (options.some((word) => word[0] === "-" && word[1] !== "-" && word.includes("c"))) return args[end];
  return end >= args.length || options.includes("-s") ? input : undefined;
}

function wrappedBy(program: string, args: string[]): string[] | undefined {
  const syntax = wrapperSyntax(program);
  // `command -v npm` only looks the name up.
  if (!syntax || (program === "command" && (args[0] === "-v" || args[0] === "-V"))) return undefined;
  let start = afterOptions(args, syntax[0]) + syntax[1];
  while (isAssignment(args[start] ?? "")) start++;
  return start < args.length ? args.slice(start) : undefined;
}

function runByFind(args: string[]): string[][] {
  const commands: string[][] = [];
  let open: string[] | undefined;
  for (const word of args) {
    if (word === ";" || word === "+") open = undefined;
    else if (open) open.push(word);
    else if (word === "-exec" || word === "-execdir" || word === "-ok") {
      open = [];
      commands.push(open);
    }
  }
  return commands;
}

function runByRunner(program: string, args: string[]): string[] | undefined {
  if ((program.startsWith("python") || program === "py") && args[0] === "-m") return args.slice(1);
  const rest = RUNNERS.includes(program) ? args : RUNNER_VERBS.includes(`${program} ${args[0]}`) && args.slice(1);
  if (!rest) return undefined;
  const [name = "", ...others] = rest.slice(afterOptions(rest, RUNNER_OPTIONS));
  const version = name.lastIndexOf("@");
  return [version > 0 ? name.slice(0, version) : name, ...others];
}
