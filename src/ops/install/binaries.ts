import { chmodSync, copyFileSync, linkSync, readFileSync, renameSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { DEFAULT_HOST } from "../../hosts/registry.ts";
import type { Wiring } from "../../hosts/shared/installer.ts";
import { messageOf, UserError } from "../../lib/errors.ts";
import { canonicalPath, listDir, makePrivateDir, removeFile, statOf, writeAtomic } from "../../lib/files.ts";
import type { HostName } from "../../model/event.ts";
import { HOOK_NAMES, HOOKS, type HookName } from "../../model/hooks.ts";
import { INSTALL_MARKER } from "../../workspace/home.ts";

const MOVED_ASIDE = ".old";

/** The hooks with a name of their own, each a link to the one hook program. The end of a session is the CLI's. */
export const HOOK_BINARIES = HOOK_NAMES.filter((hook) => !HOOKS[hook].cliArgs);

export function binaryName(hook?: HookName, platform: string = process.platform): string {
  return `tidemark${hook ? `-${hook}` : ""}${platform === "win32" ? ".exe" : ""}`;
}

export function binDir(home: string): string {
  return join(home, "bin");
}

/** This CLI and the hook binaries beside it: installed name → where it is now. */
export function ownBinaries(): Map<string, string> {
  const cli = canonicalPath(process.execPath);
  if (/^(?:bun|node|deno)(?:\.exe)?$/.test(basename(cli))) {
    throw new UserError("this is tidemark's source, not a binary. Run ./compile.sh, then dist/tidemark.");
  }
  const beside = HOOK_BINARIES.map((hook): [string, string] => [
    binaryName(hook),
    canonicalPath(join(dirname(cli), binaryName(hook))),
  ]);
  return new Map([[binaryName(), cli], ...beside.filter(([, path]) => statOf(path)?.isFile())]);
}

/** The commands for binaries in `dir`. A hook whose binary is not among `available` runs through the CLI. */
export function wiringFor(
  dir: string,
  host: HostName,
  available: string[],
  platform: string = process.platform,
): Wiring {
  const pathOf = (hook?: HookName): string => `${dir}${platform === "win32" ? "\\" : "/"}${binaryName(hook, platform)}`;
  const commandFor = (hook: HookName): string[] => {
    const { cliArgs } = HOOKS[hook];
    if (cliArgs) return [pathOf(), ...cliArgs];
    return available.includes(binaryName(hook, platform)) ? [pathOf(hook)] : [pathOf(), "hook", hook];
  };
  const hostFlag = host === DEFAULT_HOST ? [] : ["--host", host];
  const hooks = Object.fromEntries(HOOK_NAMES.map((hook) => [hook, [...commandFor(hook), ...hostFlag]]));
  return { hooks: hooks as Wiring["hooks"], mcp: [pathOf(), "mcp"] };
}

function sameProgram(one: string, other: string): boolean {
  const [a, b] = [one, other].map((path) => statSync(path, { bigint: true }));
  if (a?.size !== b?.size) return false;
  return (a?.dev === b?.dev && a?.ino === b?.ino) || readFileSync(one).equals(readFileSync(other));
}

/** Equal binaries are installed as one file, even from a folder in which the links have become copies. */
export function placeBinaries(binaries: Map<string, string>, home: string, platform: string = process.platform): void {
  const dir = binDir(home);
  try {
    makePrivateDir(dir);
    const sources = [...binaries.values()];
    const programs = Map.groupBy(binaries, ([, path]) => sources.find((source) => sameProgram(source, path)) ?? path);
    for (const [source, names] of programs) {
      placeProgram(
        source,
        names.map(([name]) => join(dir, name)),
        platform,
      );
    }
    // One that is still running stays, until a later install.
    for (const { name } of listDir(dir)) if (name.endsWith(MOVED_ASIDE)) removeFile(join(dir, name));
    if (!statOf(join(dir, INSTALL_MARKER))) writeAtomic(join(dir, INSTALL_MARKER), "");
  } catch (cause) {
    throw new UserError(
      `${dir}: cannot install the binaries (${messageOf(cause)}). Check its permissions and free space.`,
      { cause },
    );
  }
}

/**
 * Makes every target a hard link to one file, or a copy where links fail. Each is replaced by a rename, so a hook that is
 * running keeps its old file and a new one never sees half of one.
 */
export function placeProgram(source: string, targets: string[], platform: string = process.platform): void {
  let from = source;
  for (const target of targets) {
    if (canonicalPath(target) !== source) place(from, target, platform);
    // The source may be on another disk, where no link reaches.
    from = canonicalPath(target);
  }
}

function place(source: string, target: string, platform: string): void {
  const temporary = `${target}.${process.pid}.tmp`;
  try {
    try {
      // A hard link takes no space and outlives the download.
      linkSync(source, temporary);
    } catch {
      copyFileSync(source, temporary);
      chmodSync(temporary, 0o755);
    }
    if (platform === "win32" && statOf(target)) swap(temporary, target);
    else renameSync(temporary, target);
  } finally {
    removeFile(temporary);
  }
}

/** Windows lets a running program be renamed, but not replaced. */
function swap(replacement: string, target: string): void {
  const aside = `${target}.${Date.now()}${MOVED_ASIDE}`;
  renameSync(target, aside);
  try {
    renameSync(replacement, target);
  } catch (error) {
    renameSync(aside, target);
    throw error;
  }
}
