/** Everything that a command line would start, with wrappers such as `sudo` and `sh -c` seen through. */
import { isAbsolute, join, resolve } from "node:path";
import type { ShellSyntax } from "../model/tool.ts";
import { afterOptions, launchedBy } from "./launchers.ts";
import { type Mark, parseScript, programName, type SimpleCommand, type Subshell, withValues } from "./parse.ts";
import { posixTwin } from "./powershell.ts";

export interface Invocation {
  /** Empty for a bare redirection. */
  program: string;
  args: string[];
  /** Targets of `>` and `>>`. */
  redirects: string[];
  appends?: boolean;
  /** The text on its standard input, where the line spells it out. */
  input?: string;
  /** Undefined after a `cd` to somewhere that only the shell knows. */
  cwd: string | undefined;
  /** It only starts other commands, which are listed too. */
  wraps: boolean;
  /** Started by a project's runner, such as `npx` or `uv run`. */
  viaRunner: boolean;
  /** The command as it was typed: `sudo npx jest` is three invocations with one source. */
  source: SimpleCommand;
  /** The command that names files for it, through `find -exec` or `xargs`. */
  listedBy?: Invocation;
}

export interface Place {
  cwd: string | undefined;
  /** What `~` stands for. */
  userHome: string;
}

const MAX_WRAPPING = 16;
const MAX_PATH_LENGTH = 4096;

/** Never throws, and expands nothing. */
export function invocationsOf(line: string, place: Place): Invocation[] {
  return stepsOf(line, place).filter((step) => typeof step !== "string");
}

/** The same, with the marks that join them. What a wrapper starts stands in brackets with it. */
export function stepsOf(line: string, place: Place, syntax: ShellSyntax = "posix"): (Invocation | Mark)[] {
  const found: Walk["found"] = [];
  readScript(line, { cwd: place.cwd, userHome: place.userHome, syntax, found, depth: 0, viaRunner: false });
  return found;
}

/** Git Bash's `/c/app` is `c:/app`, on Windows. */
export function nativePath(word: string, platform: string = process.platform): string {
  const path = word.includes("\\") ? word.replaceAll("\\", "/") : word;
  return platform === "win32" ? path.replace(/^(?:\/cygdrive)?\/([a-z])(?:\/|$)/i, "$1:/") : path;
}

/** Undefined when the word depends on a variable, or on a folder that is not known. */
export function resolveWord(given: string, { cwd, userHome }: Place): string | undefined {
  const word = nativePath(given);
  const slash = word.indexOf("/");
  const first = slash === -1 ? word : word.slice(0, slash);
  const variable = first.startsWith("$") ? first.replace("{", "").replace("}", "") : first;
  if (variable === "~" || variable === "$HOME" || variable.toLowerCase() === "$env:userprofile")
    return join(userHome, word.slice(first.length));
  if (variable === "$PWD") return cwd && join(cwd, word.slice(first.length));
  if (first.startsWith("$") || word.length + (cwd?.length ?? 0) > MAX_PATH_LENGTH) return undefined;
  return isAbsolute(word) ? resolve(word) : cwd && resolve(cwd, word);
}

interface Walk extends Place {
  syntax: ShellSyntax;
  found: (Invocation | Mark)[];
  depth: number;
  viaRunner: boolean;
  listedBy?: Invocation;
}

function readScript(script: string, walk: Walk): void {
  const folders = new Map<Subshell | undefined, string | undefined>([[undefined, walk.cwd]]);
  let feeder: Invocation | undefined;
  for (const command of parseScript(script, walk.syntax)) {
    if (typeof command === "string") {
      walk.found.push(command);
      continue;
    }
    let { subshell } = command;
    while (!folders.has(subshell)) subshell = subshell?.parent;
    const here = { ...walk, cwd: folders.get(subshell) };
    const invocation = readCommand({ ...command, input: command.input ?? printedBy(feeder) }, command, here, feeder);
    const [first, ...rest] = posixTwin(invocation, walk.syntax)?.words ?? command.words;
    if (first === "cd" || first === "pushd") {
      const target = rest.find((word) => word === "-" || !word.startsWith("-")) ?? "~";
      const [folder = target, other] = withValues(target, command.variables);
      folders.set(
        command.subshell,
        target === "-" ? walk.cwd : other === undefined ? resolveWord(folder, here) : undefined,
      );
    } else if (first === "popd") folders.set(command.subshell, walk.cwd);
    feeder = command.piped ? invocation : undefined;
  }
}

/** What a command prints, where its words tell. */
export function printedBy(invocation: Invocation | undefined): string | undefined {
  if (!invocation) return undefined;
  const { program, args, input } = invocation;
  if (program === "cat" || program === "tee") return input;
  if (program !== "echo" && program !== "printf") return undefined;
  return args.slice(afterOptions(args, "")).join(" ").replaceAll("\\n", "\n");
}

type Given = Pick<SimpleCommand, "words"> & Partial<SimpleCommand>;

function readCommand(
  { words, writes = [], appends, input }: Given,
  source: SimpleCommand,
  walk: Walk,
  feeder?: Invocation,
): Invocation {
  const { cwd, viaRunner, listedBy, found } = walk;
  const [program, args] = [programName(words[0] ?? ""), words.slice(1)];
  const invocation = {
    program,
    args,
    redirects: writes,
    appends,
    input,
    cwd,
    wraps: false,
    viaRunner,
    source,
    listedBy,
  };
  const launches = walk.depth < MAX_WRAPPING ? launchedBy(invocation, walk.syntax) : [];
  if (launches.length === 0) {
    found.push(invocation);
    return invocation;
  }
  found.push("(", invocation);
  for (const launch of launches) {
    invocation.wraps ||= !launch.viaRunner && !launch.hidesResult;
    const inner: Walk = {
      ...walk,
      depth: walk.depth + 1,
      syntax: launch.syntax ?? walk.syntax,
      cwd: launch.folder === undefined ? cwd : resolveWord(launch.folder, walk),
      viaRunner: viaRunner || launch.viaRunner === true,
      listedBy: program === "find" ? invocation : program === "xargs" ? feeder : listedBy,
    };
    found.push("&&", launch.hidesResult ? "$(" : "(");
    if (launch.words)
      readCommand({ words: launch.words, input: launch.input ?? input, appends: launch.appends }, source, inner);
    else readScript(launch.script ?? "", inner);
    found.push(")");
  }
  found.push(")");
  return invocation;
}
