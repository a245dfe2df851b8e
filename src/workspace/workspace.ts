import { realpathSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { statOf } from "../lib/files.ts";
import { findUp } from "../lib/git.ts";
import { useExtraSecretPatterns } from "../lib/redact.ts";
import type { Env } from "../model/event.ts";
import { type LoadedConfig, loadConfig } from "./config/load.ts";

/** Where a hook or a command runs, and the settings that hold there. */
export interface Workspace extends LoadedConfig {
  env: Env;
  /** `$TIDEMARK_HOME`. */
  home: string;
  /** The worktree's top folder; outside git, the folder that holds `.tidemark`, or else the starting one. */
  root: string;
  inGit: boolean;
  /** Nothing may be stored: `explain` runs the hooks' own code this way. */
  readOnly: boolean;
}

export function userHome(env: Env): string {
  return env.HOME || env.USERPROFILE || "/nonexistent";
}

export function tidemarkHome(env: Env): string {
  return env.TIDEMARK_HOME ? resolve(env.TIDEMARK_HOME) : join(userHome(env), ".tidemark");
}

/** In `bin/`, beside the installed binaries. */
export const HOME_MARK = ".tidemark-bin";

/** This process's variables. A binary installed in a home of the user's choosing finds that home without one. */
export function processEnv(): Env {
  const { env, execPath } = process;
  const bin = dirname(execPath);
  if (env.TIDEMARK_HOME || dirname(bin) === tidemarkHome(env) || !statOf(join(bin, HOME_MARK))) return env;
  return { ...env, TIDEMARK_HOME: dirname(bin) };
}

/** Hosts and shells spell one folder in several ways when links lead to it. */
export function canonicalPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return resolve(path);
  }
}

export function findRoot(dir: string, env: Env): { root: string; inGit: boolean } {
  const start = canonicalPath(dir);
  const repository = findUp(start, (candidate) => statOf(join(candidate, ".git")) !== undefined);
  if (repository) return { root: repository, inGit: true };
  const personal = [tidemarkHome(env), join(userHome(env), ".tidemark")];
  const marked = findUp(start, (candidate) => {
    const folder = join(candidate, ".tidemark");
    return !personal.includes(folder) && statOf(folder) !== undefined;
  });
  return { root: marked ?? start, inGit: false };
}

export function openWorkspace(dir: string, env: Env, options: { readOnly?: boolean } = {}): Workspace {
  const home = tidemarkHome(env);
  const { root, inGit } = findRoot(dir, env);
  const { config, origins, problems, projectDir } = loadConfig({ home, root, env });
  useExtraSecretPatterns(config["redaction.patterns"]);
  return { config, origins, problems, projectDir, env, home, root, inGit, readOnly: options.readOnly ?? false };
}
