/** Plans and applies the changes to agents' settings. All files are parsed before any is written. */
import { appendFileSync, mkdirSync, rmdirSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Installer, InstallPlace, SettingsFile, Wiring } from "../../hosts/shared/installer.ts";
import { type EditableFile, openForEdit } from "../../lib/edit-file.ts";
import { pathWithin, peekText, removeFile, writeAtomic } from "../../lib/files.ts";
import { gitDirs } from "../../lib/git.ts";

const BACKUP_SUFFIX = ".tidemark-backup";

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
}

export function planInstall(installer: Installer, place: InstallPlace, wiring: Wiring): Change[] {
  return installer.files(place).flatMap((settings) => {
    const file = openForEdit(settings.path);
    const text = settings.add(file.text, wiring);
    if (text === file.text) return [];
    // The backup is the file as it was without us, so an upgrade leaves it alone.
    const isUntouched = file.text !== undefined && settings.remove(file.text) === file.text;
    return { file, text, backup: isUntouched && !settings.noBackup ? settings.path + BACKUP_SUFFIX : undefined };
  });
}

export function planUninstall(installer: Installer, place: InstallPlace, wiring: Wiring): Change[] {
  return installer.files(place).flatMap((settings): Change[] => {
    const file = openForEdit(settings.path);
    const text = file.text === undefined ? undefined : settings.remove(file.text);
    if (text === file.text) return [];
    const original = originalOf(settings, text, wiring);
    return [
      original === undefined
        ? { file, text, folders: settings.folders }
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

export function applyChanges(changes: Change[], place: InstallPlace): void {
  for (const { file, text, backup, spentBackup, folders = [] } of changes) {
    if (backup && file.bytes) writeAtomic(backup, file.bytes, { durable: true });
    if (text === undefined) removeFile(file.path);
    else file.save(text);
    if (spentBackup) removeFile(spentBackup);
    for (const folder of folders) removeIfEmpty(folder);
    if (place.scope === "project" && text !== undefined)
      keepUncommitted(place.root, [file.path, ...(backup ? [backup] : [])]);
  }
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
    .flatMap((path) => pathWithin(root, path) ?? [])
    .filter((inner) => !present.split("\n").includes(`/${inner}`));
  if (missing.length === 0) return;
  mkdirSync(dirname(exclude), { recursive: true });
  appendFileSync(
    exclude,
    `${present === "" || present.endsWith("\n") ? "" : "\n"}${missing.map((inner) => `/${inner}\n`).join("")}`,
  );
}
