import { expect, test } from "bun:test";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ftsQuery, withDatabase } from "../../src/lib/sqlite.ts";
import { sandbox } from "../support/sandbox.ts";

const migrations = ["CREATE TABLE t (a)", "ALTER TABLE t ADD COLUMN b"];

test("creates a private database in WAL mode, and applies only the missing migrations", () => {
  using box = sandbox({ git: false });
  const path = join(box.state, "a.db");
  withDatabase(path, { migrations: migrations.slice(0, 1) }, (db) => db.run("INSERT INTO t VALUES (?)", 1));
  withDatabase(path, { migrations }, (db) => {
    expect(db.all("SELECT * FROM t")).toEqual([{ a: 1, b: null }]);
    expect(db.get("PRAGMA journal_mode")).toEqual({ journal_mode: "wal" });
    for (const file of [path, `${path}-wal`]) expect(statSync(file).mode & 0o777).toBe(0o600);
  });
});

test("refuses a newer format and leaves its bytes alone", () => {
  using box = sandbox({ git: false });
  const path = join(box.state, "a.db");
  withDatabase(path, { migrations }, () => {});
  const before = readFileSync(path);
  expect(() => withDatabase(path, { migrations: migrations.slice(0, 1) }, () => {})).toThrow(
    /a\.db: written by a newer/,
  );
  expect(readFileSync(path)).toEqual(before);
});

test.each([
  ["its header", 0],
  ["a table's page", 4096],
])("sets a file aside with damage in %s, but never when only reading", (_where, offset) => {
  using box = sandbox({ git: false });
  const path = join(box.state, "a.db");
  withDatabase(path, { migrations }, (db) => db.run("INSERT INTO t VALUES (1, 2)"));
  const damaged = readFileSync(path).fill(0x55, offset, offset + 4096);
  writeFileSync(path, damaged);
  const rows = (db) => db.all("SELECT * FROM t");
  expect(() => withDatabase(path, { migrations, readOnly: true }, rows)).toThrow(/damaged/);
  const moved = [];
  expect(withDatabase(path, { migrations, onSetAside: (to) => moved.push(to) }, rows)).toEqual([]);
  expect(moved.map((file) => readFileSync(file))).toEqual([damaged]);
});

test("a failed transaction changes nothing, and a held lock is an error that names the file", () => {
  using box = sandbox({ git: false });
  const path = join(box.state, "a.db");
  withDatabase(path, { migrations }, (db) => {
    const write = () => {
      db.run("INSERT INTO t VALUES (1, 2)");
      withDatabase(path, { migrations, busyMs: 10 }, (other) => other.transaction(() => undefined));
    };
    expect(() => db.transaction(write)).toThrow(/a\.db: database is locked\. Another process/);
    expect(db.all("SELECT * FROM t")).toEqual([]);
  });
});

test("search words stay words", () => {
  expect(ftsQuery('NOT "a" b* (c:ü)', "OR")).toBe('"not" OR "a" OR "b" OR "c" OR "ü"');
  expect(ftsQuery("*** ", "AND")).toBe("");
});
