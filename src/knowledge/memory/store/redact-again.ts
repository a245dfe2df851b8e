/** When redaction improves, it is applied to what earlier releases stored. */
import { REDACTION_VERSION, redact } from "../../../lib/redact.ts";
import { type Database, wipeDeleted } from "../../../lib/sqlite.ts";
import type { Home } from "../../../workspace/home.ts";
import { changeCopies } from "./copies.ts";
import { termTokens } from "./hashes.ts";

/** Works on a store of any format. Returns whether it found anything. */
function redactRows(db: Database): boolean {
  const secretsIn = (sql: string): [string, string][] =>
    db.all<{ text: string }>(sql).flatMap(({ text }) => {
      const safe = redact(text);
      return safe === text ? [] : [[safe, text]];
    });
  const texts = secretsIn("SELECT text FROM memories");
  const quotes = secretsIn("SELECT DISTINCT quote AS text FROM evidence");
  const earlier = db.version > 1 ? secretsIn("SELECT DISTINCT text FROM earlier_texts") : [];
  for (const [safe, text] of texts) {
    for (const { id } of db.all<{ id: number }>("UPDATE memories SET text = ? WHERE text = ? RETURNING id", safe, text))
      db.run("UPDATE memory_words SET text = ?, terms = ? WHERE rowid = ?", safe, termTokens(safe).join(" "), id);
  }
  for (const pair of quotes) db.run("UPDATE evidence SET quote = ? WHERE quote = ?", ...pair);
  for (const pair of earlier) db.run("UPDATE OR REPLACE earlier_texts SET text = ? WHERE text = ?", ...pair);
  if (texts.length + earlier.length > 0) db.run("INSERT INTO memory_words (memory_words) VALUES ('rebuild')");
  return texts.length + quotes.length + earlier.length > 0;
}

export function redactAgain(home: Home, db: Database): void {
  const isDue = (): boolean => db.get("SELECT 1 FROM about WHERE redaction < ?", REDACTION_VERSION) !== undefined;
  if (!isDue()) return;
  const found = db.transaction(() => {
    if (!isDue()) return false;
    changeCopies(home, redactRows);
    db.run("UPDATE about SET redaction = ?", REDACTION_VERSION);
    return redactRows(db);
  });
  if (found) wipeDeleted(db);
}
