/** Folds the outcome of shell commands: what is still failing, and what was committed. */
import { excerpt } from "../../lib/excerpt.ts";
import { clip } from "../../lib/text.ts";
import {
  checksIn,
  commandKey,
  decisiveLine,
  failsBehindPipe,
  isRealFailure,
  passedChecks,
} from "../../shell/failures.ts";
import { pushCapped, type Snapshot } from "./snapshot.ts";

const KEPT = 20;
const COMMAND_LENGTH = 200;
const LINE_LENGTH = 200;
const COMMIT_OUTPUT_SCANNED = 20_000;

export function addRun(snapshot: Snapshot, command: string, exitCode: number, output: () => string): void {
  const failed = exitCode === 0 ? failsBehindPipe(command, output) : isRealFailure(command, exitCode);
  const key = commandKey(command, snapshot.cwd);
  snapshot.last_command = { command: clip(key, COMMAND_LENGTH), failed };
  if (failed) addFailure(snapshot, command, key, exitCode, output());
  else if (snapshot.failing.length > 0) clearFailures(snapshot, command, key);
  if (exitCode === 0 && command.includes("commit") && command.includes("git")) addCommit(snapshot, command, output());
}

function addFailure(snapshot: Snapshot, command: string, key: string, exitCode: number, output: string): void {
  const checks = checksIn(command, snapshot.cwd);
  // In a long script, the steps that test something say more than its first lines do.
  const shown = clip(
    key.length > COMMAND_LENGTH && checks.length > 0 ? `… ${checks.join(" && ")}` : key,
    COMMAND_LENGTH,
  );
  const isRerun = (unproven: string[]): boolean => unproven.length > 0 && unproven.join() === checks.join();
  snapshot.failing = snapshot.failing.filter((known) => known.command !== shown && !isRerun(known.unproven));
  for (const known of snapshot.failing) known.commands_since++;
  const line = excerpt(decisiveLine(output), LINE_LENGTH);
  pushCapped(
    snapshot.failing,
    { command: shown, exit_code: exitCode || null, line, commands_since: 0, unproven: checks },
    KEPT,
  );
}

/** A failure clears when the same command passes, or when each of its checks has passed since. */
function clearFailures(snapshot: Snapshot, command: string, key: string): void {
  const mayProve = (check: string): boolean => command.includes(check.slice(check.lastIndexOf(" ") + 1, -1));
  const passed = snapshot.failing.some(({ unproven }) => unproven.some(mayProve))
    ? passedChecks(command, snapshot.cwd)
    : [];
  snapshot.failing = snapshot.failing.filter((known) => {
    const hadChecks = known.unproven.length > 0;
    known.unproven = known.unproven.filter((check) => !passed.includes(check));
    known.commands_since++;
    return known.command !== clip(key, COMMAND_LENGTH) && !(hadChecks && known.unproven.length === 0);
  });
}

function addCommit(snapshot: Snapshot, command: string, output: string): void {
  const printed = /^\[[^\]\n]{1,200} ([0-9a-f]{7,40})\] (.+)$/m.exec(output.slice(0, COMMIT_OUTPUT_SCANNED));
  const asked = /\bgit commit\b[^\n]{0,200}? -\w{0,3}m\s*["'](?:\$\(cat <<-?\s*['"]?\w+['"]?\s*)?([^\n"']+)/.exec(
    command,
  )?.[1];
  const subject = printed ? `${printed[1]} ${printed[2]}` : asked;
  if (subject) pushCapped(snapshot.commits, excerpt(subject, 100), KEPT);
}
