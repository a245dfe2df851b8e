/** The agent keeps its todos with SQL, in a database beside the transcript. */
import { dirname, join } from "node:path";
import { withDatabase } from "../../lib/sqlite.ts";
import type { Todo } from "../../model/tool.ts";

const BUSY_MS = 300;
const STATUSES: Record<string, string> = { done: "completed", in_progress: "in_progress" };
const QUERY = "SELECT CAST(title AS TEXT) AS text, status FROM todos WHERE title IS NOT NULL ORDER BY rowid LIMIT 500";

export function changesTodos(query: string): boolean {
  return /\btodos\b/i.test(query) && /\b(?:insert|update|delete|replace)\b/i.test(query);
}

/** The list as it is now. Empty where it cannot be read: the agent may do anything to this database. */
export function readTodos(transcript: string): Todo[] {
  try {
    const path = join(dirname(transcript), "session.db");
    const rows = withDatabase(path, { readOnly: true, busyMs: BUSY_MS }, (db) => db.all<Todo>(QUERY));
    return rows.map(({ text, status }) => ({ text, status: STATUSES[status] ?? "pending" }));
  } catch {
    return [];
  }
}
