/** The part of the index that a search's filters leave. */

import { resolve } from "node:path";
import { canonicalPath, pathWithin } from "../../lib/files.ts";
import type { Database, SqlValue } from "../../lib/sqlite.ts";
import type { Period } from "./dates.ts";
import { kindOf, type PassageKind, transcriptOf } from "./passage-id.ts";
import type { SessionStats } from "./rank.ts";
import { passagesIn, type Scope, type StoredPassage, scopeClause } from "./store.ts";
import { phraseTerm } from "./terms.ts";

export interface Filters {
  period?: Period;
  kinds?: PassageKind[];
  /** A file or a folder: relative to the project's root, or absolute outside it. */
  file?: string;
  /** Folders whose sessions are left out. */
  hiddenRoots?: string[];
}

export interface Selection {
  sessions: SessionStats[];
  /** The ids of the passages that an FTS5 query matches, in order. Those of other sessions may be among them. */
  holding(match: string): number[];
  /** With a file, its history. Otherwise all passages, or all from `periods`. Newest first. */
  latest(count: number, periods?: Period[], kind?: PassageKind): StoredPassage[];
}

/** A path as the index spells it. */
export function indexedPath(root: string, dir: string, typed: string): string {
  const absolute = resolve(dir, typed);
  return pathWithin(root, absolute) ?? pathWithin(root, canonicalPath(absolute)) ?? absolute;
}

/** Edits and reads of `file` or of what is under it, and commands that name it. Failing those, any path that ends so. */
function touching(db: Database, file: string, inSessions: (id: number) => boolean): StoredPassage[] {
  const sql = "SELECT id, time, passages.text FROM words CROSS JOIN passages ON id = words.rowid WHERE words MATCH ?";
  const candidates = db
    .all<StoredPassage>(sql, phraseTerm(file).match)
    .filter(({ id }) => inSessions(id) && kindOf(id) !== "prompt" && kindOf(id) !== "answer");
  const having = (test: (path: string) => boolean): StoredPassage[] =>
    candidates.filter(({ id, text }) =>
      (kindOf(id) === "command" ? text.split(/[\s"'=:;(),<>|&]+/) : [text]).some((path) => test(`${path}/`)),
    );
  const isUnder = (path: string): boolean => path.replace(/^\.\//, "").startsWith(`${file}/`);
  const exact = having(isUnder);
  // A command may have run in any folder, so a name in one does not show that the root has such a file.
  if (exact.some(({ id }) => kindOf(id) !== "command")) return exact;
  return having((path) => isUnder(path) || path.endsWith(`/${file}/`));
}

function newestFirst(a: StoredPassage, b: StoredPassage): number {
  return b.time - a.time || b.id - a.id;
}

export function select(db: Database, scope: Scope, { period, kinds, file, hiddenRoots = [] }: Filters): Selection {
  const { start, end } = period ?? { start: 0, end: Number.MAX_SAFE_INTEGER };
  const [inScope, ...values] = scopeClause(scope);
  const numbers = (sql: string, ...given: SqlValue[]): number[] =>
    JSON.parse(db.get<{ list: string }>(sql, ...given)?.list ?? "[]");
  let sessions = db.all<SessionStats>(
    `SELECT id, passages, size, started, ended FROM transcripts
     WHERE ${inScope} AND passages > 0 AND ended >= ? AND started < ? AND root NOT IN (SELECT value FROM json_each(?))`,
    ...[...values, start, end, JSON.stringify(hiddenRoots)],
  );
  const ids = new Set(sessions.map(({ id }) => id));
  const touches = file ? touching(db, file, (id) => ids.has(transcriptOf(id))) : undefined;
  if (touches) {
    const touched = new Set(touches.map(({ id }) => transcriptOf(id)));
    sessions = sessions.filter(({ id }) => touched.has(id));
  }
  const isKind = (id: number): boolean => !kinds || kinds.includes(kindOf(id));
  const isWithin = (time: number, periods: Period[]): boolean =>
    periods.some((each) => time >= each.start && time < each.end);

  return {
    sessions,
    holding(match) {
      // One JSON array is several times quicker than a row for each match.
      const matches = "SELECT json_group_array(words.rowid) AS list FROM words";
      const found = period
        ? numbers(
            `${matches} CROSS JOIN passages ON id = words.rowid WHERE words MATCH ? AND time >= ? AND time < ?`,
            ...[match, start, end],
          )
        : numbers(`${matches} WHERE words MATCH ?`, match);
      const kept = kinds ? found.filter(isKind) : found;
      return kept.some((id) => ids.has(transcriptOf(id))) ? kept : [];
    },
    latest(count, periods = [{ start, end }], kind = undefined) {
      const isWanted = ({ id, time }: StoredPassage): boolean =>
        isKind(id) && (!kind || kindOf(id) === kind) && time >= start && time < end && isWithin(time, periods);
      if (touches) return touches.filter(isWanted).sort(newestFirst).slice(0, count);
      const found: StoredPassage[] = [];
      for (const session of sessions.toSorted((a, b) => b.ended - a.ended)) {
        if (session.ended < (found[count - 1]?.time ?? 0)) break;
        if (!periods.some((each) => session.ended >= each.start && session.started < each.end)) continue;
        for (const passage of passagesIn(db, session.id)) if (isWanted(passage)) found.push(passage);
        found.sort(newestFirst).splice(count);
      }
      return found;
    },
  };
}
