import { expect, test } from "bun:test";
import { appendFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { syntheticSession } from "../../src/hosts/claude-code/synthetic.ts";
import { transcript as reader } from "../../src/hosts/claude-code/transcript.ts";
import { userTextEntries } from "../../src/hosts/claude-code/user-text.ts";
import { applyEntry } from "../../src/session/snapshot/fold.ts";
import { FOLD } from "../../src/session/snapshot/stored.ts";
import { snapshotOf } from "../support/records.ts";

const RUNS = { seed: 2, numRuns: 60 };
const words = fc.constantFrom(
  "Fix the café's login",
  "yes",
  "Don't touch 語.",
  'a "usage" of "compact_boundary"',
  "Shall I?",
);
const used = fc.integer({ min: 1000, max: 190_000 });
const step = fc.oneof(
  words.map((text) => (session) => session.prompt(text)),
  fc.tuple(words, used).map(
    ([text, tokens]) =>
      (session) =>
        session.say(text, tokens),
  ),
  fc.nat(3).map((file) => (session) => session.edit(`f${file}.ts`)),
  fc.tuple(fc.constantFrom("make", "make && tsc"), fc.nat(1), fc.constantFrom(0, 100, 20_000, 300_000)).map(
    ([command, exit, size]) =>
      (session) =>
        session.shell(command, { exit, output: "x".repeat(size) }),
  ),
  words.map((subject) => (session) => session.tool("TaskCreate", { subject })),
  fc.constant((session) => session.compact()),
  fc.constant((session) =>
    session.record({ type: "assistant", isSidechain: true, message: { usage: { input_tokens: 9 } } }),
  ),
  fc.constant((session) => appendFileSync(session.transcript, '\n{"type":"assistant","message":{"usage":\n')),
);

function withTranscript(steps, use) {
  const dir = mkdtempSync(join(tmpdir(), "tidemark-"));
  try {
    const transcript = join(dir, "t.jsonl");
    writeFileSync(transcript, "");
    const session = syntheticSession({ id: "s1", cwd: "/project", transcript });
    for (const play of steps) play(session);
    use(transcript);
  } finally {
    rmSync(dir, { recursive: true });
  }
}

test("the tail agrees with a full parse, however the JSON is spaced", () => {
  const holds = (steps, spaced) =>
    withTranscript(steps, (path) => {
      if (spaced) writeFileSync(path, readFileSync(path, "utf8").replaceAll('":', '": ').replaceAll("\n", "\r\n"));
      expect(reader.tail(path).usage?.tokens ?? null).toBe(snapshotOf(path, "claude-code").context_tokens);
    });
  fc.assert(fc.property(fc.array(step, { maxLength: 25 }), fc.boolean(), holds), RUNS);
});

test("a fold that is stored and carried on at any bytes equals a whole one", () => {
  const holds = (steps, cuts) =>
    withTranscript(steps, (path) => {
      const [whole, bytes] = [snapshotOf(path, "claude-code"), readFileSync(path)];
      let stored = { fold: FOLD.empty(), from: undefined };
      for (const share of [...cuts.toSorted((a, b) => a - b), 1000]) {
        writeFileSync(path, bytes.subarray(0, (bytes.length * share) / 1000));
        const { fold } = stored;
        const from = reader.read(path, (entry, position) => applyEntry(fold, entry, position), { from: stored.from });
        stored = JSON.parse(JSON.stringify({ fold, from }));
      }
      expect(stored.fold.snapshot).toEqual(whole);
    });
  fc.assert(fc.property(fc.array(step, { maxLength: 25 }), fc.array(fc.nat(1000), { maxLength: 6 }), holds), RUNS);
});

test("the host's advice after an approved plan is not the user's", () => {
  const plan = "Implement the following plan:\n\n# Add a limiter";
  const advice =
    "\n\nIf you need specific details from before exiting plan mode, read the full transcript at: /t.jsonl";
  expect(userTextEntries(plan + advice, "typed")).toEqual([{ kind: "prompt", text: plan, via: "typed" }]);
});
