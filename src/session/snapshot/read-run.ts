/** One shell call and its ending, in the words that a snapshot keeps. */
import { pathWithin } from "../../lib/files.ts";
import { clip, oneLine } from "../../lib/text.ts";
import type { Call, Command } from "../../shell/call.ts";
import { checksOf, onlyFormats, typed } from "../../shell/checks.ts";
import { onlyReads } from "../../shell/read-only.ts";
import { type Ending, filtersOf, type Result, resultOf, resultOfLine } from "../../shell/results.ts";
import { LENGTH } from "./limits.ts";

const MAX_CHECKS_IN_A_LINE = 8;
/** These ask whether something is there. Their failure is the answer. */
const PROBES = ["curl", "wget", "nc", "ping", "dig", "nslookup", "kill", "pkill", "killall", "pg_isready"];

export interface CheckStep {
  /** With the folder that it ran in, unless that is the session's. */
  text: string;
  kind: string;
  result: Result;
  /** It was piped through nothing that could drop its summary. */
  showsItsEnd: boolean;
  /** It may be to blame if the line failed. */
  isSuspect: boolean;
}

export interface Run {
  text: string;
  result: Result;
  checks: CheckStep[];
  /** The commands that do more than look, checks included. */
  work: Command[];
}

export function readRun(call: Call, line: string, cwd: string, ending: Ending): Run {
  const inFolder = (text: string, folder = cwd): string =>
    clip(oneLine(folder === cwd ? text : `cd ${typed([pathWithin(cwd, folder) ?? folder])} && ${text}`), LENGTH.line);
  const found = checksOf(call).slice(-MAX_CHECKS_IN_A_LINE);
  const result = resultOfLine(call, ending);
  const checks = found.map((check): CheckStep => {
    const { command, kind, text } = check;
    const filters = filtersOf(call, command);
    const showsItsEnd = filters.length > 0 && filters.every((filter) => ["tail", "tee", "cat"].includes(filter));
    // A formatter that runs before the tests is not what failed.
    const isSuspect = !onlyFormats(check) || found.every(onlyFormats);
    return { text: inFolder(text, command.cwd), kind, result: resultOf(call, command, ending), showsItsEnd, isSuspect };
  });
  const doesWork = (command: Command): boolean => !onlyReads(command) && !PROBES.includes(command.program);
  const work = call.commands.filter(
    (command, index, all) => doesWork(command) && !(command.viaRunner && all[index - 1]?.source === command.source),
  );
  const bare = withoutPlumbing(line, cwd);
  // In a long script or a pipeline, the steps that test something say more than the line does.
  const isLong = checks.length > 0 && bare.length > LENGTH.line;
  const isFiltered = checks.length === 1 && work.length === 1 && found[0]?.command.source.piped;
  const steps = checks.map((check) => check.text).join(" && ");
  const whole = inFolder(bare, line.startsWith("cd ") ? cwd : call.cwd);
  const text = isFiltered ? steps : isLong ? clip(`… ${steps}`, LENGTH.line) : whole;
  return { text, result, checks, work };
}

/** Equal for two runs of one command, whatever is done with the output and whether or not it first enters `cwd`. */
function withoutPlumbing(line: string, cwd: string): string {
  return oneLine(line.slice(0, 2000))
    .replace(`cd ${cwd} && `, "")
    .replace(`cd ${cwd}/`, "cd ")
    .replace(/ ?(?:\d?>&\d|[\d&]?> ?\/dev\/null)/g, "")
    .replace(/ ?\| ?(?:head|tail|tee|cat)\b[^|&;]*?(?= ?[|&;]|$)/g, "");
}
