import { Database } from "bun:sqlite";
import { expect, test } from "bun:test";
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { SYNTHETIC } from "../../src/hosts/synthetic.ts";
import { RECALL_MIGRATIONS } from "../../src/knowledge/recall/store.ts";
import { claudeSession } from "../support/claude.ts";
import { filesUnder, sandbox } from "../support/sandbox.ts";

const ROLLOUT = ".codex/sessions/2026/03/02/rollout-2026-03-02T10-00-00-s1.jsonl";
const texts = (box, query, options) => box.cli(["recall", "--json", query], options).json.map((hit) => hit.text);
const stored = (box) =>
  filesUnder(box.state)
    .map((file) => readFileSync(file, "latin1").toLowerCase())
    .join("\n");
const sessionOn = (box, host, path) =>
  SYNTHETIC[host].syntheticSession({ id: "s1", cwd: box.cwd, transcript: join(box.home, path) });

test.each([
  ["claude-code", ".claude/projects/p/s1.jsonl"],
  ["codex-cli", ROLLOUT],
  ["gemini-cli", ".gemini/tmp/p/chats/session-s1.jsonl"],
  ["opencode", ".local/share/opencode/opencode.db"],
])("what a rewind took back on %s leaves the index", (host, path) => {
  using box = sandbox();
  const session = sessionOn(box, host, path);
  session.prompt("topic drummer");
  session.say("Done.");
  session.prompt("topic xylophonist");
  session.say("Done again.");
  expect(texts(box, "topic")).toHaveLength(2);
  session.rewind();
  session.prompt("topic cellist");
  session.close?.();
  expect(texts(box, "topic").sort()).toEqual(["topic cellist", "topic drummer"]);
  expect(box.cli(["sessions", "--json"]).json).toHaveLength(1);
  expect(stored(box)).not.toContain("xylophon");
});

test("a rollout that Codex has compressed is indexed, once", () => {
  using box = sandbox();
  const session = sessionOn(box, "codex-cli", ROLLOUT);
  session.prompt("topic drummer");
  texts(box, "topic");
  session.say("topic cellist");
  writeFileSync(`${session.transcript}.zst`, Bun.zstdCompressSync(readFileSync(session.transcript)));
  rmSync(session.transcript);
  for (const _ of ["continued", "rebuilt"]) {
    expect(box.cli(["recall", "--json", "--since", "2000-01-01"]).json).toMatchObject([
      { text: "topic cellist" },
      { text: "topic drummer" },
    ]);
    rmSync(join(box.state, "recall.db"));
  }
});

test("private text and what a command printed of a secret are never stored", () => {
  using box = sandbox();
  const session = claudeSession(box);
  session.prompt(`topic <private>${"A long aside. ".repeat(200)}xylophonist</private> goes on`);
  session.shell("cd api\nprintenv DB_PASSWORD", { output: "xylophonist" });
  session.shell(`true ${"x ".repeat(400)}; echo $API_TOKEN`, { output: "xylophonist" });
  expect(texts(box, "topic")).toEqual(["topic [REDACTED] goes on"]);
  expect(texts(box, "printenv")).toEqual(["cd api printenv DB_PASSWORD → ok"]);
  expect(stored(box)).not.toContain("xylophon");
});

test("an index of 0.1.0 keeps the sessions whose transcripts are gone, redacted by today's rules", () => {
  using box = sandbox();
  const live = claudeSession(box, "live");
  live.prompt("topic drummer, and what was clipped");
  mkdirSync(box.state, { recursive: true });
  const db = new Database(join(box.state, "recall.db"));
  db.run(`${RECALL_MIGRATIONS[0]} PRAGMA user_version = 1`);
  const { size, mtimeMs } = statSync(live.transcript);
  const row = db.prepare("INSERT INTO transcripts VALUES (?1, 'claude-code', ?2, ?3, ?4, ?4, ?4, ?5, ?6, '{}')");
  row.run(1, join(box.home, "gone.jsonl"), "gone", box.cwd, mtimeMs, 99);
  row.run(2, live.transcript, "live", box.cwd, mtimeMs, size);
  row.finalize();
  for (const passage of [
    [1, "prompt", "topic c++ <private>xylophonist</private>"],
    [2, "prompt", "topic drummer…"],
    [1, "command", "printenv DB_PASSWORD → ok: xylophonist"],
  ])
    db.run("INSERT INTO passages (transcript, kind, text, time) VALUES (?, ?, ?, 1000)", passage);
  db.close();

  expect(box.cli(["recall", "c++", "--context", "1", "--json"]).json).toMatchObject([
    { session: "gone", text: "topic c++ [REDACTED]", context: { after: [{ text: "printenv DB_PASSWORD → ok" }] } },
  ]);
  expect(texts(box, "drummer")).toEqual(["topic drummer, and what was clipped"]);
  expect(box.cli(["sessions", "--json"]).json).toMatchObject([{ id: "live" }, { id: "gone", peak_fill: null }]);
  expect(stored(box)).not.toContain("xylophon");
});

test("a new redaction pattern reaches what is already stored", () => {
  using box = sandbox();
  claudeSession(box).prompt("topic xylophonist");
  texts(box, "topic");
  writeFileSync(join(box.state, "config.toml"), '[redaction]\npatterns = ["xylo[a-z]+"]\n');
  expect(texts(box, "topic")).toEqual(["topic [REDACTED]"]);
  expect(stored(box)).not.toContain("xylophon");
});

test("while the config has a fault, nothing expires, and recall stays off if it may be off", () => {
  using box = sandbox();
  const config = (text) => writeFileSync(join(box.state, "config.toml"), text);
  const session = claudeSession(box);
  session.prompt("topic drummer");
  const old = new Date(Date.now() - 200 * 86_400_000);
  utimesSync(session.transcript, old, old);
  texts(box, "topic", { env: { TIDEMARK_RECALL_RETENTION_DAYS: "365" } });
  rmSync(session.transcript);
  config('[recall]\nretention_days = "365\n');
  expect(texts(box, "topic")).toEqual(["topic drummer"]);
  claudeSession(box, "new").prompt("topic xylophonist");
  config('profile = "quiet\n[recall]\nenabled = false\n');
  expect(box.cli(["recall", "topic"]).status).toBe(1);
  expect(box.cli(["sessions"]).status).toBe(0);
  expect(stored(box)).not.toContain("xylophon");
});

test("a repository whose folder was renamed keeps its sessions, indexed or not", () => {
  using box = sandbox();
  claudeSession(box, "a").prompt("topic drummer");
  texts(box, "topic");
  claudeSession(box, "b", { cwd: join(box.cwd, "src") }).prompt("topic cellist");
  const cwd = join(box.dir, "renamed");
  renameSync(box.cwd, cwd);
  expect(texts(box, "topic", { cwd }).sort()).toEqual(["topic cellist", "topic drummer"]);
});

test.each([
  ["expires, and a memory store does not", "", [false, false, true, true]],
  ["stays while the settings are in doubt", "[recall\n", [true, true, true, true]],
])("a damaged index that was set aside %s", (_name, config, expected) => {
  using box = sandbox();
  mkdirSync(box.state, { recursive: true });
  writeFileSync(join(box.state, "config.toml"), config);
  const days = {
    "recall.db.damaged-1": 100,
    "recall.db.damaged-1-wal": 100,
    "recall.db.damaged-2": 60,
    "memory.db.damaged-1": 100,
  };
  const paths = Object.entries(days).map(([name, age]) => {
    const [path, time] = [join(box.state, name), new Date(Date.now() - age * 86_400_000)];
    writeFileSync(path, "text");
    utimesSync(path, time, time);
    return path;
  });
  claudeSession(box).start();
  expect(paths.map((path) => existsSync(path))).toEqual(expected);
});
