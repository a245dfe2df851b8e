/** The steps of a migration that SQL cannot do. */
import { REDACTION_VERSION } from "../../../lib/redact.ts";
import type { Database } from "../../../lib/sqlite.ts";
import { FORGOTTEN, forgottenUidsOf, termTokens } from "./hashes.ts";
import { derivedUid } from "./uid.ts";

export function finishMigration(db: Database, from: number): void {
  if (from === 0) db.run("UPDATE about SET redaction = ?", REDACTION_VERSION);
  if (from !== 1) return;
  const given = new Set<string>();
  const rows = db.all<{ id: number; text: string; shelf: string }>(
    "SELECT id, text, shelf FROM memories ORDER BY status != 'approved', created_at, id",
  );
  for (const { id, text, shelf } of rows) {
    const uid = derivedUid(text, shelf, (each) => given.has(each));
    given.add(uid);
    db.run("UPDATE memories SET uid = ?, migrated = 1 WHERE id = ?", uid, id);
  }
  // Format 1 indexed rules under fewer terms.
  for (const { rowid, text, terms } of db.all<{ rowid: number; text: string; terms: string }>(
    "SELECT rowid, text, terms FROM memory_words",
  )) {
    const current = termTokens(text).join(" ");
    if (current !== terms) db.run("UPDATE memory_words SET terms = ? WHERE rowid = ?", current, rowid);
  }
  const gone = db.all<{ mark: string }>("SELECT mark FROM marks GROUP BY mark HAVING max(memory) = ?", FORGOTTEN);
  for (const hash of forgottenUidsOf(gone.map(({ mark }) => mark)))
    db.run("INSERT OR IGNORE INTO marks VALUES (?, ?)", hash, FORGOTTEN);
}
