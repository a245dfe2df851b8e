/** What a command line's exit code and output prove about its steps. `npm test | tail` exits 0 however the tests went. */
import type { Call, Command } from "./call.ts";
import { checksOf, onlyFormats } from "./checks.ts";
import { listed } from "./dialects.ts";
import { provenBySuccess } from "./flow.ts";
import { verdictIn } from "./output.ts";
import { onlyReads } from "./read-only.ts";

export type Result = "passed" | "failed" | "unknown";

export interface Ending {
  /** Undefined where the agent does not say. */
  exitCode?: number;
  /** Read only when the exit code does not tell. */
  readonly output: string;
  /** What the output says, once it has been read. One line's result asks up to three times. */
  verdict?: Result;
}

/** These answer "no" with exit 1. */
const ANSWERS_WITH_ONE = "grep egrep rg diff cmp test [ [[ pgrep pkill lsof ps which";
/** Their own failure is too rare to doubt the command beside them for. */
const RARELY_FAILS = "cd pushd popd set export source . echo printf true sleep tail head tee";
/** Judging one check takes a pass over the whole line. */
const MAX_CHECKS_JUDGED = 16;
const SILENT_WHEN_WELL = /^(?:tsc|go build|go vet|eslint)$/;

function verdictOf(ending: Ending): Result {
  ending.verdict ??= verdictIn(ending.output) ?? "unknown";
  return ending.verdict;
}

/** The programs that a command's output is piped through. */
export function filtersOf({ commands }: Call, command: Command): string[] {
  const filters: string[] = [];
  let { source } = command;
  for (const next of commands.slice(commands.indexOf(command))) {
    if (next.source === source) continue;
    if (!source.piped) break;
    filters.push(next.program);
    source = next.source;
  }
  return filters;
}

/** `npm test; echo "exit: $?"` prints the code that it hides. */
function echoedExitCode({ commands }: Call, { source }: Command, ending: Ending): string | undefined {
  const next = commands[commands.findLastIndex((command) => command.source === source) + 1];
  const isLast = next?.program === "echo" && next === commands.at(-1) && !source.piped;
  const label = isLast ? /^([^$]*)\$\?$/.exec(next.args.join(" "))?.[1] : undefined;
  if (label === undefined) return undefined;
  const lastLine = ending.output.slice(-200).trimEnd().split("\n").at(-1) ?? "";
  return lastLine.startsWith(label) ? /^\d+$/.exec(lastLine.slice(label.length))?.[0] : undefined;
}

/** How one command of the line went. Output is believed only where no other check could have printed it. */
export function resultOf(call: Call, command: Command, ending: Ending): Result {
  const { exitCode } = ending;
  const proven = new Set(provenBySuccess(call).map(({ source }) => source));
  const isVouchedFor = proven.has(command.source);
  if (isVouchedFor && exitCode === 0) return "passed";
  const others = call.commands.filter(({ source, wraps }) => source !== command.source && !wraps);
  if (isVouchedFor && exitCode && others.every(({ program }) => listed(RARELY_FAILS, program))) return "failed";

  const echoed = echoedExitCode(call, command, ending);
  if (echoed !== undefined) return echoed === "0" ? "passed" : "failed";

  const checks = checksOf(call);
  const own = checks.find((check) => check.command.source === command.source);
  const hasRival = checks.some(
    (check) => check !== own && !onlyFormats(check) && !(exitCode === 0 && proven.has(check.command.source)),
  );
  if (hasRival) return "unknown";
  const verdict = verdictOf(ending);
  if (verdict === "failed") return verdict;
  if (isVouchedFor && exitCode) return "unknown";
  if (command.redirects.length > 0) return "unknown";
  const filters = filtersOf(call, command);
  const passesThrough = (programs: string): boolean => filters.every((filter) => listed(programs, filter));
  // Tools sum up at the end, which `head` and `grep` may have dropped.
  if (verdict === "passed") return passesThrough("tail tee cat") ? verdict : "unknown";
  const isSilent = /^\s*(?:\(.{0,30}no output\)\s*)?$/i.test(ending.output);
  const saidNothing = isSilent && filters.length > 0 && passesThrough("head tail tee cat");
  return saidNothing && SILENT_WHEN_WELL.test(own?.kind ?? "") ? "passed" : "unknown";
}

/** How the whole line went. A look that found nothing, such as `grep` or `ps -p 42`, is an answer: it is `unknown`. */
export function resultOfLine(call: Call, ending: Ending): Result {
  const { exitCode } = ending;
  const work = call.commands.filter((command) => !onlyReads(command));
  if (work.length === 0) return exitCode === 0 ? "passed" : "unknown";
  const proven = new Set(provenBySuccess(call).map(({ source }) => source));
  const isProven = ({ source }: Command): boolean => proven.has(source);
  const mayBeAnswer = exitCode === 1 && listed(ANSWERS_WITH_ONE, call.commands.at(-1)?.program ?? "");
  if (exitCode && !mayBeAnswer && work.some(isProven)) return "failed";
  if (exitCode === 0 && work.every(isProven)) return "passed";

  const checks = checksOf(call).map(({ command }) => command);
  // Other programs may print "error" as mere data, as a log viewer does.
  const outputTells = exitCode !== 0 || checks.some((command) => !isProven(command));
  if (outputTells && verdictOf(ending) === "failed") return "failed";
  if (checks.length > MAX_CHECKS_JUDGED) return "unknown";
  const results = checks.map((command) => resultOf(call, command, ending));
  if (results.includes("failed")) return "failed";
  return results.length > 0 && !results.includes("unknown") ? "passed" : "unknown";
}
