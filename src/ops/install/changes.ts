/** Plans and applies the changes to agents' settings. All files are parsed before any is written. */
import { appendFileSync, mkdirSync, rmdirSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Installer, InstallPlace, SettingsFile, Wiring } from "../../hosts/shared/installer.ts";
import { ChangedMeanwhile, type EditableFile, isWritable, openForEdit } from "../../lib/edit-file.ts";
import { pathWithin, peekText, removeFile, writeAtomic } from "../../lib/files.ts";
import { gitDirs, mainWorktree } from "../../lib/git.ts";
import type { Home } from "../../workspace/home.ts";

const BACKUP_SUFFIX = ".tidemark-backup";
const MAX_ATTEMPTS = 5;

export interface Change {
  file: EditableFile;
  /** Undefined removes the file. */
  text: string | undefined;
  /** Where the file's present content goes first. */
  backup?: string;
  /** A backup that has served its purpose. */
  spentBackup?: string;
  /** Removed afterwards if they are empty. */
  folders?: string[];
  /** The file is read-only and stays as it is. This is our part of it, for the user to add or take out. */
  byHand?: string;
}

export function planInstall(installer: Installer, place: InstallPlace, wiring: Wiring): Change[] {
  const additions = installer.files(place).flatMap((settings): Change[] => {
    const file = openForEdit(settings.path);
    const text = settings.add(file.text, wiring);
    if (text === file.text) return [];
    if (!isWritable(file.path)) return [{ file, text, byHand: settings.add(undefined, wiring) }];
    // The backup is the file as it was without us, so an upgrade leaves it alone.
    const isUntouched = file.text !== undefined && settings.remove(file.text) === file.text;
    return [{ file, text, backup: isUntouched && !settings.noBackup ? settings.path + BACKUP_SUFFIX : undefined }];
  });
  return [...additions, ...planRemoval(installer.formerFiles?.(place) ?? [], wiring)];
}

export function planUninstall(installer: Installer, place: InstallPlace, wiring: Wiring): Change[] {
  return planRemoval([...installer.files(place), ...(installer.formerFiles?.(place) ?? [])], wiring);
}

function planRemoval(files: SettingsFile[], wiring: Wiring): Change[] {
  return files.flatMap((settings): Change[] => {
    const file = openForEdit(settings.path);
    const text = file.text === undefined ? undefined : settings.remove(file.text);
    if (text === file.text) return [];
    if (!isWritable(file.path)) return [{ file, text, byHand: settings.add(undefined, wiring) }];
    const original = originalOf(settings, text, wiring);
    return [
      original === undefined
        ? {
            file,
            text: text && settings.remove(file.text ?? "", peekText(settings.path + BACKUP_SUFFIX)),
            folders: settings.folders,
          }
        : { file, text: original, spentBackup: settings.path + BACKUP_SUFFIX },
    ];
  });
}

/** The backup, if the user has changed nothing since: it also restores the layout and any empty lists. */
function originalOf(settings: SettingsFile, removed: string | undefined, wiring: Wiring): string | undefined {
  try {
    const { text } = openForEdit(settings.path + BACKUP_SUFFIX);
    return text !== undefined && settings.remove(settings.add(text, wiring)) === removed ? text : undefined;
  } catch {
    return undefined;
  }
}

/**
 * Plans and applies while no other tidemark does, and returns what was done. An agent that is running writes its own
 * files too, and takes no lock: the plan is then made again.
 */
export function applyPlan(home: Home, place: InstallPlace, plan: () => Change[]): Change[] {
  if (plan().length === 0) return [];
  return home.withEditLock(home.path("bin"), () => {
    const done: Change[] = [];
    for (let attempt = 1; ; attempt++) {
      try {
        for (const change of plan()) {
          if (change.byHand === undefined) apply(change, place);
          if (!done.some(({ file }) => file.path === change.file.path)) done.push(change);
        }
        return done;
      } catch (error) {
        if (!(error instanceof ChangedMeanwhile) || attempt === MAX_ATTEMPTS) throw error;
      }
    }
  });
}

function apply({ file, text, backup, spentBackup, folders = [] }: Change, place: InstallPlace): void {
  if (backup && file.bytes) writeAtomic(backup, file.bytes, { durable: true });
  if (text === undefined) removeFile(file.path);
  else file.save(text);
  if (spentBackup) removeFile(spentBackup);
  for (const folder of folders) removeIfEmpty(folder);
  if (place.scope === "project" && text !== undefined)
    keepUncommitted(place.root, [file.path, ...(backup ? [backup] : [])]);
}

function removeIfEmpty(folder: string): void {
  try {
    rmdirSync(folder);
  } catch {
    // It holds something of the user's.
  }
}

/** They hold this machine's paths, so they are excluded in the clone alone. */
function keepUncommitted(root: string, paths: string[]): void {
  const dirs = gitDirs(root);
  if (!dirs) return;
  const exclude = join(dirs.common, "info", "exclude");
  const present = peekText(exclude) ?? "";
  const missing = paths
    .flatMap((path) => pathWithin(root, path) ?? pathWithin(mainWorktree(root), path) ?? [])
    .filter((inner) => !present.split("\n").includes(`/${inner}`));
  if (missing.length === 0) return;
  mkdirSync(dirname(exclude), { recursive: true });
  appendFileSync(
    exclude,
    `${present === "" || present.endsWith("\n") ? "" : "\n"}${missing.map((inner) => `/${inner}\n`).join("")}`,
  );
}
