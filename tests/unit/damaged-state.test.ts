/** A journal or a stored snapshot that parses, but holds a wrong type in any one place. */
import { expect, test } from "bun:test";
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { claudeCode as host } from "../../src/hosts/claude-code/host.ts";
import { syntheticSession } from "../../src/hosts/claude-code/synthetic.ts";
import { runEvent } from "../../src/runner/pipelines.ts";
import { openJournal } from "../../src/session/journal.ts";
import { scratchDir } from "../support/scratch.ts";

async function livedIn(dir) {
  const env = { HOME: dir, TIDEMARK_MEMORY_ENABLED: "false", TIDEMARK_QUALITY_ENABLED: "false" };
  const transcript = join(dir, "s1.jsonl");
  const session = syntheticSession({ id: "s1", cwd: dir, transcript });
  async function fire(hook, fields) {
    const event = host.decode(hook, session.payload(hook, fields), env);
    const result = await runEvent({ host, event, env });
    result.confirm();
    return result.output ?? "";
  }
  await fire("prompt", {});
  session.prompt("Fix the exporter. Never touch the schema.");
  await fire("post-tool", session.shell("true", { tokens: 165_000 }));
  const [journal, snapshot] = ["journal.jsonl", "snapshot.json"].map((name) =>
    join(dir, `.tidemark/sessions/claude-code_s1.${name}`),
  );
  const saved = [journal, snapshot, transcript].map((path) => [path, readFileSync(path)]);

  async function expectRecoveryFrom(what, damage) {
    for (const [path, bytes] of saved) writeFileSync(path, bytes);
    damage();
    await fire("pre-compact", {});
    expect(await fire("session-start", { source: "compact" }), what).toContain("Never touch the schema");
    session.compact();
    expect(await fire("post-tool", session.shell("true", { tokens: 145_000 })), what).toContain("WARNING");
  }
  return { journal, snapshot, expectRecoveryFrom };
}

const wrongFor = (value) => [value === null ? [5] : null, typeof value === "string" ? 5 : "x"];

test("in a journal's summary or records, it is mended by the next compaction", async () => {
  using dir = scratchDir();
  const { journal, expectRecoveryFrom } = await livedIn(dir.path);
  const { state } = openJournal(journal);
  const upto = readFileSync(journal).length;
  const lines = [
    ...Object.keys(state).flatMap((key) =>
      wrongFor(state[key]).map((wrong) => ({ k: "state", v: 1, upto, state: { ...state, [key]: wrong } })),
    ),
    { k: "state", v: 1, upto: -10, state },
    { k: "note", type: "next", text: 5 },
    { k: "todos", todos: [null] },
    { k: "reported", reported: { model: 5, size: "x" } },
    { k: "compacted", number: "9" },
    { k: "workflow", workflow: { path: 5, level: "C9" } },
    ...["fill", "delegate", "checkpoint", "claim", "count", "set", "add", "escalated"].map((k) => ({ k })),
  ];
  for (const line of lines.map((each) => JSON.stringify(each)))
    await expectRecoveryFrom(line, () => appendFileSync(journal, `\n${line}\n`));
}, 60_000);

test("in a stored snapshot, the transcript is read again", async () => {
  using dir = scratchDir();
  const { snapshot, expectRecoveryFrom } = await livedIn(dir.path);
  const text = readFileSync(snapshot, "utf8");
  for (const partOf of [(all) => all.cursor, (all) => all.fold, (all) => all.fold.snapshot]) {
    for (const [key, value] of Object.entries(partOf(JSON.parse(text)))) {
      const stored = JSON.parse(text);
      partOf(stored)[key] = Array.isArray(value) ? [null] : [5];
      await expectRecoveryFrom(key, () => writeFileSync(snapshot, JSON.stringify(stored)));
    }
  }
}, 60_000);
