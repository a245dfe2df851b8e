import { describe, expect, test } from "bun:test";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import * as claude from "../../src/hosts/claude-code/synthetic.ts";
import * as codex from "../../src/hosts/codex-cli/synthetic.ts";
import * as copilot from "../../src/hosts/copilot-cli/synthetic.ts";
import * as gemini from "../../src/hosts/gemini-cli/synthetic.ts";
import * as qwen from "../../src/hosts/qwen-code/synthetic.ts";
import { detectHost, hostNamed } from "../../src/hosts/registry.ts";
import { scratchDir } from "../support/scratch.ts";

const LOOKALIKES = [
  '"type":"compacted"',
  '{"type":"token_count"}',
  '"toolCalls"',
  '"usage"',
  "é\n☃",
  "x".repeat(20_000),
];
const text = fc.oneof(fc.string(), fc.constantFrom(...LOOKALIKES)).map((words) => `typed ${words}.`);
const tokens = fc.integer({ min: 1000, max: 200_000 });
const steps = fc.array(
  fc.oneof(
    fc.tuple(fc.constant("prompt"), text),
    fc.tuple(fc.constant("say"), text, tokens),
    fc.tuple(fc.constant("edit"), fc.constant("a.ts"), tokens),
    fc.tuple(fc.constant("shell"), text, fc.record({ exit: fc.nat(2), output: text, tokens })),
    fc.tuple(fc.constant("compact")),
  ),
  { minLength: 1, maxLength: 12 },
);

const LAYOUTS = {
  compact: (record) => JSON.stringify(record),
  spaced: (record) => JSON.stringify(record, null, 1).replace(/,\n */g, ", ").replace(/\n */g, ""),
  reversed: (record) => `${JSON.stringify(Object.fromEntries(Object.entries(record).reverse()))}\r`,
};

describe.each([
  ["claude-code", claude],
  ["codex-cli", codex],
  ["gemini-cli", gemini],
  ["copilot-cli", copilot],
  ["qwen-code", qwen],
])("%s", (name, { syntheticSession }) => {
  const reader = hostNamed(name).transcript;

  function entriesOf(path, options) {
    const entries = [];
    const cursor = reader.read(path, (entry) => entries.push(entry), options);
    return { entries, cursor };
  }

  function forAnySession(check) {
    const property = fc.property(
      steps,
      fc.constantFrom(...Object.keys(LAYOUTS)),
      fc.nat(),
      (script, layout, number) => {
        using dir = scratchDir();
        const transcript = join(dir.path, "transcript.jsonl");
        let clock = 1_800_000_000_000;
        const session = syntheticSession({ id: "s", cwd: "/p", transcript, now: () => clock++ });
        for (const [step, ...args] of script) session[step](...args);
        const records = readFileSync(transcript, "utf8").trimEnd().split("\n");
        writeFileSync(transcript, records.map((line) => `${LAYOUTS[layout](JSON.parse(line))}\n`).join(""));
        check(transcript, script, number);
      },
    );
    fc.assert(property, { seed: 5, numRuns: 60 });
  }

  test("the tail agrees with a full read", () =>
    forAnySession((path) => {
      const last = entriesOf(path).entries.findLast(({ kind }) => kind === "usage" || kind === "compaction");
      const { usage, compacted = false } = reader.tail(path);
      expect([usage?.tokens, usage?.size, compacted]).toEqual([last?.tokens, last?.size, last?.kind === "compaction"]);
    }));

  test("it is recognised, and both kinds of read find each prompt once", () =>
    forAnySession((path, script) => {
      expect(detectHost(path).name).toBe(name);
      for (const want of ["all", "prompts"]) {
        const prompts = entriesOf(path, { want }).entries.filter(({ kind }) => kind === "prompt");
        expect(prompts.map(({ text }) => text)).toEqual(
          script.flatMap(([step, text]) => (step === "prompt" ? text : [])),
        );
      }
    }));

  test("a value of the wrong kind does not stop a read", () =>
    forAnySession((path, _script, number) => {
      const odd = [null, [], 1, { toString: 1 }, [{ toString: 1 }]][number % 5];
      const records = readFileSync(path, "utf8").trimEnd().split("\n");
      const spoilt = (record, at) => {
        let place = 0;
        return JSON.stringify(JSON.parse(record), (key, value) => (key !== "" && place++ === at ? odd : value));
      };
      const lines = records.flatMap((record) => Array.from({ length: 30 }, (_, at) => spoilt(record, at)));
      writeFileSync(path, `${lines.filter((line) => line.length < 5000).join("\n")}\n`);
      expect(entriesOf(path).cursor.done).toBe(true);
    }));

  test("a read that stops at any byte and carries on equals a whole one, and stores no text", () =>
    forAnySession((path, _script, number) => {
      const [bytes, whole] = [readFileSync(path), entriesOf(path)];
      writeFileSync(path, bytes.subarray(0, number % bytes.length));
      const first = entriesOf(path);
      const stored = JSON.stringify(first.cursor);
      writeFileSync(path, bytes);
      expect([...first.entries, ...entriesOf(path, { from: JSON.parse(stored) }).entries]).toEqual(whole.entries);
      expect(stored).not.toContain("typed");
    }));
});
