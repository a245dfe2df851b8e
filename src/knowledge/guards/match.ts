import { isAbsolute } from "node:path";
import { pathWithin } from "../../lib/files.ts";
import type { Arguments } from "../../shell/arguments.ts";
import type { Call, Command } from "../../shell/call.ts";
import { listed } from "../../shell/dialects.ts";
import { workingFolder } from "../../shell/pushes.ts";
import { onlyReads } from "../../shell/read-only.ts";
import { matchesPrefix, readPrefix } from "./commands.ts";
import type { Guard, GuardDraft } from "./guard.ts";
import { caughtPath, covers, type Origins } from "./paths.ts";
import { addsText } from "./text.ts";

const GIT_VERBS_THAT_ALSO_LIST = "stash branch tag remote worktree submodule config";

export interface Match {
  kind: "command" | "path" | "text";
  /** The guard's prefix, glob or text. */
  pattern: string;
  /** The command or the path that it caught. */
  subject: string;
}

export interface Hit extends Match {
  guard: Guard;
}

export function commandLine({ program, args }: Command): string {
  return [program, ...args].join(" ");
}

/** `roots` are the folders that relative globs start from. Past `deadline`, nothing more matches. */
export function matchGuard(guard: GuardDraft, call: Call, roots: string[], deadline = Infinity): Match | undefined {
  const inTime = (): boolean => Date.now() <= deadline;
  const origins = { roots, userHome: call.userHome };
  for (const pattern of call.commands.length > 0 ? guard.commands : []) {
    const prefix = readPrefix(pattern);
    const caught = call.commands.find(
      (command) =>
        inTime() &&
        catchesCommand(prefix, command) &&
        !onlyAsks(prefix, command) &&
        !isExcepted(guard, command) &&
        runsInFolders(guard, command, origins),
    );
    if (caught) return { kind: "command", pattern, subject: commandLine(caught) };
  }
  const { texts, paths, except } = guard;
  for (const glob of texts?.length && paths.length === 0 ? ["**"] : paths) {
    for (const write of call.writes) {
      const { edits = [] } = write;
      const path = inTime() && (!texts?.length || edits.length > 0) && caughtPath(glob, except, write, origins);
      if (!path) continue;
      const subject = pathWithin(roots[0] ?? "", path) || path;
      if (!texts?.length) return { kind: "path", pattern: glob, subject };
      if (!isProjectText(glob, path, roots)) continue;
      const text = texts.find((each) => inTime() && addsText(each, path, edits));
      if (text) return { kind: "text", pattern: text, subject };
    }
  }
  return undefined;
}

/** A scratch file elsewhere may hold anything, and the file that states the ban has to name the text. */
function isProjectText(glob: string, path: string, roots: string[]): boolean {
  const inner = roots.map((root) => pathWithin(root, path)).find(Boolean);
  return inner === undefined ? isAbsolute(glob) || glob[0] === "~" : !inner.startsWith(".tidemark/");
}

export function isExcepted({ except }: GuardDraft, command: Command): boolean {
  return except.some((each) => catchesCommand(readPrefix(each), command));
}

function catchesCommand(prefix: Arguments | undefined, command: Command): boolean {
  // A guard on a bare `pytest` usually asks for `uv run pytest`, so it must not catch that too.
  if (!prefix || (command.viaRunner && prefix.operands.length + prefix.options.length === 0)) return false;
  return matchesPrefix(prefix, command.parsed);
}

/** A ban on `git stash` is none on `git stash list`, nor on `git stash --help`. */
function onlyAsks(prefix: Arguments | undefined, command: Command): boolean {
  const [verb, more] = prefix?.operands ?? [];
  if (command.parsed.options.includes("--help")) return verb !== undefined && !prefix?.options.includes("--help");
  const isBroad = prefix?.options.length === 0 && !more && listed(GIT_VERBS_THAT_ALSO_LIST, verb?.word ?? "-");
  return command.program === "git" && isBroad && onlyReads(command);
}

function runsInFolders({ folders }: GuardDraft, command: Command, origins: Origins): boolean {
  if (!folders?.length) return true;
  const folder = workingFolder(command, origins.userHome);
  const isInside = folder !== undefined && origins.roots.some((root) => pathWithin(root, folder) !== undefined);
  return isInside && folders.some((glob) => covers(glob, folder, origins));
}
