import { join } from "node:path";
import { canonicalPath, statOf } from "../lib/files.ts";
import { findUp } from "../lib/git.ts";
import { useExtraSecretPatterns } from "../lib/redact.ts";
import type { Env } from "../model/event.ts";
import { type LoadedConfig, loadConfig } from "./config/load.ts";
import { type Home, homeFor, userHome } from "./home.ts";

/** Where a hook or a command runs, and the settings that hold there. */
export interface Workspace extends LoadedConfig {
  env: Env;
  home: Home;
  /** The worktree's top folder; outside git, the folder that holds `.tidemark`, or else the starting one. */
  root: string;
  inGit: boolean;
}

export function findRoot(dir: string, env: Env): { root: string; inGit: boolean } {
  const start = canonicalPath(dir);
  const repository = findUp(start, (candidate) => statOf(join(candidate, ".git")) !== undefined);
  if (repository) return { root: repository, inGit: true };
  const personal = [homeFor(env).dir, join(userHome(env), ".tidemark")];
  const marked = findUp(start, (candidate) => {
    const folder = join(candidate, ".tidemark");
    return !personal.includes(folder) && statOf(folder) !== undefined;
  });
  return { root: marked ?? start, inGit: false };
}

export function openWorkspace(dir: string, env: Env, options: { readOnly?: boolean } = {}): Workspace {
  const home = homeFor(env, options.readOnly);
  const { root, inGit } = findRoot(dir, env);
  const loaded = loadConfig({ home, root, env });
  useExtraSecretPatterns(loaded.config["redaction.patterns"]);
  return { ...loaded, env, home, root, inGit };
}
