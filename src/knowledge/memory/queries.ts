/** What the CLI, the MCP server and the dashboard read from the store. */

import { statOf } from "../../lib/files.ts";
import { ftsQuery } from "../../lib/sqlite.ts";
import { type Memory, SCOPES, type Scope, STATUSES, type Status } from "./memory.ts";
import { selectMemories } from "./store/rows.ts";
import type { Store } from "./store/store.ts";

export interface Filter {
  /** Approved ones by default. */
  statuses?: readonly Status[];
  scope?: Scope;
  /** `here` holds in this workspace; `visible`, the default, adds other languages' rules; `all` adds other projects'. */
  reach?: "here" | "visible" | "all";
  limit?: number;
}

function conditions(store: Store, { statuses = ["approved"], scope, reach = "visible" }: Filter): [string, string[]] {
  const among = (column: string): string => `m.${column} IN (SELECT value FROM json_each(?))`;
  const clauses = [among("status"), among("scope")];
  const lists: (readonly string[])[] = [statuses, scope ? [scope] : SCOPES];
  if (reach !== "all") {
    clauses.push(reach === "here" ? among("shelf") : `(m.scope != 'project' OR ${among("project")})`);
    lists.push(reach === "here" ? store.scopeKeys() : store.project.keys);
  }
  return [clauses.join(" AND "), lists.map((list) => JSON.stringify(list))];
}

/** Best first. */
export function listMemories(store: Store, filter: Filter = {}): Memory[] {
  const [where, values] = conditions(store, filter);
  const order = "CASE m.status WHEN 'pending' THEN m.confidence END DESC, m.score DESC, m.id DESC";
  return selectMemories(store, `WHERE ${where} ORDER BY ${order} LIMIT ?`, ...values, filter.limit ?? -1);
}

/** Words that would match most rules. */
const SMALL_WORDS = /\b(?:a|an|the|and|or|of|to|in|on|for|with|is|are|do|does|i|we|how|what|which|should|about)\b/gi;

/** Memories with all of the words, or failing that with any, best first. A word may be the start of one. */
export function searchMemories(store: Store, query: string, filter: Filter = {}): Memory[] {
  const [where, values] = conditions(store, filter);
  const find = (words: string): Memory[] =>
    words === ""
      ? []
      : selectMemories(
          store,
          `JOIN (SELECT rowid AS id, bm25(memory_words) AS fit FROM memory_words WHERE memory_words MATCH ? LIMIT -1) w
           ON w.id = m.id WHERE ${where} ORDER BY w.fit, m.score DESC LIMIT ?`,
          `text: (${words})`,
          ...values,
          filter.limit ?? -1,
        );
  const literal = `WHERE ${where} AND instr(lower(m.text), lower(?)) ORDER BY m.score DESC LIMIT ?`;
  const asTyped = (): Memory[] =>
    query.trim() === "" ? [] : selectMemories(store, literal, ...values, query.trim(), filter.limit ?? -1);
  // The index has no symbols, so that "c++" is only "c" to it, and no words in scripts without spaces.
  const searches = [
    () => (/\w[+#]/.test(query) ? asTyped() : []),
    () => find(ftsQuery(query, "AND", "*")),
    () => find(ftsQuery(query.replace(SMALL_WORDS, " "), "OR", "*")),
  ];
  for (const search of searches) {
    const found = search();
    if (found.length > 0) return found;
  }
  return asTyped();
}

export interface Delivery {
  shown: number;
  left_out: number;
  tokens: number;
}

export interface Stats extends Record<Status, number> {
  /** Of the approved ones. */
  by_scope: Record<Scope, number>;
  projects: number;
  times_shown: number;
  times_repeated: number;
  /** Approved rules that the user had to say again, most often first. */
  most_repeated: Pick<Memory, "id" | "text" | "times_repeated">[];
  here: Delivery & { project: string };
  path: string;
  bytes: number;
}

/** Over the whole store, except for `here`. */
export function memoryStats(store: Store, delivery: Delivery): Stats {
  const { db } = store;
  const figure = (what: string, where: string, ...values: string[]): number =>
    db.get<{ figure: number | null }>(`SELECT ${what} AS figure FROM memories WHERE ${where}`, ...values)?.figure ?? 0;
  const counts = <K extends string>(keys: readonly K[], where: string): Record<K, number> =>
    Object.fromEntries(keys.map((key) => [key, figure("count(*)", where, key)])) as Record<K, number>;
  const approved = "status = 'approved'";
  return {
    ...counts(STATUSES, "status = ?"),
    by_scope: counts(SCOPES, `${approved} AND scope = ?`),
    projects: figure("count(DISTINCT project)", `${approved} AND scope = 'project'`),
    times_shown: figure("sum(times_shown)", approved),
    times_repeated: figure("sum(times_repeated)", approved),
    most_repeated: db.all(
      `SELECT id, text, times_repeated FROM memories WHERE ${approved} AND times_repeated > 0 ORDER BY 3 DESC LIMIT 5`,
    ),
    here: { project: store.project.key, ...delivery },
    path: db.path,
    bytes: statOf(db.path)?.size ?? 0,
  };
}
