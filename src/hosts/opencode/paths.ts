import { join, resolve } from "node:path";
import type { Env } from "../../model/event.ts";
import { userHome } from "../../workspace/home.ts";

export function configDir(env: Env): string {
  return join(env.XDG_CONFIG_HOME || join(userHome(env), ".config"), "opencode");
}

export function databasePath(env: Env): string {
  const data = join(env.XDG_DATA_HOME || join(userHome(env), ".local", "share"), "opencode");
  return resolve(data, env.OPENCODE_DB || "opencode.db");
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
