import { join, resolve } from "node:path";
import { listDir, statOf } from "../../lib/files.ts";
import type { Env } from "../../model/event.ts";
import { userHome } from "../../workspace/home.ts";

export function configDir(env: Env): string {
  return join(env.XDG_CONFIG_HOME || join(userHome(env), ".config"), "opencode");
}

export function instructionFiles(root: string, env: Env): string[] {
  const own = join(root, "AGENTS.md");
  return [statOf(own) ? own : join(root, "CLAUDE.md"), join(configDir(env), "AGENTS.md")];
}

/** A build from outside the release channels names its database after its channel. The latest written comes first. */
export function databasePaths(env: Env): [string, ...string[]] {
  const data = join(env.XDG_DATA_HOME || join(userHome(env), ".local", "share"), "opencode");
  if (env.OPENCODE_DB) return [resolve(data, env.OPENCODE_DB)];
  const written = (path: string): number => (statOf(`${path}-wal`) ?? statOf(path))?.mtimeMs ?? 0;
  const [latest = join(data, "opencode.db"), ...others] = listDir(data)
    .filter(({ name }) => /^opencode(?:-.+)?\.db$/.test(name))
    .map(({ name }) => join(data, name))
    .sort((a, b) => written(b) - written(a));
  return [latest, ...others];
}

/** The one that a running agent is using. */
export function databasePath(env: Env): string {
  return databasePaths(env)[0];
}

/** All sessions share one database, so a transcript's path is the database, `#` and the session's id. */
export function transcriptPath(database: string, sessionId: string): string {
  return `${database}#${sessionId}`;
}

/** A path with no session in it is the database alone. */
export function splitTranscriptPath(path: string): { database: string; sessionId?: string } {
  const mark = path.lastIndexOf("#");
  const sessionId = path.slice(mark + 1);
  const namesSession = mark !== -1 && /^[\w-]+$/.test(sessionId);
  return namesSession ? { database: path.slice(0, mark), sessionId } : { database: path };
}
