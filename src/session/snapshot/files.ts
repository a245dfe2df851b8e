/** Folds the files that the agent read and edited, with its tools or in the shell. */
import { isAbsolute, join } from "node:path";
import { pathWithin } from "../../lib/files.ts";
import type { Call } from "../../shell/call.ts";
import { checksOf } from "../../shell/checks.ts";
import { inlineScriptOf } from "../../shell/inline-scripts.ts";
import { looksLikeFile, readsOf } from "../../shell/reads.ts";
import { noteEdit } from "./goal.ts";
import { KEPT } from "./limits.ts";
import { pushCapped, type Snapshot } from "./snapshot.ts";
import type { Fold } from "./stored.ts";

function absolute({ cwd }: Snapshot, path: string): string {
  return cwd && !isAbsolute(path) && path[1] !== ":" ? join(cwd, path) : path;
}

function use({ working_files }: Snapshot, path: string, edited: boolean): void {
  const at = working_files.findLastIndex((file) => file.path === path);
  const known = at === -1 ? undefined : working_files.splice(at, 1)[0];
  const file = { path, edited: edited || known?.edited === true, uses: (known?.uses ?? 0) + 1 };
  pushCapped(working_files, file, KEPT.workingFiles);
}

/** A search names its folder where a read names its file. */
export function addReads(snapshot: Snapshot, paths: string[]): void {
  for (const path of paths.filter(looksLikeFile)) use(snapshot, absolute(snapshot, path), false);
}

export function addEdits(fold: Fold, paths: string[]): void {
  const { snapshot } = fold;
  if (paths.length === 0) return;
  fold.onlyInherited = false;
  for (const path of paths.map((given) => absolute(snapshot, given))) {
    const known = snapshot.files_edited.indexOf(path);
    if (known !== -1) snapshot.files_edited.splice(known, 1);
    pushCapped(snapshot.files_edited, path, KEPT.files);
    use(snapshot, path, true);
  }
  noteChange(fold);
}

function noteChange(fold: Fold): void {
  const { snapshot } = fold;
  for (const check of snapshot.checks) check.edited_since = true;
  for (const failure of snapshot.failing) failure.changed_since = true;
  noteEdit(fold);
}

/** `ran` is the part of the line that is known to have run. A log, or a scratch file outside the project, is no edit. */
export function addShellFiles(fold: Fold, ran: Call): void {
  const { snapshot } = fold;
  addReads(snapshot, readsOf(ran));
  const inProject = (path = ""): string[] => (path && pathWithin(snapshot.cwd ?? ran.cwd, path) ? [path] : []);
  if (ran.commands.some((command) => inlineScriptOf(command)?.writes.includes(undefined))) noteChange(fold);
  if (ran.writes.length === 0) return;
  // What a formatter rewrites has not changed for the tests that ran before it.
  const checking = checksOf(ran).map(({ command }) => command.source);
  const writes = ran.commands.flatMap(({ source, writes }) => (checking.includes(source) ? [] : writes));
  for (const { path, removes, keepsContent, search } of writes) {
    if (keepsContent || search || /[*?$]|\.log$/.test(path)) continue;
    if (removes)
      snapshot.working_files = snapshot.working_files.filter((file) => pathWithin(path, file.path) === undefined);
    else if (looksLikeFile(path)) addEdits(fold, inProject(path));
  }
}
