import { Database } from "bun:sqlite";
import { expect, test } from "bun:test";
import { join } from "node:path";
import { selectMemories } from "../../src/knowledge/memory/store/rows.ts";
import { MIGRATIONS } from "../../src/knowledge/memory/store/schema.ts";
import { withStore } from "../../src/knowledge/memory/store/store.ts";
import { rejectMemory } from "../../src/knowledge/rules/decisions.ts";
import { openWorkspace } from "../../src/workspace/workspace.ts";
import { sandbox } from "../support/sandbox.ts";

/** A store in the format of 0.1.0, with a row for each `[text, status]`. */
function oldStore(box, rules, guards = "") {
  box.write(join(box.state, "guards.toml"), guards);
  using db = new Database(join(box.state, "memory.db"));
  db.run(`${MIGRATIONS[0]} PRAGMA user_version = 1`);
  for (const [text, status = "approved"] of rules) {
    db.run(
      "INSERT INTO memories VALUES (NULL, ?1, 'universal', NULL, NULL, ?2, 1, 'user', 0, 0, ?3, ?3, ?3, 0, 'universal', 1)",
      [text, status, new Date().toISOString()],
    );
  }
  return (use) => withStore(openWorkspace(box.cwd, box.env), use);
}

const everything = (store) => selectMemories(store, "ORDER BY id");

test("a rule that two machines migrate gets one uid, whatever its number", () => {
  using one = sandbox({ git: false });
  using other = sandbox({ git: false });
  const [replaced, first, second] = oldStore(one, [["Use tabs", "replaced"], ["Use tabs"], ["Be brief"]])(everything);
  const there = oldStore(other, [["Be brief."], ["Use tabs"]])(everything);
  expect(there.map(({ uid }) => uid)).toEqual([second.uid, first.uid]);
  expect(new Set([replaced.uid, first.uid, second.uid]).size).toBe(3);
  expect(first).toMatchObject({ id: 2, pinned: false, paths: [] });
});

test("a guard that names a migrated memory by number is still its own, however it was changed", () => {
  using box = sandbox({ git: false });
  const guard = '[[guard]]\nid = "mine"\ncommand = "yarn"\nreason = "No."\nmemory = 1\n';
  const inStore = oldStore(box, [["Use pnpm, not npm"]], guard);
  expect(inStore((store) => rejectMemory(store, 1)).removed_guards).toEqual(["mine"]);
});
