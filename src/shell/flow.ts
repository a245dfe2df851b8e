/** Which commands of a line must have succeeded: before another one runs, or for the line to exit with 0. */
import type { Call, Command } from "./call.ts";
import type { Mark } from "./parse.ts";

/** Commands that are known to have succeeded, the latest first. */
export type Proof = { command: Command; earlier: Proof } | undefined;

export interface Flow {
  /** What has succeeded whenever this command starts. */
  before: Map<Command, Proof>;
  /** What has succeeded if the line has. */
  atSuccess: Proof;
}

/** A list of commands: the line itself, or the inside of brackets, an `if` or a loop. */
interface List {
  opener: Mark;
  /** Known on entering it, at the start of each statement, and at the start of the next command. */
  entry: Proof;
  floor: Proof;
  given: Proof;
  /** Known if the latest command has succeeded. */
  last: Proof;
  /** The latest command is an `exit`, or a `false`. */
  ends?: "exit" | "false";
  /** After a `||`: what the success of its left side would have proved. */
  either?: { left: Proof };
  /** A command has ended, and no operator has followed it yet. */
  awaitsOperator?: boolean;
  negated?: boolean;
  /** `set -e` passes over a failure in a statement with `&&` or `||`. */
  chained?: boolean;
  errexit?: boolean;
  pipefail?: boolean;
}

const OPENERS = ["(", "$(", "{", "if", "while", "until", "for", "select", "case"];
const CLOSERS = [")", "}", "fi", "done", "esac"];

/** `set -e` is not handed down, since the shell ignores it in a condition. */
function open(opener: Mark, { given, pipefail }: Partial<List>): List {
  return { opener, entry: given, floor: given, given, last: given, pipefail };
}

function complete(list: List, proof: Proof, ends?: List["ends"]): void {
  Object.assign(list, { last: proof, ends, awaitsOperator: true });
}

function endPipeline(list: List): void {
  if (list.negated) list.last = list.given;
  if (list.either) list.last = list.ends ? list.either.left : list.floor;
  if (list.either && list.ends === "exit") [list.floor, list.ends] = [list.last, undefined];
  [list.either, list.negated] = [undefined, false];
}

function run(list: List, command: Command): void {
  const { program, args } = command;
  if (program === "set") {
    const sets = args.findLast((word) => /^[-+][a-z]*e/.test(word));
    if (sets || args.includes("errexit")) list.errexit = !(sets ?? args[0])?.startsWith("+");
    if (args.includes("pipefail")) list.pipefail = !args.includes("+o");
  }
  // A bare `exit`, like `exit $?`, hands on the result before it.
  const handsOn = program === "exit" && (args[0] ?? "$?") === "$?" && !list.either;
  const ends = program === "false" || (program === "exit" && args[0] !== "0") ? program : undefined;
  complete(list, handsOn ? list.last : { command, earlier: list.given }, ends);
}

function join(list: List, mark: Mark): void {
  if (mark === "!") list.negated = true;
  else if (mark === ":") complete(list, list.given);
  else if (mark === "then") list.floor = list.given = list.last;
  else if (mark === "else" || mark === "elif") list.floor = list.given = list.entry;
  // A line break after an operator ends nothing.
  else if (list.awaitsOperator) {
    list.awaitsOperator = false;
    if (mark === "|") {
      if (list.pipefail) list.given = list.last;
      return;
    }
    endPipeline(list);
    if (mark === "||") list.either = { left: list.last };
    if (mark === "&") list.last = list.floor;
    if (mark === ";" && list.errexit && !list.chained) list.floor = list.last;
    list.chained = mark === "&&" || mark === "||";
    list.given = mark === "&&" ? list.last : list.floor;
  }
}

export function flowOf({ steps }: Call): Flow {
  const before = new Map<Command, Proof>();
  const outer: List[] = [];
  let list = open("", {});
  for (const step of steps) {
    if (typeof step !== "string") {
      before.set(step, list.given);
      // The redirection in `(a) > log` is no command of its own.
      if (step.program !== "" || !list.awaitsOperator) run(list, step);
    } else if (OPENERS.includes(step)) {
      outer.push(list);
      list = open(step, list);
    } else if (CLOSERS.includes(step) && outer.length > 0) {
      const inner = list;
      list = outer.pop() ?? list;
      endPipeline(inner);
      if (inner.opener === "(") complete(list, inner.last, inner.ends && "false");
      else if (inner.opener === "{") complete(list, inner.last, inner.ends);
      else if (inner.opener !== "$(") complete(list, inner.entry);
    } else join(list, step);
  }
  endPipeline(list);
  return { before, atSuccess: outer.length === 0 ? list.last : undefined };
}

export function commandsIn(proof: Proof): Command[] {
  const commands: Command[] = [];
  for (let link = proof; link; link = link.earlier) commands.push(link.command);
  return commands.reverse();
}

/** The commands that an exit code of 0 vouches for: in `npm test | tail`, only `tail`. */
export function provenBySuccess(call: Call): Command[] {
  return commandsIn(flowOf(call).atSuccess);
}
