import { expect, test } from "bun:test";
import { mkdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { SYNTHETIC } from "../../src/hosts/synthetic.ts";
import { claudeSession } from "../support/claude.ts";
import { DIST, filesUnder, sandbox } from "../support/sandbox.ts";

const DAY = 86_400_000;
const hits = (box, query, options) => box.cli(["recall", "--json", "--", query], options).json;
const texts = (...args) => hits(...args).map((hit) => hit.text);
const stored = (box) =>
  filesUnder(box.state)
    .map((file) => readFileSync(file, "latin1"))
    .join("\n");

test("finds prompts, answers, commands with their outcome and files, from before the install", () => {
  using box = sandbox();
  const session = claudeSession(box, "old", { now: () => Date.parse("2026-03-02T14:05:00Z") });
  session.prompt("Add retries to the uploader");
  session.edit("src/uploader.ts");
  session.edit("src/uploader.ts");
  session.shell("npm test uploader", { exit: 1, output: "ran 4\nTypeError: delay is not a function\ndone" });
  session.say("The uploader now backs off.");

  const found = hits(box, "uploader");
  expect(found.map(({ kind, text }) => [kind, text])).toEqual([
    ["prompt", "Add retries to the uploader"],
    ["answer", "The uploader now backs off."],
    ["command", "npm test uploader → failed, exit 1: TypeError: delay is not a function"],
    ["edit", "src/uploader.ts"],
  ]);
  expect(found[0]).toMatchObject({ session: "old", host: "claude-code", time: "2026-03-02T14:05:00.000Z" });
  expect(box.cli(["recall", "retry"]).stdout).toBe(
    "2026-03-02 14:05 UTC, claude-code old, user said\n  Add retries to the uploader\n",
  );
  expect(statSync(join(box.state, "recall.db")).mode & 0o777).toBe(0o600);
});

test("follows the current session through a compaction, wherever its transcript is", () => {
  using box = sandbox();
  const session = claudeSession(box, "now", { transcript: join(box.dir, "elsewhere.jsonl") });
  session.submit("The staging port is 8443");
  expect(texts(box, "staging")).toEqual(["The staging port is 8443"]);
  session.compaction();
  session.say("Staging is up.");
  session.shell("tidemark recall staging");
  expect(texts(box, "staging")).toEqual(["The staging port is 8443", "Staging is up."]);
});

test.each([
  ["claude-code", ".claude/projects/p/s1.jsonl"],
  ["codex-cli", ".codex/sessions/2026/03/02/rollout-s1.jsonl"],
  ["gemini-cli", ".gemini/tmp/p/chats/session-s1.jsonl"],
  ["opencode", ".local/share/opencode/opencode.db"],
])("reads %s where it keeps its sessions, piece by piece, and forgets it", (host, path) => {
  using box = sandbox();
  const session = SYNTHETIC[host].syntheticSession({ id: "s1", cwd: box.cwd, transcript: join(box.home, path) });
  session.prompt("Fix the walrus");
  session.edit("src/walrus.ts");
  expect(hits(box, "walrus")).toMatchObject([{ host, session: "s1", kind: "prompt" }, { text: "src/walrus.ts" }]);
  session.shell("make walrus", { exit: 2, output: "error: no rule" });
  session.say("The walrus has no rule.");
  session.close?.();
  expect(texts(box, "walrus")).toEqual([
    "Fix the walrus",
    "The walrus has no rule.",
    "make walrus → failed, exit 2: error: no rule",
    "src/walrus.ts",
  ]);
  box.cli(["recall", "--forget-session", "s1"]);
  expect(texts(box, "walrus")).toEqual([]);
});

test("covers the project's worktrees and subfolders, and no other project", () => {
  using box = sandbox();
  const [tree, other] = [join(box.dir, "tree"), join(box.dir, "other")];
  box.git("worktree", "add", "-q", tree);
  mkdirSync(other);
  claudeSession(box, "a", { cwd: tree }).prompt("walrus in a worktree");
  claudeSession(box, "b", { cwd: join(box.cwd, "src") }).prompt("walrus in a subfolder");
  claudeSession(box, "c", { cwd: other }).prompt("walrus of a stranger");
  expect(texts(box, "walrus").sort()).toEqual(["walrus in a subfolder", "walrus in a worktree"]);
  expect(stored(box)).not.toContain("stranger");
  expect(texts(box, "walrus", { cwd: other })).toEqual(["walrus of a stranger"]);
  box.git("remote", "add", "origin", "https://example.com/team/api.git");
  expect(texts(box, "walrus")).toHaveLength(2);
});

test.each([
  ["a stem", "migrating", true],
  ["a phrase", '"orders table"', true],
  ["a phrase out of order", '"table orders"', false],
  ["a word's start", "postg*", true],
  ["a question", "when did we decide to migrate the orders?", true],
  ["mostly unknown words", "orders zebra okapi gnu", false],
  ["part of an identifier", "schema", true],
  ["a whole identifier", "dropschemalock", true],
  ["no accent", "cafe", true],
  ["a word of an unspaced script", "数据库", true],
  ["FTS5 syntax", 'orders AND NOT (text: "', false],
  ["only punctuation", "*^-", false],
])("a query with %s", (_name, query, found) => {
  using box = sandbox({ git: false });
  claudeSession(box).prompt("Migrate the orders table of the café to Postgres with dropSchemaLock. 迁移数据库表");
  expect(hits(box, query)).toHaveLength(found ? 1 : 0);
});

test("a result is the part of a long message around the match", () => {
  using box = sandbox();
  claudeSession(box).say(`${"Some filler here. ".repeat(300)}The timeout is 45 seconds. ${"More filler. ".repeat(99)}`);
  const [text] = texts(box, "timeout");
  expect(text).toContain("The timeout is 45 seconds.");
  expect(text.length).toBeLessThanOrEqual(280);
});

test("stores no secret and no terminal control", () => {
  using box = sandbox();
  const secret = ["ghp", "Zq8".repeat(12)].join("_");
  const session = claudeSession(box);
  session.prompt(`deploy with ${secret} \u001b]0;title\u0007`);
  session.shell(`deploy --token ${secret}`, { exit: 1, output: `\u001b[31mError: bad ${secret}` });
  const { stdout } = box.cli(["recall", "deploy"]);
  expect(stdout).toContain("Error: bad [REDACTED]");
  expect(stdout).not.toContain("\u001b");
  expect(stored(box).toLowerCase()).not.toContain("zq8zq8");
});

test("a forgotten session leaves no byte, and stays forgotten when it grows or the index is rebuilt", () => {
  using box = sandbox();
  const [gone, kept] = [claudeSession(box, "gone-1234"), claudeSession(box, "kept")];
  gone.prompt("topic xylophonist");
  kept.prompt("topic drummer");
  expect(texts(box, "topic")).toHaveLength(2);
  expect(box.cli(["recall", "--forget-session", "gone", "--json"]).json).toEqual({ forgotten: ["gone-1234"] });
  expect(stored(box)).not.toMatch(/xylophon|gone-1234/);
  gone.say("topic xylophonist again");
  expect(texts(box, "topic")).toEqual(["topic drummer"]);
  rmSync(join(box.state, "recall.db"));
  expect(texts(box, "topic")).toEqual(["topic drummer"]);
  expect(box.cli(["recall", "--forget-session", "nobody"])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("no session"),
  });
});

test("forgetting a project covers sessions that were never indexed, and spares new ones", () => {
  using box = sandbox();
  claudeSession(box, "a").prompt("topic xylophonist");
  hits(box, "topic");
  claudeSession(box, "b").prompt("topic xylophonist two");
  expect(box.cli(["recall", "--forget-project", "--json"]).json.forgotten.sort()).toEqual(["a", "b"]);
  claudeSession(box, "c").prompt("topic drummer");
  expect(texts(box, "topic")).toEqual(["topic drummer"]);
  expect(stored(box)).not.toContain("xylophon");
});

test("a session outlives its transcript, but not the retention", () => {
  using box = sandbox();
  const session = claudeSession(box);
  session.prompt("topic xylophonist");
  const old = new Date(Date.now() - 40 * DAY);
  utimesSync(session.transcript, old, old);
  hits(box, "topic");
  rmSync(session.transcript);
  expect(texts(box, "topic")).toHaveLength(1);
  expect(texts(box, "topic", { env: { TIDEMARK_RECALL_RETENTION_DAYS: "30" } })).toEqual([]);
  expect(stored(box)).not.toContain("xylophon");
});

test("a damaged index is rebuilt, and a rewritten transcript read again", () => {
  using box = sandbox();
  const session = claudeSession(box);
  session.prompt("topic one, at some length");
  hits(box, "topic");
  writeFileSync(session.transcript, "");
  session.prompt("topic two");
  expect(texts(box, "topic")).toEqual(["topic two"]);
  writeFileSync(join(box.state, "recall.db"), "junk".repeat(2000));
  const run = box.cli(["recall", "topic"]);
  expect(run.stderr).toContain("damaged");
  expect(run.stdout).toContain("topic two");
});

test("among many sessions, a new one, a growing one and a resumed old one are found at once", () => {
  using box = sandbox();
  const sessions = Array.from({ length: 200 }, (_, index) => claudeSession(box, `s${index}`));
  for (const [index, session] of sessions.entries()) {
    session.prompt(`request number${index}`);
    const time = new Date(Date.now() - DAY + index * 1000);
    utimesSync(session.transcript, time, time);
  }
  expect(texts(box, "number7")).toEqual(["request number7"]);
  sessions[199].say("quokka grows");
  sessions[0].submit("quokka resumed");
  expect(texts(box, "quokka")).toHaveLength(2);
  claudeSession(box, "new").prompt("quokka arrives");
  expect(texts(box, "quokka")).toHaveLength(3);
});

test("queries at the same time index nothing twice", async () => {
  using box = sandbox();
  for (let index = 0; index < 20; index++) claudeSession(box, `s${index}`).prompt(`topic ${index}`);
  const argv = [join(DIST, "tidemark"), "recall", "topic", "--limit", "100", "--json"];
  const runs = await Promise.all(Array.from({ length: 6 }, () => box.runAsync(argv)));
  expect(runs.map((run) => run.json.length)).toEqual(Array(6).fill(20));
  const { Database } = await import("bun:sqlite");
  using db = new Database(join(box.state, "recall.db"));
  expect(db.query("SELECT count(*) AS n FROM passages").get().n).toBe(20);
});

test.each([
  [["recall"], /give words/],
  [["recall", "x", "--limit", "0"], /--limit/],
  [["recall", "x", "--forget-project"], /give words/],
])("%p is refused", (args, message) => {
  using box = sandbox({ git: false });
  const run = box.cli(args);
  expect(run.status).toBe(1);
  expect(run.stderr).toMatch(message);
});
