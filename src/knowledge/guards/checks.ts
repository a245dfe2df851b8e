/** Required checks: what a session's calls do to their standing, and which of them are still owed. */
import { type InferFields, number, oneOf, text } from "../../lib/shape.ts";
import { fingerprint } from "../../lib/text.ts";
import type { Arguments } from "../../shell/arguments.ts";
import type { Call, Command } from "../../shell/call.ts";
import { commandsIn, flowOf, provenBySuccess } from "../../shell/flow.ts";
import { workingFolder } from "../../shell/pushes.ts";
import { type Ending, resultOf } from "../../shell/results.ts";
import { folderOf, type Write } from "../../shell/writes.ts";
import { matchesPrefix, readPrefix } from "./commands.ts";
import { editedFile } from "./edits.ts";
import { FINISH, type GuardDraft } from "./guard.ts";
import { commandLine, isExcepted } from "./match.ts";

/** How one check stands in one worktree. */
export const STANDING = {
  /** The last edit that counts. The file is empty while there has been none. */
  file: text,
  editedAt: number,
  /** Of its last run since then. `hidden`: a pipe or a later command stood between it and the exit code. */
  result: oneOf(["none", "passed", "failed", "hidden"]),
  ranAt: number,
};
export type Standing = InferFields<typeof STANDING>;

export interface Ledger {
  get(key: string): Standing;
  set(key: string, change: Partial<Standing>): void;
}

/** A guard that requires checks, in one session. */
export interface Requirement {
  guard: GuardDraft;
  ledger: Ledger;
  /** The worktree that a folder belongs to, if the guard holds there. */
  rootOf(folder: string | undefined): string | undefined;
  /** Matching stops at this `Date.now()`. */
  deadline: number;
}

export interface Owed extends Pick<Standing, "file" | "result"> {
  check: string;
  /** The command that has to wait for it. */
  before?: string;
}

/** With these, a command does not do its work. */
const IDLE_OPTIONS = ["--help", "--version", "--dry-run", "--collect-only", "--listTests", "--no-run"];
const MAX_WAITING_COMMANDS = 20;
const MAX_HAPPENINGS = 10;

function keyOf({ when, except }: GuardDraft, check: string, root: string): string {
  return fingerprint(JSON.stringify([check, root, when, except]));
}

function isRunOf(prefix: Arguments | undefined, { parsed }: Command): boolean {
  if (!prefix || !matchesPrefix(prefix, parsed)) return false;
  return !parsed.options.some((option) => IDLE_OPTIONS.includes(option) && !prefix.options.includes(option));
}

/** An edit of a file, or a run of the check. */
type Happening = { root: string; command?: Command } & ({ file: string } | { file?: undefined; command: Command });

/** In order. What a check itself writes, through a redirection or `tee`, is no edit. */
function happenings(
  { guard, rootOf, deadline }: Requirement,
  check: string,
  call: Call,
  earlier: Write[] = [],
): Happening[] {
  const found: Happening[] = [];
  const addEdit = (writes: Write[], command?: Command): void => {
    const roots = new Set<string>();
    for (const write of writes) {
      const root = Date.now() <= deadline && rootOf(folderOf(write));
      const file = root && !roots.has(root) && editedFile(guard, write, root, call.userHome);
      if (!root || !file) continue;
      found.push({ root, file, command });
      roots.add(root);
    }
  };
  addEdit(call.commands.length === 0 ? call.writes : earlier);
  const prefix = readPrefix(check);
  const checks = guard.requires?.map(readPrefix) ?? [];
  let isFedByCheck = false;
  for (const command of call.commands) {
    const root = isRunOf(prefix, command) && rootOf(workingFolder(command, call.userHome));
    if (root) found.push({ root, command });
    const isCheck: boolean = checks.some((each) => isRunOf(each, command));
    if (!isCheck && !(isFedByCheck && command.program === "tee")) addEdit(command.writes, command);
    isFedByCheck = (isCheck || isFedByCheck) && command.source.piped === true;
  }
  return found;
}

/**
 * Enters a finished call in the ledger. An `ending` has no exit code if the command was stopped, or still runs.
 * `changedSince` finds files that the call may have edited unseen. Returns the keys of the checks that rest on the exit code.
 */
export function enterCall(
  requirement: Requirement,
  call: Call,
  time: number,
  ending: Ending,
  changedSince?: (time: number) => Write[],
): string[] {
  const { guard, ledger, rootOf } = requirement;
  const resting = new Set<string>();
  const proven = new Set(provenBySuccess(call));
  const here = rootOf(call.cwd);
  for (const check of guard.requires ?? []) {
    const known = here === undefined ? undefined : ledger.get(keyOf(guard, check, here));
    const changed = known && changedSince?.(Math.max(known.editedAt, known.ranAt));
    const changes = new Map<string, Partial<Standing>>();
    for (const { root, file, command } of happenings(requirement, check, call, changed).slice(-MAX_HAPPENINGS)) {
      const key = keyOf(guard, check, root);
      const change = changes.get(key);
      if (file !== undefined) {
        changes.set(key, { file, editedAt: time, result: "none" });
        resting.delete(key);
        continue;
      }
      const result = ending.exitCode === undefined ? "unknown" : resultOf(call, command, ending);
      const isExposed = ending.exitCode !== undefined && proven.has(command);
      if (result === "unknown" && (change ?? ledger.get(key)).result === "passed") continue;
      // When `check && more` fails, either may be the cause.
      changes.set(key, {
        ...change,
        ranAt: time,
        result: result !== "unknown" ? result : isExposed ? "none" : "hidden",
      });
      if (isExposed) resting.add(key);
    }
    for (const [key, change] of changes) ledger.set(key, change);
  }
  return [...resting];
}

/** The first check that a command of this call has to wait for. `npm test && git commit` waits for none. */
export function owedBefore(requirement: Requirement, call: Call): Owed | undefined {
  const { guard, ledger, rootOf } = requirement;
  const prefixes = (guard.before ?? []).filter((moment) => moment !== FINISH).map(readPrefix);
  const waiting = call.commands.filter(
    (each) => prefixes.some((prefix) => isRunOf(prefix, each)) && !isExcepted(guard, each),
  );
  if (waiting.length === 0) return undefined;
  const { before } = flowOf(call);
  for (const command of waiting.slice(0, MAX_WAITING_COMMANDS)) {
    const root = rootOf(workingFolder(command, call.userHome));
    if (root === undefined) continue;
    const proven = new Set(commandsIn(before.get(command)));
    const earlier = { ...call, writes: [], commands: call.commands.slice(0, call.commands.indexOf(command)) };
    for (const check of guard.requires ?? []) {
      let { file, result } = ledger.get(keyOf(guard, check, root));
      for (const happening of happenings(requirement, check, earlier).filter((each) => each.root === root)) {
        if (happening.file !== undefined) [file, result] = [happening.file, "none"];
        else if (result !== "passed") result = proven.has(happening.command) ? "passed" : "hidden";
      }
      if (file !== "" && result !== "passed") return { check, file, result, before: commandLine(command) };
    }
  }
  return undefined;
}

/** The checks that a turn owes at its end, in the worktrees of `folders`, for its edits after `since`. */
export function owedAtFinish({ guard, ledger, rootOf }: Requirement, folders: string[], since: number): Owed[] {
  if (!guard.before?.includes(FINISH)) return [];
  const roots = [...new Set(folders.flatMap((folder) => rootOf(folder) ?? []))];
  return (guard.requires ?? []).flatMap((check) => {
    const standings = roots.map((root) => ledger.get(keyOf(guard, check, root)));
    const owed = standings.find(({ editedAt, result }) => editedAt > since && result !== "passed");
    return owed ? { check, file: owed.file, result: owed.result } : [];
  });
}
