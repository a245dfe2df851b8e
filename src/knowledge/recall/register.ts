/** Gives transcripts their rows: which session each is, and which project it belongs to. */

import { basename, isAbsolute } from "node:path";
import { messageOf } from "../../lib/errors.ts";
import { pathWithin, statOf } from "../../lib/files.ts";
import { type Database, isBusy, isDamage } from "../../lib/sqlite.ts";
import type { Runtime } from "../../session/session.ts";
import { readHead } from "../../session/unhooked.ts";
import { identifyProject } from "../../workspace/project-identity.ts";
import { findRoot } from "../../workspace/workspace.ts";
import type { Found } from "./discover.ts";
import { forgottenIn } from "./forgotten.ts";
import { isInScope, type Scope, type TranscriptRow } from "./store.ts";

type Placed = Pick<TranscriptRow, "root" | "project">;

function placeFinder({ workspace: { home, env } }: Runtime, scope: Scope): (cwd: string | undefined) => Placed {
  const known = new Map<string, Placed>();
  /** A folder that is gone cannot say where its root was, but it may lie in one that this project has had. */
  const formerRoot = (cwd: string): string | undefined =>
    statOf(cwd)
      ? undefined
      : scope.keys.find((key) => isAbsolute(key) && !statOf(key) && pathWithin(key, cwd) !== undefined);
  return (cwd) => {
    if (cwd === undefined) return { root: null, project: null };
    const root = known.get(cwd)?.root ?? formerRoot(cwd) ?? findRoot(cwd, env).root;
    const placed = known.get(cwd) ?? { root, project: identifyProject({ home, root }).key };
    known.set(cwd, placed);
    return placed;
  };
}

function nameOf(path: string): string {
  return basename(path).replace(/\.jsonl?$/, "");
}

/** A transcript that its agent has moved keeps its row, so that the session is not there twice. */
function takeOverMoved(db: Database, { host, path }: Found, session: string): void {
  const sql = "SELECT id, path FROM transcripts WHERE session = ? AND host = ? AND path != ?";
  const moved = db
    .all<TranscriptRow>(sql, session, host.name, path)
    .find((row) => nameOf(row.path) === nameOf(path) && !host.transcript.stat(row.path));
  if (moved) db.run("UPDATE OR IGNORE transcripts SET path = ?, progress = NULL WHERE id = ?", path, moved.id);
}

/** Gives each transcript since `oldest` a row, and returns those of this project that have something unread. */
export function register(runtime: Runtime, db: Database, scope: Scope, found: Found[], oldest: number): Found[] {
  const isForgotten = forgottenIn(runtime.workspace.home);
  const placeOf = placeFinder(runtime, scope);
  const columns = "root, project, modified, extent";
  const enter = (each: Found): Placed | undefined => {
    if (isForgotten(each.path)) return undefined;
    const head = readHead(each.host, each.path);
    const session = each.session ?? head.id ?? nameOf(each.path);
    if (isForgotten(session)) return undefined;
    takeOverMoved(db, each, session);
    const { root, project } = placeOf(each.root ?? head.cwd);
    db.run(
      `INSERT INTO transcripts (host, path, session, cwd, ${columns}) VALUES (?, ?, ?, ?, ?, ?, ?, ?)
       ON CONFLICT (path) DO UPDATE SET (session, cwd, ${columns}) =
         (excluded.session, excluded.cwd, excluded.root, excluded.project, excluded.modified, excluded.extent)`,
      ...[each.host.name, each.path, session, head.cwd ?? root, root, project, each.modified],
      root === null ? each.end : -1,
    );
    return { root, project };
  };
  return found.filter((each) => {
    if (each.modified < oldest) return false;
    const row = db.get<TranscriptRow>(`SELECT ${columns} FROM transcripts WHERE path = ?`, each.path);
    const unchanged = row?.extent === each.end && row.modified === each.modified;
    if (row?.root && (!each.root || isInScope(row, scope))) return !unchanged && isInScope(row, scope);
    const placed = unchanged && !each.root ? undefined : tolerating(runtime, () => enter(each));
    return placed !== undefined && isInScope(placed, scope);
  });
}

/** One unreadable transcript must not hide the others. */
export function tolerating<T>(runtime: Runtime, work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (isBusy(error) || isDamage(error)) throw error;
    runtime.log(messageOf(error));
    return undefined;
  }
}

/** A clone joins the project when it gets its remote, which may be after its first session. */
export function refile(runtime: Runtime, db: Database, scope: Scope): void {
  for (const row of db.all<Placed>("SELECT DISTINCT root, project FROM transcripts WHERE root = project")) {
    const { key, place, folder } = identifyProject({ home: runtime.workspace.home, root: row.root ?? scope.root });
    if (key !== row.project && place === folder)
      db.run("UPDATE transcripts SET project = ? WHERE root = ?", key, row.root);
  }
}
