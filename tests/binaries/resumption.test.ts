import { describe, expect, test } from "bun:test";
import { existsSync, readdirSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { claudeSession } from "../support/claude.ts";
import { block, filesUnder, sandbox, tokens } from "../support/sandbox.ts";

const resumptionOf = (result) => block(result.context, "resumption-context");
const alertOf = (result) => block(result.context, "compaction-alert");

function atWork(box, id = "s1") {
  const session = claudeSession(box, id);
  session.start();
  session.submit("Fix the login redirect loop. Do not touch the migrations folder.");
  session.todos([
    { text: "Find the cause", status: "completed" },
    { text: "Add a regression test", status: "in_progress" },
  ]);
  session.shell("sed -n 1,60p src/routes.ts && npx tsc");
  session.edit("src/login.ts");
  session.shell("npm test", { exit: 1, output: "> test\nFAIL login.test.ts: expected 302, got 200\n1 failed" });
  session.say("Next I will correct the status code.", 150_000);
  return session;
}

const STATE = [
  "Fix the login redirect loop",
  "Do not touch the migrations folder.",
  "src/login.ts",
  "src/routes.ts",
  "npx tsc",
  "Add a regression test",
  "expected 302, got 200",
];

function age(box, days) {
  const then = new Date(Date.now() - days * 86_400_000);
  for (const file of filesUnder(box.home)) utimesSync(file, then, then);
}

describe("checkpoints", () => {
  test("pre-compact saves a numbered, private one and steers the summariser, and git stays clean", () => {
    using box = sandbox();
    const session = atWork(box);
    const { stdout } = session.fire("pre-compact", { trigger: "manual" });
    expect(stdout).toStartWith("Keep in the summary");
    const path = join(box.cwd, ".tidemark/checkpoints/cx-001-checkpoint.json");
    expect(JSON.parse(box.read(path))).toMatchObject({
      version: 1,
      id: "cx-001",
      session: "s1",
      trigger: "manual",
      compaction: 1,
      partial: false,
      fill: { tokens: 150_000, fill: 0.75, tier: "WARNING" },
      git: { branch: "main", head: box.git("rev-parse", "HEAD").trim() },
      snapshot: { files_edited: [join(box.cwd, "src/login.ts")], last_step: "Next I will correct the status code." },
    });
    for (const file of [path, ...filesUnder(box.state)]) expect(statSync(file).mode & 0o077).toBe(0);
    expect(statSync(box.state).mode & 0o777).toBe(0o700);
    expect(box.git("status", "--porcelain")).toBe("");
    expect(box.cli(["checkpoint", "show"]).stdout).toContain("expected 302, got 200");
    expect(box.cli(["checkpoint", "create", "--json"]).json.id).toBe("cx-002");
  });

  test("one of 0.1.0, which has no working set, is shown with its edited files", () => {
    using box = sandbox();
    atWork(box).fire("pre-compact");
    const path = join(box.cwd, ".tidemark/checkpoints/cx-001-checkpoint.json");
    const { snapshot, ...rest } = JSON.parse(box.read(path));
    const { working_files, checks, goal_answered, todos_predate_goal, ...old } = snapshot;
    writeFileSync(path, JSON.stringify({ ...rest, snapshot: old }));
    expect(box.cli(["checkpoint", "show"]).stdout).toMatch(/Still failing:[\s\S]*Files edited: src\/login.ts/);
  });

  test("with no transcript it is partial, not missing", () => {
    using box = sandbox();
    claudeSession(box).fire("pre-compact", { trigger: "auto" });
    expect(box.cli(["checkpoint", "show", "cx-001", "--json"]).json).toMatchObject({
      partial: true,
      fill: { tokens: null },
    });
  });

  test("outside git they go under the home", () => {
    using box = sandbox({ git: false });
    atWork(box).fire("pre-compact");
    expect(readdirSync(box.cwd)).toEqual([]);
    expect(box.cli(["checkpoint", "list", "--json"]).json[0].path).toStartWith(box.state);
  });

  test("old checkpoints and journals are pruned, and no number is used again", () => {
    using box = sandbox({ env: { TIDEMARK_RETENTION_CHECKPOINTS: "3" } });
    const session = atWork(box);
    for (let count = 0; count < 5; count++) session.fire("pre-compact");
    expect(box.cli(["checkpoint", "list", "--json"]).json.map(({ id }) => id)).toEqual(["cx-003", "cx-004", "cx-005"]);
    age(box, 40);
    claudeSession(box, "s2").start();
    expect(readdirSync(join(box.state, "sessions")).filter((name) => name.includes("_s1."))).toEqual([]);
  });
});

describe("after a compaction", () => {
  test("the state comes back once, and the alert is one line, once", () => {
    using box = sandbox();
    const session = atWork(box);
    const resumed = session.compaction();
    for (const fact of STATE) expect(resumptionOf(resumed)).toContain(fact);
    expect(resumptionOf(resumed)).not.toContain("Find the cause");
    expect(resumed.notice).toContain("checkpoint cx-001 was saved");
    expect(alertOf(session.submit("go on")).split("\n")).toHaveLength(3);
    expect(alertOf(session.submit("go on"))).toBeUndefined();
    session.say("Done.", 30_000);
    expect(resumptionOf(session.compaction())).toContain("cx-002");
    expect(alertOf(session.submit("go on"))).toContain("compaction 2");
  });

  test.each([
    ["pre-compact and a boundary", (session) => [session.fire("pre-compact"), session.compact()]],
    ["a boundary alone", (session) => session.compact()],
    [
      "a boundary behind a later reply",
      (session) => [session.workAt(150_000), session.compact(), session.say("On it.", 30_000)],
    ],
  ])("with %s and no resumption, the alert holds the state", (_name, compact) => {
    using box = sandbox();
    const session = atWork(box);
    compact(session);
    const alert = alertOf(session.submit("go on"));
    for (const fact of STATE) expect(alert).toContain(fact);
    expect(tokens(alert)).toBeLessThanOrEqual(280);
    expect(alertOf(session.submit("go on"))).toBeUndefined();
  });

  test("a compaction that was announced and then cancelled raises no alert", () => {
    using box = sandbox();
    const session = atWork(box);
    session.fire("pre-compact", { trigger: "manual" });
    session.prompt("<local-command-stderr>Compaction canceled.</local-command-stderr>");
    expect(alertOf(session.submit("go on"))).toBeUndefined();
  });

  test("a constraint from prompt 3 of 60 survives three compactions", () => {
    using box = sandbox();
    const session = claudeSession(box);
    let resumed = "";
    for (let number = 1; number <= 60; number++) {
      const rule =
        number === 3
          ? "Never change the public API of the billing client."
          : `Don't rename helper ${number} while you are at it.`;
      session.prompt(`Refactor module ${number} of the importer. ${rule}`);
      session.edit(`src/importer/module-${number}.ts`);
      session.say(`Module ${number} is refactored.`, 20_000 + number * 1000);
      if (number % 20 === 0) resumed = resumptionOf(session.compaction());
    }
    expect(resumed).toContain("Never change the public API of the billing client.");
    expect(resumed).toContain("Refactor module 60");
    expect(resumed).toContain("Opening request (history): Refactor module 1 ");
    expect(tokens(resumed)).toBeLessThanOrEqual(800);
    expect(box.cli(["checkpoint", "show", "--json"]).json.snapshot.files_edited).toHaveLength(60);
  });

  test("a finished request is history with its outcome", () => {
    using box = sandbox();
    const session = atWork(box);
    session.prompt("Create the issue for the flaky upload");
    session.say("Created issue 41.");
    session.prompt("Now speed up the thumbnail job");
    session.edit("src/thumbnails.ts");
    const resumed = resumptionOf(session.compaction());
    expect(resumed).toContain("Goal (in progress): Now speed up the thumbnail job");
    expect(resumed).toMatch(/"Create the issue for the flaky upload" → answered[\s\S]*Created issue 41/);
    expect(resumed).toContain("newest message wins");
  });

  test("the state survives the transcript", () => {
    using box = sandbox();
    const session = atWork(box);
    session.fire("pre-compact");
    rmSync(session.transcript);
    expect(resumptionOf(session.start("compact"))).toContain("src/login.ts");
  });
});

describe("a new session", () => {
  test("takes over an undelivered checkpoint once, brought up to the transcript's end", () => {
    using box = sandbox();
    const first = atWork(box);
    first.workAt(162_000);
    first.edit("src/later.ts");
    first.say("Stopping here.");
    const started = claudeSession(box, "s2").start();
    expect(resumptionOf(started)).toContain("src/later.ts");
    expect(resumptionOf(started)).toContain("on branch main; HEAD has not moved");
    expect(started.context).not.toContain("<last-session>");
    const third = claudeSession(box, "s3").start();
    expect(resumptionOf(third)).toBeUndefined();
    expect(block(third.context, "last-session")).toContain("src/later.ts");
  });

  test("gets the last session in codes, with its age, branch and whether HEAD moved", () => {
    using box = sandbox();
    const first = atWork(box);
    first.submit("Also cover the logout path");
    first.end();
    box.git("checkout", "-q", "-b", "other");
    box.git("commit", "-q", "--allow-empty", "-m", "Later");
    age(box, 2.5);
    const second = claudeSession(box, "s2");
    const last = block(second.start().context, "last-session");
    expect(last).toContain("2 days ago, on branch main (now on other); HEAD has moved");
    expect(last).toMatch(/impl: src\/login.ts\ndec: Do not touch .*\nblock: `npm test`.*\nnext: Add a regression test/);
    expect(last).toContain("Add a regression test (in progress), from before this goal");
    expect(last).toMatch(/read: src\/routes.ts\nChecks that passed, not rerun since the latest edits: `npx tsc`/);
    expect(block(second.submit("Carry on").context, "first-turn")).toContain("1 open todo");
    expect(second.submit("And then").context).not.toContain("<first-turn>");
  });

  test("with no briefing, the first turn does not call a todo of an earlier goal the next step", () => {
    using box = sandbox({ env: { TIDEMARK_LAST_SESSION_ENABLED: "false" } });
    const first = atWork(box);
    first.submit("Also cover the logout path");
    first.end();
    const second = claudeSession(box, "s2");
    second.start();
    expect(block(second.submit("Carry on").context, "first-turn")).toContain(
      "From earlier work: Add a regression test",
    );
  });

  test.each([
    ["resume", undefined],
    ["fork", undefined],
    ["clear", 3],
  ])("on %s the last session takes %p lines", (source, lines) => {
    using box = sandbox();
    atWork(box).end();
    const second = claudeSession(box, "s2");
    expect(block(second.start(source).context, "last-session")?.split("\n").length).toBe(lines);
    expect(second.submit("Hello").context).not.toContain("<first-turn>");
  });

  test("finds the last real work behind a run of empty sessions", () => {
    using box = sandbox();
    atWork(box).end();
    for (let count = 0; count < 10; count++) claudeSession(box, `empty-${count}`).fire("prompt");
    expect(block(claudeSession(box, "s2").start().context, "last-session")).toContain("login redirect");
  });

  test("is not told again a constraint that has become a memory", () => {
    using box = sandbox();
    const first = atWork(box);
    first.submit("Also cover the logout path");
    first.end();
    box.cli(["memory", "add", "Do not touch the migrations folder."]);
    const session = claudeSession(box, "s2");
    expect(session.start().context.match(/(?<=\n- |dec: )Do not touch the migrations/g)).toHaveLength(1);
  });

  test("hears nothing of a month-old checkpoint", () => {
    using box = sandbox();
    atWork(box).fire("pre-compact");
    age(box, 29);
    const second = claudeSession(box, "s2");
    expect(second.start().context + second.submit("Hello").context).not.toMatch(/login|first-turn/);
  });

  test("beside a busy one hears only that it is there, and gets none of its warnings", () => {
    using box = sandbox();
    const first = atWork(box);
    first.workAt(165_000);
    const second = claudeSession(box, "s2");
    const { context } = second.start();
    expect(block(context, "last-session")).toContain("1 other session is at work");
    expect(context).not.toContain("login");
    expect(resumptionOf(first.compaction())).toContain("login");
    expect(second.submit("Write the changelog").context + second.workAt(30_000).context).not.toMatch(
      /CRITICAL|compaction-alert|login/,
    );
  });

  test("recovers one that was killed in mid-turn, as soon as its process is gone", () => {
    using box = sandbox();
    const first = claudeSession(box);
    first.fire("prompt", { prompt: "x" }, { env: { CLAUDE_PID: String(Bun.spawnSync(["true"]).pid) } });
    first.prompt("Port the exporter to streams");
    first.edit("src/exporter.ts");
    expect(block(claudeSession(box, "s2").start().context, "last-session")).toContain("impl: src/exporter.ts");
  });

  test("never takes a checkpoint that came with the clone", () => {
    using origin = sandbox();
    atWork(origin).fire("pre-compact");
    const planted = ".tidemark/checkpoints/cx-001-checkpoint.json";
    using box = sandbox({ files: { [planted]: origin.read(planted) } });
    const session = claudeSession(box);
    expect(session.start().context + session.start("compact").context).not.toContain("login");
    expect(existsSync(join(box.cwd, planted))).toBe(true);
  });
});
