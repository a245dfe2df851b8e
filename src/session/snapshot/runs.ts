/** Folds shell commands: the checks and their results, what is failing, and what was committed. */

import { excerpt } from "../../lib/excerpt.ts";
import type { ShellCall } from "../../model/tool.ts";
import { readCall } from "../../shell/call.ts";
import { checksOf } from "../../shell/checks.ts";
import type { Ending } from "../../shell/results.ts";
import { storableOutput } from "../../shell/secret-output.ts";
import { userHome } from "../../workspace/home.ts";
import { addFailure, reviewFailures } from "./failing.ts";
import { addShellFiles } from "./files.ts";
import { KEPT } from "./limits.ts";
import { type CheckStep, readRun } from "./read-run.ts";
import { pushCapped, type Snapshot } from "./snapshot.ts";
import type { Fold } from "./stored.ts";

const COMMIT_OUTPUT_SCANNED = 20_000;

export function addRun(fold: Fold, tool: ShellCall, ending: Ending): void {
  const { snapshot } = fold;
  const call = readCall(tool, snapshot.cwd ?? "/", userHome(process.env));
  const run = readRun(call, tool.command, snapshot.cwd ?? "/", ending);
  // Which steps of a failed line ran is not known, but a check's failure leaves those before it standing.
  const firstCheck = ending.exitCode === 0 ? undefined : checksOf(call)[0]?.command;
  const ran = ending.exitCode === 0 ? call.commands.length : firstCheck ? call.commands.indexOf(firstCheck) : 0;
  addShellFiles(fold, { ...call, commands: call.commands.slice(0, ran) });
  snapshot.last_command = { command: run.text, failed: run.result === "failed" };
  // Between a stash and its pop, a check tests the code as it was.
  if (run.checks.length > 0 && /\bgit stash\b.*\bgit stash pop\b/s.test(tool.command)) return;
  reviewFailures(snapshot, run);
  const failure =
    run.result === "failed" && run.work.length > 0
      ? addFailure(snapshot, run, { ...ending, output: storableOutput(tool.command, ending.output) })
      : undefined;
  const wasWrongGuess = failure?.unproven.length === 0;
  for (const check of run.checks) if (!wasWrongGuess || check.result === "passed") addCheck(snapshot, check);
  if (ending.exitCode === 0 && run.work.some(({ program, args }) => program === "git" && args.includes("commit")))
    addCommit(fold, tool.command, ending.output);
}

/** A command that runs on in the background shows which checks the agent uses and no more. */
export function addUnfinishedRun({ snapshot }: Fold, tool: ShellCall): void {
  const cwd = snapshot.cwd ?? "/";
  const { checks } = readRun(readCall(tool, cwd, userHome(process.env)), tool.command, cwd, { output: "" });
  for (const check of checks) addCheck(snapshot, { ...check, result: "unknown" });
  // An older failure has now been rerun, to an end that may never be seen.
  const isRerun = (known: string): boolean => checks.some(({ text }) => text === known);
  snapshot.failing = snapshot.failing.filter(
    ({ changed_since, unproven }) => !(changed_since && unproven.some(isRerun)),
  );
}

function addCheck(snapshot: Snapshot, { text, kind, result }: CheckStep): void {
  const checks = snapshot.checks.filter(({ command }) => command !== text);
  checks.push({ command: text, kind, result, edited_since: false });
  // One kind that is run in many ways must not push the others out.
  const repeated = checks.findIndex((check, index) => checks.findLastIndex(({ kind }) => kind === check.kind) > index);
  if (checks.length > KEPT.checks) checks.splice(Math.max(repeated, 0), 1);
  snapshot.checks = checks;
}

function addCommit(fold: Fold, command: string, output: string): void {
  const printed = /^\[[^\]\n]{1,200} ([0-9a-f]{7,40})\] (.+)$/m.exec(output.slice(0, COMMIT_OUTPUT_SCANNED));
  const asked = /\bgit commit\b[^\n]{0,200}? -\w{0,3}m\s*["'](?:\$\(cat <<-?\s*['"]?\w+['"]?\s*)?([^\n"']+)/.exec(
    command,
  )?.[1];
  const subject = printed ? `${printed[1]} ${printed[2]}` : asked;
  if (!subject) return;
  pushCapped(fold.snapshot.commits, excerpt(subject, 100), KEPT.commits);
  fold.onlyInherited = false;
}
