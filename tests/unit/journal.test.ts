import { expect, test } from "bun:test";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { openJournal } from "../../src/session/journal.ts";
import { applyRecord, stateFrom } from "../../src/session/journal-state.ts";

const record = fc.oneof(
  fc.constant({ k: "prompt" }),
  fc.nat(200_000).map((tokens) => ({ k: "fill", tokens, position: 1 })),
  fc.nat(5).map((number) => ({ k: "compacted", number, position: 1 })),
  fc.constant({ k: "add", slice: "tools", values: { calls: 1 } }),
  fc.nat(4000).map((size) => ({ k: "note", type: "next", text: "x".repeat(size) })),
);

test("the state read from the tail equals a replay of every record, with writers that overlap", () => {
  const holds = (steps) => {
    const dir = mkdtempSync(join(tmpdir(), "tidemark-"));
    const path = join(dir, "journal.jsonl");
    const writers = [openJournal(path), openJournal(path)];
    for (const [writer, reopens, each] of steps) {
      writers[writer].append(each);
      if (reopens) writers[writer] = openJournal(path);
    }
    const journal = openJournal(path);
    const replayed = stateFrom();
    const all = journal.records("prompt", "fill", "compacted", "add", "note");
    for (const each of all) applyRecord(replayed, each);
    rmSync(dir, { recursive: true });
    expect(all).toHaveLength(steps.length);
    expect(journal.state).toEqual(replayed);
  };
  fc.assert(fc.property(fc.array(fc.tuple(fc.nat(1), fc.boolean(), record), { maxLength: 80, size: "max" }), holds), {
    seed: 3,
    numRuns: 40,
  });
});

test("a long state is not written out again with every record", () => {
  const dir = mkdtempSync(join(tmpdir(), "tidemark-"));
  const path = join(dir, "journal.jsonl");
  openJournal(path).append({ k: "set", slice: "long", values: { text: "x".repeat(2000) } });
  for (let tokens = 1; tokens <= 100; tokens++) openJournal(path).append({ k: "fill", tokens, position: 1 });
  const summaries = readFileSync(path, "utf8").split('{"k":"state"').length - 1;
  const { fill } = openJournal(path).state;
  rmSync(dir, { recursive: true });
  expect(fill.tokens).toBe(100);
  expect(summaries).toBeWithin(5, 20);
});
