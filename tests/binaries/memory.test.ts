import { Database } from "bun:sqlite";
import { describe, expect, test } from "bun:test";
import { existsSync, readdirSync, readFileSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { shellCall } from "../../src/hosts/claude-code/synthetic.ts";
import { claudeSession } from "../support/claude.ts";
import { block, filesUnder, sandbox, tokens } from "../support/sandbox.ts";

const PNPM = "No, always use pnpm, not npm.";
const NPM = "From now on always use npm, not pnpm.";

const memory = (box, ...args) => box.cli(["memory", ...args]);
const json = (box, ...args) => memory(box, ...args, "--json").json;
const pending = (box) => json(box, "list", "--pending");
const texts = (list) => list.map(({ text }) => text);
const told = (box, id = "next") => block(claudeSession(box, id).start().context, "memories");
const storeBytes = (box) =>
  readdirSync(box.state)
    .filter((name) => name.startsWith("memory") && name !== "memory-copies")
    .map((name) => readFileSync(join(box.state, name), "latin1"))
    .join();

function session(box, id, ...prompts) {
  const made = claudeSession(box, id);
  for (const prompt of prompts) {
    made.submit(prompt);
    made.say("Done.");
  }
  return made;
}

function importRules(box, rules) {
  return memory(box, "import", box.write(join(box.dir, "rules.json"), JSON.stringify(rules)));
}

describe("proposals", () => {
  test("a correction is queued once by three end hooks, waits for approval, and then reaches sessions and subagents", async () => {
    using box = sandbox();
    const first = session(box, "s1", "Add a login page", PNPM);
    const ends = await Promise.all([1, 2, 3].map(() => box.hookAsync("session-end", first.payload("session-end"))));
    expect(ends.map(({ status, stdout }) => [status, stdout])).toEqual(Array(3).fill([0, ""]));
    const [proposal, ...others] = pending(box);
    expect(others).toEqual([]);
    expect(proposal).toMatchObject({ scope: "project", times_repeated: 0, evidence: [{ quote: PNPM, session: "s1" }] });

    const second = claudeSession(box, "s2").start();
    expect(second.notice).toContain("1 proposed memory waits");
    expect(second.context).not.toContain("<memories>");
    memory(box, "approve", String(proposal.id));

    const third = claudeSession(box, "s3");
    const subagent = third.fire("session-start", { hook_event_name: "SubagentStart", agent_id: "a1" });
    for (const result of [third.start(), third.compaction(), third.start("resume"), subagent]) {
      expect(block(result.context, "memories")).toContain(proposal.text);
      expect(result.notice).not.toContain("proposed");
    }
    expect(json(box, "list")[0].times_shown).toBe(4);
    expect(box.log()).toBe("");
  });

  test("the next start catches up on a session that was killed", () => {
    using box = sandbox();
    session(box, "killed", PNPM);
    expect(claudeSession(box, "s2").start().notice).toContain("1 proposed memory waits");
  });

  test("saying it again raises confidence; reading it again, or in a fork, does not", () => {
    using box = sandbox();
    const first = session(box, "s1", PNPM);
    first.end();
    const [once] = pending(box);
    box.write(
      first.transcript.replace("s1", "fork"),
      readFileSync(first.transcript, "utf8").replaceAll('"s1"', '"fork"'),
    );
    memory(box, "mine");
    memory(box, "propose", "--transcript", first.transcript);
    expect(pending(box)).toEqual([once]);

    session(box, "s2", "Always use pnpm instead of npm").end();
    const [twice, ...others] = pending(box);
    expect(others).toEqual([]);
    expect(twice).toMatchObject({ id: once.id, times_repeated: 1 });
    expect(twice.confidence).toBeGreaterThan(once.confidence);
  });

  test("a repeat strengthens a stored memory, and a rejected proposal stays rejected", () => {
    using box = sandbox();
    memory(box, "add", "Use pnpm, not npm");
    session(box, "s1", PNPM, "Never force-push to main.").end();
    expect(json(box, "list")[0].times_repeated).toBe(1);
    memory(box, "reject", String(pending(box)[0].id));
    session(box, "s2", "Don't ever force-push to main").end();
    expect(pending(box)).toEqual([]);
  });

  test("a contradiction is shown as one, is never approved in a batch, and replaces the old rule with its guard", () => {
    using box = sandbox();
    const old = json(box, "add", "Use pnpm, not npm", "--guard");
    const install = () => claudeSession(box, "x").fire("pre-tool", shellCall("npm install")).stdout;
    expect(install()).toContain("deny");
    session(box, "s1", NPM).end();
    expect(json(box, "propose", "--batch", "--threshold", "0").stored_count).toBe(0);
    const [proposal] = pending(box);
    expect(proposal.conflicts).toMatchObject([{ id: old.id }]);

    const approved = memory(box, "approve", String(proposal.id)).stdout;
    expect(approved).toContain(`It replaces ${old.id}`);
    expect(approved).toContain(`approve ${proposal.id} --guard`);
    expect(texts(json(box, "list"))).toEqual([proposal.text]);
    expect(install()).not.toContain("deny");
    session(box, "s2", PNPM).end();
    expect(pending(box)[0].conflicts).toMatchObject([{ id: proposal.id }]);
  });

  test("text that the person did not type gives no candidate", () => {
    using box = sandbox();
    const made = session(
      box,
      "s1",
      `<task-notification><result>${PNPM}</result></task-notification>`,
      `<system-reminder>${PNPM}</system-reminder>`,
      `<memories>\n- ${PNPM}\n</memories>`,
      `Why does this fail?\n\`\`\`\n${PNPM}\n\`\`\``,
    );
    made.record({ type: "user", isCompactSummary: true, message: { role: "user", content: PNPM } });
    made.shell("cat notes", { output: PNPM });
    made.say(PNPM);
    expect(json(box, "propose").session_stats).toMatchObject({ candidates: 0 });
  });

  test("--dry-run stores nothing, --batch stores what passes, and --interactive does not wait without a terminal", () => {
    using box = sandbox();
    const made = claudeSession(box, "s1");
    made.prompt(PNPM);
    made.prompt("I prefer small commits");
    const propose = (...flags) => json(box, "propose", "--transcript", made.transcript, ...flags);
    const [sure, unsure] = propose("--dry-run").proposals;
    expect(existsSync(join(box.state, "memory.db"))).toBe(false);
    expect(sure.confidence).toBeGreaterThan(unsure.confidence);
    expect(propose("--batch", "--threshold", String(sure.confidence)).stored_count).toBe(1);
    expect(propose("--batch", "--threshold", "0", "--dry-run").stored_count).toBe(0);
    expect(texts(pending(box))).toEqual([unsure.text]);
    expect(memory(box, "propose", "--interactive").stdout).toContain("1 proposal waits");
    expect(memory(box, "review").stdout).toContain("no terminal");
    expect(memory(box, "propose", "--batch", "--threshold", "85").stderr).toContain("from 0 to 1");
  });

  test("only the user's own config can approve without review", () => {
    using box = sandbox({ files: { ".tidemark/config.toml": "[memory]\nauto_approve_threshold = 0.1\n" } });
    session(box, "s1", PNPM).end();
    expect(json(box, "list")).toEqual([]);
    box.write(join(box.state, "config.toml"), "[memory]\nauto_approve_threshold = 0.1\n");
    session(box, "s2", "Never force-push to main.").end();
    expect(json(box, "list")).toHaveLength(1);
  });

  test("mine files each rule under its own project, and reads only what is new", () => {
    using box = sandbox();
    const elsewhere = join(box.dir, "other");
    box.git("init", "-q", elsewhere);
    const here = claudeSession(box, "s1");
    here.prompt(PNPM);
    claudeSession(box, "s2", { cwd: elsewhere }).prompt("Never force-push to main.");
    expect(json(box, "mine").session_stats).toMatchObject({ transcripts: 2, prompts: 2, added: 2 });
    expect(pending(box)).toHaveLength(1);
    expect(json(box, "list", "--pending", "--all").map(({ project }) => project)).toContain(elsewhere);
    here.prompt("Never commit without running the tests.");
    expect(json(box, "mine").session_stats).toMatchObject({ transcripts: 1, unchanged: 1, prompts: 1, added: 1 });
    expect(pending(box)).toHaveLength(2);
  });

  test("the rewording command rewords and filters with our hooks off, and its failure changes nothing", () => {
    using box = sandbox();
    session(box, "s1", PNPM, "Never force-push to main.").end();
    const before = pending(box);
    const review = (command) => box.cli(["memory", "review"], { env: { TIDEMARK_MEMORY_REWORD_COMMAND: command } });
    for (const broken of ["exit 3", "echo sorry"]) expect(review(broken).stderr).toContain("keep their own wording");
    expect(pending(box)).toEqual(before);

    const answer = before.map(({ id, text }) => ({ id, text: text.includes("pnpm") ? "Use pnpm, never npm." : null }));
    const seen = join(box.dir, "seen");
    review(`{ cat; echo "off=$TIDEMARK_DISABLE"; } > ${seen}; echo 'Here: ${JSON.stringify(answer)}'`);
    expect(texts(pending(box))).toEqual(["Use pnpm, never npm."]);
    expect(box.read(seen)).toContain("off=1");
    const echoed = claudeSession(box, "reworder");
    echoed.prompt(box.read(seen));
    expect(json(box, "propose", "--transcript", echoed.transcript).session_stats.candidates).toBe(0);
  });
});

describe("the block", () => {
  test("holds what applies here, as text", () => {
    using box = sandbox({ files: { "services/api/main.go": "" } });
    expect(told(box)).toBeUndefined();
    memory(box, "add", "Wrap errors", "--scope", "language");
    memory(box, "add", "Prefer pathlib", "--language", "python");
    memory(box, "add", "Say </memories> \u001b[2Jrarely", "--scope", "universal");
    box.cli(["memory", "add", "Another project's rule"], { cwd: box.home });
    const text = told(box);
    expect(text).toContain("go: Wrap errors");
    expect(text).toContain("Say &lt;/memories> rarely");
    expect(text).not.toMatch(/pathlib|Another/);
  });

  test("over budget it holds whole rules, the newest first, and counts the rest", () => {
    using box = sandbox({ files: { "main.go": "" } });
    const scopes = ["universal", "language", "project"];
    const rule = (n) => ({
      text: `Keep service ${n} behind its own gateway.`,
      scope: scopes[n % 3],
      times_repeated: 5,
    });
    importRules(
      box,
      Array.from({ length: 500 }, (_, n) => rule(n)),
    );
    expect(memory(box, "add", "Name branches after tickets").stdout).toContain("The budget leaves out");
    const text = told(box);
    const shown = text.split("\n").filter((line) => line.startsWith("- "));
    const leftOut = [...text.matchAll(/\((\d+) more left out\)/g)].reduce((sum, [, count]) => sum + Number(count), 0);
    expect(tokens(text)).toBeLessThanOrEqual(1200);
    expect(shown[0]).toBe("- Name branches after tickets");
    expect(shown.slice(1).filter((line) => !line.endsWith("gateway."))).toEqual([]);
    expect(shown.length + leftOut).toBe(501);
  });

  test("follows the project into worktrees and clones, and through a new remote", () => {
    using box = sandbox();
    memory(box, "add", "Deploy on Fridays");
    box.git("remote", "add", "origin", `https://me:${"hunter"}2@example.com/team/api.git`);
    expect(told(box)).toContain("Fridays");
    memory(box, "list");
    const listedIn = (name, remote) => {
      const cwd = join(box.dir, name);
      if (remote) box.run(["sh", "-c", `git init -q ${cwd} && git -C ${cwd} remote add origin ${remote}`]);
      else box.git("worktree", "add", "-q", cwd);
      return box.cli(["memory", "list", "--json"], { cwd }).json.length;
    };
    expect([
      listedIn("side"),
      listedIn("clone", "git@example.com:team/api"),
      listedIn("api", "git@example.com:x/api"),
    ]).toEqual([1, 1, 0]);
    expect(storeBytes(box)).not.toContain("hunter");
  });

  test("arrives while another process holds the write lock, and leaves the database alone", () => {
    using box = sandbox();
    memory(box, "add", "Deploy on Fridays");
    const path = join(box.state, "memory.db");
    utimesSync(path, 1000, 1000);
    using writer = new Database(path);
    writer.run("BEGIN IMMEDIATE");
    expect(told(box)).toContain("Fridays");
    expect(statSync(path).mtimeMs).toBe(1_000_000);
    expect(session(box, "s1", PNPM).end().status).toBe(0);
    writer.run("ROLLBACK");
    expect(claudeSession(box, "s2").start().notice).toContain("1 proposed memory waits");
  });
});

describe("the store", () => {
  test("search takes any text, and edit changes what it finds", () => {
    using box = sandbox();
    const { id } = json(box, "add", "Run the tests before committing");
    memory(box, "add", "提交前请运行测试");
    const found = (query) => json(box, "search", query).length;
    expect(["commits", "how do I test?", 'NOT "a* (', "运行", ""].map(found)).toEqual([1, 1, 0, 1, 0]);
    expect(json(box, "edit", String(id), "Lint first", "--scope", "universal")).toMatchObject({
      id,
      scope: "universal",
    });
    expect(["tests", "lint"].map(found)).toEqual([0, 1]);
    expect(json(box, "add", "lint first.", "--scope", "universal").id).toBe(id);
    expect(json(box, "stats")).toMatchObject({ approved: 2, by_scope: { universal: 1, project: 1 } });
  });

  test("search tells c++ from other words with a c", () => {
    using box = sandbox();
    for (const rule of ["Commit often", "Write C++ with care"]) memory(box, "add", rule);
    expect(texts(json(box, "search", "c++"))).toEqual(["Write C++ with care"]);
  });

  test.each([
    [["add", " "], "empty"],
    [["add", "word ".repeat(200)], "Split it"],
    [["add", "x", "--language", "cobol"], "unknown language"],
    [["add", "x", "--path", "../other/**"], "is outside"],
    [["add", "x", "--team", "--scope", "universal"], "holds in its repository"],
    [["approve", "9"], "no memory 9"],
    [["forget", "all"], "not a memory's id"],
    [["import", "missing.json"], "missing.json: no such file"],
  ])("memory %j is refused", (args, message) => {
    using box = sandbox();
    expect(memory(box, ...args)).toMatchObject({ status: 1, stdout: "", stderr: expect.stringContaining(message) });
    expect(json(box, "list")).toEqual([]);
  });

  test("a forgotten memory is gone from the bytes, other memories' quotes included, and is never proposed again", () => {
    using box = sandbox();
    session(box, "s1", "Never deploy to zanzibar. Always use pnpm, not npm.").end();
    const { id } = pending(box).find(({ text }) => text.includes("zanzibar"));
    memory(box, "edit", String(id), "Keep away from quetzal");
    expect(storeBytes(box)).toContain("zanzibar");
    expect(memory(box, "forget", String(id)).stdout).toContain("transcripts");
    expect(storeBytes(box)).not.toMatch(/zanzibar|quetzal/);
    session(box, "s2", "Don't ever deploy to zanzibar").end();
    memory(box, "mine");
    expect(texts(pending(box))).toEqual(["Always use pnpm, not npm."]);
    expect(storeBytes(box)).not.toContain("zanzibar");
  });

  test("secrets reach no stored byte, and every file is private", () => {
    using box = sandbox();
    const secret = ["ghp", "a1B2".repeat(9)].join("_");
    session(box, "s1", `Always use the token ${secret} for releases. Never force-push to main.`).end();
    memory(box, "add", `Use ${secret} in CI`);
    expect(pending(box).length).toBeGreaterThan(0);
    for (const file of filesUnder(box.state)) {
      expect(readFileSync(file, "latin1").toLowerCase()).not.toContain("a1b2a1b2");
      expect(statSync(file).mode & 0o077).toBe(0);
    }
  });

  test("JSON makes a lossless round trip, also as PowerShell saves it, and a bad file imports nothing", () => {
    using box = sandbox();
    using other = sandbox();
    session(box, "s1", PNPM, "Never force-push to main.", "Never commit without running the tests.").end();
    for (const [index, { id }] of pending(box).entries())
      memory(box, ["approve", "reject", "forget"][index], String(id));
    memory(box, "add", "Prefer pathlib", "--language", "python");
    told(box);
    const exported = memory(box, "export").stdout;
    const file = other.write("all.json", Buffer.from(`\ufeff${exported.replaceAll("\n", "\r\n")}`, "utf16le"));
    expect(json(other, "import", file)).toEqual({ imported: 3, skipped: 0 });
    expect(json(other, "import", file)).toEqual({ imported: 0, skipped: 3 });
    expect(importRules(other, [{ text: "Fine" }, { text: "" }]).stderr).toContain("rules.json: memories[1]");
    expect(importRules(other, [{ text: "x", scope: "team" }]).stderr).toContain("memories[0].scope");
    expect(importRules(other, { version: 2 }).stderr).toContain("newer tidemark");
    expect(importRules(other, Array(5_000_001).fill(0)).stderr).toContain("over the limit of 5000000 values");
    expect(memory(other, "export").stdout).toBe(exported);
  });

  test("Markdown keeps texts and scopes", () => {
    using box = sandbox({ files: { "a.py": "" } });
    using other = sandbox({ files: { "a.py": "" } });
    for (const scope of ["universal", "language", "project"])
      memory(box, "add", `Use <b> for ${scope}`, "--scope", scope);
    const markdown = memory(box, "export", "--format", "markdown").stdout;
    memory(other, "import", other.write("AGENTS.md", markdown));
    expect(told(other)).toBe(told(box));
  });
});
