/** Programs that start other programs: shells, wrappers such as `sudo`, and runners such as `npx`. */
import type { ShellSyntax } from "../model/tool.ts";
import { listed } from "./dialects.ts";
import { isAssignment } from "./parse.ts";
import { posixTwin } from "./powershell.ts";

interface Command {
  program: string;
  args: string[];
  input?: string;
}

/** What is started: one command's words, or a whole script. */
export interface Launch {
  words?: string[];
  script?: string;
  syntax?: ShellSyntax;
  input?: string;
  appends?: boolean;
  /** Where it runs, if elsewhere. */
  folder?: string;
  viaRunner?: boolean;
  /** The launcher can succeed although this fails. */
  hidesResult?: boolean;
}

const SHELLS = "sh bash zsh dash ksh ash fish su script";
const RUNNERS = "npx bunx pnpx uvx";
const RUNS_WITH_RUN = "uv poetry pipenv pdm hatch rye pipx pixi conda mamba micromamba coverage";
const RUNS_WITH_EXEC = "bundle pnpm npm yarn composer";
const RUNNER_OPTIONS =
  "-p -n -e -w --package --with --from --python --project --directory --group --extra --env-file --name --prefix " +
  "--environment --workspace -C --dir -F --filter";
const FOLDER_OPTIONS = "-C --chdir --cd --directory --dir --cwd";

/** The options that take a value, how many operands come before the command, and the subcommands that start one. */
function wrapperSyntax(program: string): [options: string, operands: number, verbs?: string] | undefined {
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
    case "taskset":
    case "chrt":
      return ["", 1];
    case "nice":
    case "ionice":
      return ["-n -c --adjustment", 0];
    case "stdbuf":
    case "time":
    case "strace":
    case "dotenv":
    case "env-cmd":
    case "proxychains":
    case "proxychains4":
      return [program === "strace" ? "-o -e -s -p" : "-i -o -e -f -v", 0];
    case "xvfb-run":
    case "wsl":
      return ["-n -s -d -u --server-args --distribution --user --cd", 0];
    case "exec":
      return ["-a", 0];
    case "asdf":
    case "pyenv":
    case "rbenv":
    case "nodenv":
    case "fnm":
      return ["--using", 0, "exec"];
    case "direnv":
    case "nvm":
    case "aws-vault":
      return ["", 1, "exec"];
    case "rustup":
      return ["", 1, "run"];
    case "volta":
    case "devbox":
    case "doppler":
    case "dotenvx":
    case "infisical":
    case "op":
      return ["--node --npm --pnpm --yarn -c -p -f --config --project --env --env-file", 0, "run"];
    default:
      return listed(PLAIN_WRAPPERS, program) ? ["", 0] : undefined;
  }
}

const PLAIN_WRAPPERS =
  "command builtin nohup setsid busybox corepack caffeinate cross-env chronic unbuffer winpty arch rtk systemd-run";

export function afterOptions(args: string[], valued: string, start = 0): number {
  let index = start;
  for (let word = args[index]; word?.startsWith("-"); word = args[index]) {
    index += listed(valued, word) ? 2 : 1;
    if (word === "--") break;
  }
  return index;
}

export function launchedBy(command: Command, syntax: ShellSyntax): Launch[] {
  if (command.program === "find") return runByFind(command.args);
  const launch = posixTwin(command, syntax) ?? runAsScript(command) ?? runByWrapper(command) ?? runByRunner(command);
  return launch && launch.words?.length !== 0 ? [launch] : [];
}

/** The words after the first of these markers. */
function after(args: string[], markers: string): string[] | undefined {
  const at = args.findIndex((word) => listed(markers, word.toLowerCase()));
  return at === -1 ? undefined : args.slice(at + 1);
}

function folderIn(options: string[]): string | undefined {
  const at = options.findIndex((word) => listed(FOLDER_OPTIONS, word.split("=", 1)[0] ?? ""));
  return at === -1 ? undefined : (options[at]?.split("=")[1] ?? options[at + 1]);
}

/** Text that this program would run as a command line. */
function runAsScript({ program, args, input }: Command): Launch | undefined {
  const launch = (script: string | undefined, syntax: ShellSyntax = "posix"): Launch | undefined =>
    script === undefined ? undefined : { script, syntax };
  switch (program) {
    case "eval":
      return launch(args.join(" "));
    case "watch":
      return launch(args.slice(afterOptions(args, "-n --interval")).join(" "));
    case "env":
      return args[0] === "-S" ? launch(args.slice(1).join(" ")) : undefined;
    case "nix-shell":
      return launch(after(args, "--run --command")?.[0]);
    case "mise":
    case "npx":
      return args.includes("--") || (program === "npx" && args[0] !== "-c")
        ? undefined
        : launch(after(args, "-c --command")?.[0]);
    case "pwsh":
    case "powershell":
    case "cmd":
      return launch(after(args, "-c -command /c //c")?.join(" "), "powershell");
  }
  if (!listed(SHELLS, program)) return undefined;
  const isShell = program !== "su" && program !== "script";
  const runsText = (word: string): boolean => word[0] === "-" && word[1] !== "-" && word.includes("c");
  const end = isShell ? afterOptions(args, "-o -O -eo -euo -euxo --rcfile") : args.findIndex(runsText) + 1;
  const options = args.slice(0, end);
  const script = options.some(runsText) ? args[end] : end >= args.length || options.includes("-s") ? input : undefined;
  if (script === undefined || !isShell) return launch(script);
  // The shell's own options decide whether a failure ends the script.
  const strict = [
    options.some((word) => word[1] !== "-" && word[0] === "-" && word.includes("e")) && "-e",
    options.includes("pipefail") && "-o pipefail",
  ].filter(Boolean);
  return launch(strict.length > 0 ? `set ${strict.join(" ")}\n${script}` : script);
}

function runByWrapper({ program, args }: Command): Launch | undefined {
  const [first = ""] = args;
  if (program === "nix")
    return listed("develop shell", first) ? { words: after(args, "-c --command") ?? [] } : undefined;
  if (listed("mise rtx flox", program) && args.some((word) => listed("exec x activate", word)))
    return { words: after(args, "--") ?? [], folder: folderIn(args.slice(0, args.indexOf("--"))) };
  const syntax = wrapperSyntax(program);
  // `command -v npm` only looks the name up.
  if (!syntax || (program === "command" && (first === "-v" || first === "-V"))) return undefined;
  const [valued, operands, verbs] = syntax;
  if (verbs && !listed(verbs, first)) return undefined;
  const isVerb = verbs !== undefined || (program === "rtk" && listed("proxy err test summary", first));
  const end = afterOptions(args, valued, isVerb ? 1 : 0);
  let start = afterOptions(args, "", end + operands);
  while (isAssignment(args[start] ?? "")) start++;
  return { words: args.slice(start), folder: program === "sudo" ? undefined : folderIn(args.slice(0, end)) };
}

function runByFind(args: string[]): Launch[] {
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
  return commands.map((words) => ({ words, hidesResult: true }));
}

function runByRunner({ program, args }: Command): Launch | undefined {
  if (program.startsWith("python") || program === "py") {
    const at = args.slice(0, afterOptions(args, "-W -X")).findIndex((word) => /^-[a-bd-zA-V]*m/.test(word));
    const glued = args[at]?.slice(args[at].indexOf("m") + 1);
    const words = at === -1 ? [] : [...(glued ? [glued] : []), ...args.slice(at + 1)];
    // `python -m pip` is pip by another name.
    return { words, viaRunner: words[0] !== "pip" };
  }
  const verbs = listed(RUNS_WITH_RUN, program) ? "run" : listed(RUNS_WITH_EXEC, program) ? "exec dlx x" : "";
  if (verbs === "" && program !== "bun" && !listed(RUNNERS, program)) return undefined;
  let start = afterOptions(args, RUNNER_OPTIONS);
  if (!listed(RUNNERS, program)) {
    if (!listed(verbs || "x", args[start] ?? "")) return undefined;
    start = afterOptions(args, RUNNER_OPTIONS, start + 1);
  }
  const [name, ...others] = args.slice(start);
  if (!name) return undefined;
  const version = name.lastIndexOf("@");
  const words = [version > 0 ? name.slice(0, version) : name, ...others];
  return { words, viaRunner: true, folder: folderIn(args.slice(0, start)) };
}
