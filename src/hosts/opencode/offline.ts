/**
 * Once any plugin exists, the host's start waits for an npm install in each of its config folders, and offline that
 * retries for 70 s. Without the retries it fails at once, and online it still installs all that the user needs.
 */
import { join, relative } from "node:path";
import { peekText } from "../../lib/files.ts";
import type { SettingsFile } from "../shared/installer.ts";

const NO_RETRIES = "fetch-retries=0";
const MARK = "# tidemark: do not retry when offline, for ";
const EMPTY_PACKAGE = '{ "description": "Makes npm read the .npmrc in this folder." }\n';

/** Several installs can need one folder, so each has lines of its own, which name its plugin. */
function npmrc(dir: string, plugin: string): SettingsFile {
  const own = `${MARK}${JSON.stringify(relative(dir, plugin))}\n${NO_RETRIES}\n`;
  return {
    path: join(dir, ".npmrc"),
    // At the top, so that the user's own setting, which comes later, wins.
    add: (text = "") => (text.includes(own) ? text : own + text),
    remove: (text) => (text === own ? undefined : text.replace(own, "")),
    noBackup: true,
  };
}

/** Without one, npm takes the settings of the nearest project above. Once the host has written to it, it is the host's. */
function packageFile(dir: string, isShared: () => boolean): SettingsFile {
  return {
    path: join(dir, "package.json"),
    add: (text) => text ?? EMPTY_PACKAGE,
    remove: (text) => (text === EMPTY_PACKAGE && !isShared() ? undefined : text),
  };
}

export function offlineFiles(dir: string, plugin: string): SettingsFile[] {
  const settings = npmrc(dir, plugin);
  const isShared = (): boolean => settings.remove(peekText(settings.path) ?? "")?.includes(MARK) ?? false;
  return [settings, packageFile(dir, isShared)];
}
