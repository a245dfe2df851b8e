import { describe, expect, test } from "bun:test";
import { existsSync, readdirSync, readFileSync, renameSync, rmSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { claudeSession } from "../support/claude.ts";
import { DIST, filesUnder, sandbox } from "../support/sandbox.ts";

const CODE = "ACME-493817";
const configOf = (box) => join(box.state, "config.toml");
const sessionsOf = (box) => readdirSync(join(box.state, "sessions")).join();
const checkpointsOf = (box) => join(box.cwd, ".tidemark/checkpoints");
const stored = (box) => [box.state, checkpointsOf(box)].filter(existsSync).flatMap(filesUnder);
const holding = (box, text) => stored(box).filter((file) => readFileSync(file).includes(text));

test("private text in a block that an earlier release told is erased", () => {
  using box = sandbox();
  const block = "Goal: mend &lt;private>otter&lt;/private> today";
  const path = join(box.state, "sessions/claude-code_old.told.jsonl");
  box.write(path, `${JSON.stringify({ v: 1, blocks: [{ text: block }] })}\n`);
  claudeSession(box, "new").start();
  expect(readFileSync(path, "utf8")).toContain("Goal: mend [REDACTED] today");
});

function age(box, days) {
  for (const file of stored(box)) {
    const then = new Date(statSync(file).mtimeMs - days * 86_400_000);
    utimesSync(file, then, then);
  }
}

function work(box, id, prompt = "Mend the login form") {
  const session = claudeSession(box, id);
  session.start();
  session.submit(prompt);
  session.say("Done.", 30_000);
  session.fire("pre-compact");
  session.end();
}

describe("a broken config", () => {
  const GOOD = String.raw`project = "api"
[retention]
days = 365
[recall]
enabled = false
[redaction]
patterns = ["ACME-\\d{6}"] # ticket codes
`;

  test.each([
    ["a quote missing on another line", '"api"', '"api'],
    ["a quote missing in the pattern", '{6}"', "{6}"],
    ["a bracket missing after it", '"]', '"'],
    ["a single backslash", "\\\\d", "\\d"],
    ["a pattern that does not compile", "ACME-", "ACME-("],
    ["a pattern outside a list", /\[(".*")\]/, "$1"],
    ["a pattern with a flag", "ACME-", "(?i)acme-"],
    ["curly quotes", /"(ACME.*)"/, "“$1”"],
    ["a broken header", "[recall]", "[recall"],
    ["a misspelled section", "[redaction]", "[redactions]"],
    ["a misspelled key", "enabled", "enable"],
    ["a quoted switch", "false", '"false"'],
    ["a switch in capitals", "false", "False"],
    ["a number with a unit", "365", '"365d"'],
    ["Windows-1252", "ticket", "caf\xe9"],
  ])("with %s and no good copy, nothing is erased and no privacy setting lapses", (name, from, to) => {
    using box = sandbox();
    work(box, "old");
    age(box, 40);
    box.write(configOf(box), Buffer.from(GOOD.replace(from, to), name === "Windows-1252" ? "latin1" : "utf8"));
    work(box, "new", `Mend the login form for ${CODE}`);
    expect(box.cli(["config", "get", "recall.enabled"])).toMatchObject({
      stdout: "false\n",
      stderr: expect.stringContaining("config.toml"),
    });
    expect(sessionsOf(box)).toContain("_old.");
    expect(readdirSync(checkpointsOf(box))).toContain("cx-001-checkpoint.json");
    expect(holding(box, "login form for").length).toBeGreaterThan(0);
    expect(holding(box, CODE)).toEqual([]);
  });

  test("the last good copy stands in for a file of which nothing can be read, until it is mended", () => {
    using box = sandbox();
    box.write(configOf(box), GOOD);
    work(box, "old");
    box.write(configOf(box), "<<<<<<< HEAD\n");
    work(box, "new", `Mend ${CODE}`);
    expect(holding(box, CODE)).toEqual([]);
    expect(box.cli(["config", "get", "retention.days"]).stdout).toBe("365\n");
    box.write(configOf(box), "");
    age(box, 40);
    work(box, "newest");
    expect(sessionsOf(box)).not.toContain("_old.");
  });

  test("a file in an old encoding is refused by name", () => {
    using box = sandbox();
    box.write(configOf(box), Buffer.from("# caf\xe9\n", "latin1"));
    expect(box.cli(["config", "set", "retention.days", "9"])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("Windows-1252"),
    });
  });
});

test("a clock that jumps erases nothing that was in use", () => {
  using box = sandbox();
  work(box, "old");
  age(box, 400);
  work(box, "ahead");
  age(box, 2);
  work(box, "still-ahead");
  expect(sessionsOf(box)).toContain("_old.");
  expect(readdirSync(checkpointsOf(box))).toContain("cx-001-checkpoint.json");
});

test("settings that are changed at once all hold", async () => {
  using box = sandbox();
  const keys = Object.keys(box.cli(["config", "show", "--json"]).json).filter((key) => key.endsWith(".enabled"));
  await Promise.all(keys.map((key) => box.runAsync([join(DIST, "tidemark"), "config", "set", key, "false"])));
  const shown = box.cli(["config", "show", "--json"]).json;
  expect(keys.length).toBeGreaterThan(10);
  expect(keys.filter((key) => shown[key].value)).toEqual([]);
});

test("an emptied .gitignore is mended, and what a killed writer left is swept", () => {
  using box = sandbox();
  work(box, "old");
  box.write(join(checkpointsOf(box), ".gitignore"), "");
  const left = [checkpointsOf(box), box.state].map((folder) => box.write(join(folder, "file.12-34.tmp"), "{"));
  age(box, 2);
  claudeSession(box, "new").start();
  expect(left.filter(existsSync)).toEqual([]);
  expect(box.git("status", "--short")).toBe("");
});

test("a private span is in no stored byte", () => {
  using box = sandbox();
  work(box, "s1", "Mend the login form. <private>Never tell the pelican.\nAlways use walrus.</private> Thanks");
  box.cli(["recall", "login"]);
  expect(holding(box, "login form").length).toBeGreaterThan(1);
  expect([...holding(box, "pelican"), ...holding(box, "walrus")]).toEqual([]);
});

test("a rule with a private part is not proposed, and its neighbour is", () => {
  using box = sandbox();
  work(box, "s1", "From now on never deploy to <private>zebra</private>.\nFrom now on always use tabs.");
  const pending = box.cli(["memory", "list", "--status", "pending", "--json"]).json;
  expect(pending.map(({ text }) => text)).toEqual(["Always use tabs."]);
});

test("what older rules let through is redacted again, and the session still reads", () => {
  using box = sandbox();
  const [harmless, leak] = ["login form of the shop's web app", "form: redis-cli -a q7Zk2Vx9Lm4Tb8"];
  work(box, "old", `Mend the ${harmless}`);
  work(box, "later");
  for (const file of holding(box, harmless)) box.write(file, readFileSync(file, "utf8").replaceAll(harmless, leak));
  box.write(join(box.state, "tidemark.log"), `${JSON.stringify({ v: 1, message: leak })}\n`);
  expect(holding(box, "q7Zk2Vx9").length).toBeGreaterThan(2);
  rmSync(join(box.state, "redacted"));
  claudeSession(box, "new").start();
  expect(holding(box, "q7Zk2Vx9")).toEqual([]);
  expect(box.cli(["checkpoint", "show", "cx-001"]).stdout).toContain("redis-cli -a [REDACTED]");
});

test.each([
  ["remember: never deploy on the kudu cluster", "Mend the login form"],
  ["remember: never deploy on the kudu cluster. Now rewrite the billing page", "rewrite the billing page"],
  ["remember:\n- always ask the kudu team\n\nRewrite the billing page", "Rewrite the billing page"],
])("the rule of %j, once forgotten, does not come back as a constraint", (prompt, goal) => {
  using box = sandbox();
  const session = claudeSession(box, "s1");
  session.start();
  for (const text of ["Mend the login form", prompt]) {
    session.submit(text);
    session.say("Done.", 30_000);
  }
  expect(box.cli(["memory", "forget", "1"]).stdout).toContain("Forgot 1");
  session.fire("pre-compact");
  expect(holding(box, "kudu")).toEqual([]);
  expect(box.cli(["snapshot", "--session", "s1", "--json"]).stdout).toContain(goal);
});

test("a repository with no remote keeps its memories and guards when its folder is renamed", () => {
  using box = sandbox();
  box.cli(["memory", "add", "Name branches after rivers", "--scope", "project"]);
  box.cli(["guard", "add", "--command", "npm install", "--reason", "Use pnpm", "--here"]);
  work(box, "s1", "Mend the pelican feeder");
  const isKnownIn = (cwd) => [
    box.cli(["memory", "list"], { cwd }).stdout.includes("rivers"),
    box.cli(["guard", "test", "npm install"], { cwd }).stdout.includes("Use pnpm"),
    box.cli(["recall", "pelican"], { cwd }).stdout.includes("feeder"),
  ];
  const [second, third] = [join(box.dir, "second"), join(box.dir, "third")];
  renameSync(box.cwd, second);
  expect(isKnownIn(second)).toEqual([true, true, true]);
  renameSync(second, third);
  expect(isKnownIn(third)).toEqual([true, true, true]);
  box.run(["git", "init", "-q", box.cwd], { cwd: box.dir });
  expect(isKnownIn(box.cwd).slice(0, 2)).toEqual([false, false]);
  expect(isKnownIn(third)).toEqual([true, true, true]);
});
