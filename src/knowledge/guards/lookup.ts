/** Finds the guards that a call could trip, without reading guards.toml while it is unchanged. */

import type { Stats } from "node:fs";
import { foldCase } from "../../lib/files.ts";
import { isStillChanging, stampOf } from "../../lib/stamp.ts";
import { fingerprint } from "../../lib/text.ts";
import type { ToolCall } from "../../model/tool.ts";
import { type Call, MAX_COMMAND_LENGTH, readCall } from "../../shell/call.ts";
import { onDisk } from "../../shell/on-disk.ts";
import { cached } from "../../workspace/cache.ts";
import { userHome } from "../../workspace/home.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { readGuardFile } from "./file.ts";
import { fileInForce, type Guard, type GuardScope, guardScopes } from "./guard.ts";
import { keysOfCall, keysOfGuard } from "./keys.ts";

type Guarded = Extract<ToolCall, { kind: "shell" | "write" }>;

interface Source {
  scope: GuardScope;
  path: string;
  stats: Stats;
}

/** A call that needs a closer look. */
export interface Screened {
  tool: Guarded;
  call: Call;
  /** The built-in guard could match it. */
  builtIn: boolean;
  /** The command is too long to be read in full. */
  isCut: boolean;
  /** The guards that could match it, the personal ones first. */
  files: (Source & Indexed)[];
}

/** Six characters a key. Two keys that share a digest cost only a closer look. */
function digestOf(key: string): string {
  return ` ${fingerprint(key).slice(0, 5)}`;
}

function cachedFor<T>({ home }: Workspace, { scope, path, stats }: Source, name: string, compute: () => T): T {
  const key = { name, subject: `${scope} ${path}`, stamp: stampOf(stats), unsettled: isStillChanging(stats) };
  return cached(home, key, compute);
}

function indexed(workspace: Workspace, source: Source): Indexed {
  return cachedFor(workspace, source, "guards", () => {
    const { guards, problems } = readGuardFile(source.path, source.scope);
    const enabled = guards.filter((guard) => guard.enabled);
    return { entries: enabled.map((guard) => ({ guard, keys: keysOfGuard(guard) })), problems };
  });
}

function candidates(workspace: Workspace, source: Source, keys: Set<string>): Indexed {
  let loaded: Indexed | undefined;
  const load = (): Indexed => {
    loaded ??= indexed(workspace, source);
    return loaded;
  };
  const { digests, problems } = cachedFor(workspace, source, "guard-keys", () => ({
    digests: [...new Set(load().entries.flatMap((entry) => entry.keys))].map(digestOf).join(""),
    problems: load().problems,
  }));
  for (const each of keys) {
    if (digests.includes(digestOf(each)))
      return { entries: load().entries.filter((entry) => entry.keys.some((own) => keys.has(own))), problems };
  }
  return { entries: [], problems };
}

interface Indexed {
  entries: { guard: Guard; keys: string[] }[];
  problems: string[];
}

/** The files that exist and apply here, the personal one first. */
function guardFiles(workspace: Workspace): Source[] {
  return guardScopes(workspace).flatMap((scope) => {
    const file = scope === "personal" || workspace.config.enabled ? fileInForce(workspace, scope) : undefined;
    return file ? { scope, ...file } : [];
  });
}

/** The guards that require a check, of any project. */
export function requirementsOf({ workspace }: { workspace: Workspace }): Guard[] {
  return guardFiles(workspace).flatMap((source) =>
    cachedFor(workspace, source, "guards-required", () =>
      indexed(workspace, source).entries.flatMap(({ guard }) => (guard.requires?.length ? guard : [])),
    ),
  );
}

/** Most calls name nothing of ours, and are spared the built-in guard's closer look. */
function mayConcernUs(tool: Guarded, cwd: string, home: string): boolean {
  const isOurs = (text: string): boolean =>
    foldCase(text).includes(foldCase(home)) || foldCase(text).includes(".tidemark");
  if (tool.kind === "write")
    return (
      isOurs(cwd) ||
      tool.paths.map(foldCase).some((path) => path.endsWith(".toml") || path.endsWith(".db") || isOurs(path))
    );
  const { command, folder = "" } = tool;
  const line = foldCase(command);
  const cues = ["tidemark", "TIDEMARK", "guards.toml", "remember", "Remember", "REMEMBER", home];
  return cues.some((cue) => line.includes(foldCase(cue))) || isOurs(cwd) || isOurs(folder);
}

/** Undefined for the usual call, which no guard could match and which brings up no problem. */
export function screen(workspace: Workspace, tool: ToolCall, cwd: string): Screened | undefined {
  if (tool.kind !== "shell" && tool.kind !== "write") return undefined;
  const { config, home, env } = workspace;
  const builtIn = config["guards.builtin"] && mayConcernUs(tool, cwd, home.dir);
  const sources = guardFiles(workspace);
  if (!builtIn && sources.length === 0) return undefined;
  const call = onDisk(readCall(tool, cwd, userHome(env)));
  const keys = keysOfCall(call);
  const files = sources.map((source) => ({ ...source, ...candidates(workspace, source, keys) }));
  const isCut = tool.kind === "shell" && tool.command.length > MAX_COMMAND_LENGTH;
  const isNews = builtIn || isCut || files.some(({ entries, problems }) => entries.length + problems.length > 0);
  return isNews ? { tool, call, builtIn, isCut, files } : undefined;
}
