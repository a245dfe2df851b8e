/** Reads the approved memories that hold in a project, as rules. */

import { statOf } from "../../lib/files.ts";
import { type Database, isBusy, withDatabase } from "../../lib/sqlite.ts";
import type { Rule } from "../../model/rule.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { Memory } from "./memory.ts";
import { identityOf } from "./store/copies.ts";
import { MIGRATIONS } from "./store/schema.ts";

/** It bounds the time that a hook spends on compiling them. */
const MAX_PER_SCOPE = 2000;
/** Enough for another process's commit or recovery, and too short to be noticed. */
const BUSY_MS = 20;
const REPAIR_WAIT_MS = 250;

export interface MemoryRule extends Rule, Pick<Memory, "scope" | "source" | "times_repeated"> {
  /** In days; higher for one that was approved or said later. */
  score: number;
  /** Of its scope, it was approved last. */
  newest: boolean;
}

export interface Memories {
  /** The narrowest scope first, and in each the newest, then by score. */
  rules: MemoryRule[];
  /** How many of each scope are past the limit. */
  unread: Partial<Record<Memory["scope"], number>>;
  /** The identity of the store that they were read from. */
  store?: string;
}

export const NO_MEMORIES: Memories = { rules: [], unread: {} };

type Row = Omit<MemoryRule, "origin" | "paths" | "pinned" | "newest"> & { paths: string; pinned: number };

const APPROVED = "FROM memories WHERE status = 'approved' AND shelf = ?";
const COLUMNS = "uid AS id, id AS number, text, scope, language, source, times_repeated, score, paths, pinned";

export function memoriesIn(db: Database, scopeKeys: string[]): Memories {
  const { rules, unread }: Memories = { rules: [], unread: {} };
  for (const key of scopeKeys) {
    const { total = 0, newest } =
      db.get<{ total: number; newest: number }>(
        `SELECT count(*) AS total, id AS newest, max(approved_at) ${APPROVED}`,
        key,
      ) ?? {};
    const rows = db.all<Row>(
      `SELECT ${COLUMNS} ${APPROVED} AND id IN (
         SELECT id ${APPROVED} ORDER BY id = ? DESC, pinned DESC, source = 'import', score DESC LIMIT ?
       ) ORDER BY id = ? DESC, score DESC, id DESC`,
      ...[key, key, newest ?? 0, MAX_PER_SCOPE, newest ?? 0],
    );
    for (const row of rows) {
      const [paths, pinned] = [JSON.parse(row.paths), row.pinned === 1];
      const language = row.language ?? undefined;
      rules.push({ ...row, origin: "memory", paths, pinned, language, newest: row.number === newest });
    }
    const scope = rows[0]?.scope;
    if (scope && total > rows.length) unread[scope] = (unread[scope] ?? 0) + total - rows.length;
  }
  return { rules, unread, store: identityOf(db) };
}

/** The store itself is opened only to migrate it, to set it aside as damaged, or to read it where nothing can be written. */
export async function readMemories(workspace: Workspace, scopeKeys: string[]): Promise<Memories> {
  const { home } = workspace;
  const path = home.path("memories");
  if (!statOf(path)) return NO_MEMORIES;
  try {
    const memories = withDatabase(
      path,
      { migrations: MIGRATIONS, readOnly: true, busyMs: BUSY_MS },
      (db) => db.version === MIGRATIONS.length && memoriesIn(db, scopeKeys),
    );
    if (memories) return memories;
  } catch (error) {
    if (isBusy(error)) throw error;
  }
  const { withStore } = await import("./store/store.ts");
  return withStore(workspace, ({ db }) => memoriesIn(db, scopeKeys), { busyMs: REPAIR_WAIT_MS });
}
