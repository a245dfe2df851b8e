import { Database } from "bun:sqlite";
import { expect, test } from "bun:test";
import fc from "fast-check";
import { RECALL_MIGRATIONS } from "../../src/knowledge/recall/store.ts";
import { indexable, termsOf } from "../../src/knowledge/recall/terms.ts";

test("any text is a valid query, and finds the passage that it was copied from", () => {
  using db = new Database(":memory:");
  db.run(RECALL_MIGRATIONS.join("\n"));
  const syntax = fc.constantFrom(...'"*^-+:(){},\0', " AND ", " OR ", " NOT ", "NEAR(", "text:", " ", "語");
  const text = fc.array(fc.oneof(syntax, fc.string({ unit: "binary", maxLength: 4 }), fc.string()), { maxLength: 8 });
  fc.assert(
    fc.property(text, (parts) => {
      const passage = `anchor ${parts.join("")}`;
      const query = termsOf(passage).map(({ match }) => match);
      db.run("INSERT INTO words (words) VALUES ('delete-all')");
      db.run("INSERT INTO words (rowid, text) VALUES (1, ?)", [
        indexable(passage.toWellFormed().replaceAll("\0", " ")),
      ]);
      expect(
        db.query("SELECT rowid FROM words WHERE words MATCH ?").all(query.map((each) => `(${each})`).join(" AND ")),
      ).toHaveLength(1);
    }),
    { seed: 6, numRuns: 500 },
  );
});
