/** Folds what is still failing. A failure goes when it is put right, worked round or left behind. */
import { excerpt } from "../../lib/excerpt.ts";
import { decisiveLine } from "../../shell/output.ts";
import type { Ending } from "../../shell/results.ts";
import { KEPT, LENGTH } from "./limits.ts";
import type { CheckStep, Run } from "./read-run.ts";
import { type Failure, pushCapped, type Snapshot } from "./snapshot.ts";

/** A failure that is no check's is left behind once other work has succeeded and this many commands have run. */
const LEFT_BEHIND_AFTER = 3;

/** The command was a wrong guess at how to run something, and says nothing about the code. */
const NEVER_STARTED =
  /command not found|: not found$|is not recognized|missing script|script not found|NO_SCRIPT|no rule to make target|no task|unknown (?:option|flag|command)|unrecognized (?:option|argument)|no module named '?pytest|cd: /im;

function neverStarted(exitCode: number | null | undefined, line: string): boolean {
  return exitCode === 127 || NEVER_STARTED.test(line);
}

export function addFailure(snapshot: Snapshot, { text, checks }: Run, { exitCode, output }: Ending): Failure {
  const line = excerpt(decisiveLine(output), LENGTH.line);
  const suspects = checks
    .filter(({ result, isSuspect }) => isSuspect && result !== "passed")
    .map((check) => check.text);
  const unproven = neverStarted(exitCode, line) ? [] : suspects;
  const isRerun = (known: Failure): boolean =>
    known.command === text || (known.unproven.length > 0 && known.unproven.every((check) => unproven.includes(check)));
  snapshot.failing = snapshot.failing.filter((known) => !isRerun(known));
  const failure = { command: text, exit_code: exitCode || null, line, commands_since: 0, unproven };
  pushCapped(snapshot.failing, failure, KEPT.failures);
  return failure;
}

/** Holds each known failure against a later run. */
export function reviewFailures(snapshot: Snapshot, run: Run): void {
  const didWork = run.result !== "failed" && run.work.length > 0;
  snapshot.failing = snapshot.failing.filter((known) => {
    known.commands_since++;
    if (didWork && run.work.length > run.checks.length) known.changed_since = true;
    if (known.unproven.length === 0) return !(didWork && isWorkedRound(known, run)) && !isLeftBehind(known);
    // A rerun that shows no failure may only have hidden it. That counts if something has changed since.
    const reruns = run.checks.filter(
      ({ result, showsItsEnd }) =>
        result === "passed" || (run.result !== "failed" && (showsItsEnd || known.changed_since)),
    );
    known.unproven = known.unproven.filter((check) => !reruns.some((rerun) => covers(rerun, check)));
    return known.unproven.length > 0;
  });
}

function isLeftBehind({ changed_since, commands_since }: Failure): boolean {
  return changed_since === true && commands_since >= LEFT_BEHIND_AFTER;
}

/** The same command, or another go at the same thing: `python3 x.py` after `python x.py`. */
function isWorkedRound({ command, line, exit_code }: Failure, { text, work }: Run): boolean {
  if (command === text || neverStarted(exit_code, line)) return true;
  const words = command.split(" ");
  return work.some(({ program, args }) => {
    const operand = args.find((word) => !word.startsWith("-"));
    return operand === undefined ? words.includes(program) : words.includes(operand);
  });
}

/** Whether a run takes in all of an earlier check: `go test ./...` after `go test -run X ./api`, `uv run pytest` after `pytest`. */
function covers({ text, kind }: CheckStep, earlier: string): boolean {
  if (text === earlier) return true;
  const folderOf = (check: string): string => /^cd (.+?) && /.exec(check)?.[1] ?? "";
  const words = text.replace(/^cd .+? && /, "").split(" ");
  const earlierWords = earlier.replace(/^cd .+? && /, "").split(" ");
  const task = kind.slice(kind.lastIndexOf(" ") + 1);
  if (!earlierWords.some((word) => word === task || word.endsWith(`/${task}`))) return false;
  if (!`${folderOf(earlier)}/`.startsWith(folderOf(text) && `${folderOf(text)}/`)) return false;
  const at = words.findIndex((word) => word === task || word.endsWith(`/${task}`));
  const narrowing = words.filter((word, index) =>
    index > at
      ? !/^-[^=]*$|^-+(?:count|timeout|reporter|tb)=|^(?:run|\.|\.\/\.\.\.|\d+m?s?)$/.test(word)
      : /[@/]/.test(word) && index > 0 && index < at,
  );
  const isPartOfEarlier = (word: string): boolean =>
    earlierWords.some(
      (known) => known === word || (/[/.]/.test(word) && known.startsWith(word.replace(/\/?(?:\.\.\.)?$/, ""))),
    );
  return narrowing.every(isPartOfEarlier);
}
