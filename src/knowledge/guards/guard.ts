import { join } from "node:path";
import type { Workspace } from "../../workspace/workspace.ts";

export const GUARDS_VERSION = 1;
export const MAX_PATTERN_LENGTH = 300;

/** What a guard does, before it has a place in a file. */
export interface GuardDraft {
  /** Command prefixes, such as `git push --force`. */
  commands: string[];
  /** Globs that must not be written to. */
  paths: string[];
  /** Prefixes and globs that pass all the same. */
  except: string[];
  /** Tells the agent what to do instead. */
  reason: string;
  action: "refuse" | "warn";
}

export type GuardScope = "personal" | "team";

export interface Guard extends GuardDraft {
  id: string;
  scope: GuardScope | "built-in";
  enabled: boolean;
  /** The memory that it enforces, and goes away with. */
  memory?: number;
  /** It holds only in the project with this key. */
  project?: string;
}

export function guardsFile({ home, root }: Workspace, scope: GuardScope): string {
  return scope === "personal" ? home.path("guards") : join(root, ".tidemark", "guards.toml");
}

/** The personal file first. In the user's home folder the two files are one. */
export function guardScopes(workspace: Workspace): GuardScope[] {
  return guardsFile(workspace, "team") === guardsFile(workspace, "personal") ? ["personal"] : ["personal", "team"];
}
