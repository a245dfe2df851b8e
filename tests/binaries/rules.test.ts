import { describe, expect, test } from "bun:test";
import { readdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { claudeSession } from "../support/claude.ts";
import { fillStore } from "../support/rules.ts";
import { block, DIST, filesUnder, sandbox, tokens } from "../support/sandbox.ts";
import { WITHOUT_PRIVILEGE } from "../support/unprivileged.ts";

const QUIET = { TIDEMARK_PROFILE: "quiet" };
const MIGRATIONS = "Give each database migration a matching rollback script, named after the migration that it undoes.";
const rulesOf = (result) => block(result.context, "rules");
const add = (box, ...args) => box.cli(["memory", "add", ...args, "--json"]).json;
const call = (session, tool_name, tool_input, more) => session.fire("pre-tool", { tool_name, tool_input, ...more });
const read = (session, file_path, more) => call(session, "Read", { file_path }, more);
const shell = (session, command) => call(session, "Bash", { command });

function started(box, id) {
  const session = claudeSession(box, id);
  return { ...session, opening: session.start().context };
}

describe("by relevance", () => {
  test("a rule that the start had no room for comes with its prompt, once a cycle", () => {
    using box = sandbox();
    fillStore(box, MIGRATIONS);
    const session = started(box);
    expect(session.opening).not.toContain(MIGRATIONS);
    expect(tokens(block(session.opening, "memories"))).toBeWithin(1100, 1201);
    expect(rulesOf(session.submit("ok, thanks, go on"))).toBeUndefined();
    expect(rulesOf(session.submit("Why does runMigrations() fail?"))).toBe(
      `<rules>\nThe user's rules:\n- ${MIGRATIONS}\n</rules>`,
    );
    expect(rulesOf(session.submit("Try the migration again"))).toBeUndefined();
    session.prompt("Rewrite the landing page so that it loads its hero image lazily");
    session.say("Done.", 30_000);
    expect(session.compaction().context).not.toContain(MIGRATIONS);
    expect(rulesOf(session.submit("One more migration"))).toContain(MIGRATIONS);
  });

  test("the branch counts at the first prompt, and the goal after a compaction", () => {
    using box = sandbox();
    fillStore(box, MIGRATIONS);
    box.git("switch", "-qc", "feature/order-migrations");
    expect(rulesOf(started(box).submit("Go on"))).toContain(MIGRATIONS);
    box.git("switch", "-q", "main");
    const session = started(box, "s2");
    session.submit("Write a migration that adds the currency column to orders");
    session.say("Working on it.", 30_000);
    expect(rulesOf(session.compaction())).toContain(MIGRATIONS);
  });

  test("rules written by hand outlast a bulk import", () => {
    using box = sandbox();
    const own = ["Answer in short sentences.", "Name branches after rivers.", MIGRATIONS];
    for (const text of own) add(box, text);
    fillStore(box);
    const { opening } = started(box);
    for (const text of own) expect(opening).toContain(text);
  });

  test("each project has an index, and a damaged one is compiled again", () => {
    using box = sandbox();
    fillStore(box, MIGRATIONS);
    box.write("../other/.git/HEAD", "ref: refs/heads/main\n");
    started(box, "s0");
    const session = started(box);
    claudeSession({ ...box, cwd: join(box.dir, "other") }, "s2").start();
    const indexes = readdirSync(join(box.state, "cache")).filter((name) => name.startsWith("rules-"));
    expect(indexes).toHaveLength(2);
    for (const name of indexes) truncateSync(join(box.state, "cache", name), 100);
    expect(rulesOf(session.submit("Add a migration"))).toContain(MIGRATIONS);
    expect(box.log()).toBe("");
  });

  test("a read-only home still tells rules", () => {
    using box = sandbox();
    fillStore(box, MIGRATIONS);
    const session = claudeSession(box);
    box.run(["chmod", "-R", "a-w", box.state]);
    const [start, prompt] = ["session-start", "prompt"].map((hook) => {
      const input = JSON.stringify(session.payload(hook, { source: "startup", prompt: "Add a migration" }));
      return box.run([...WITHOUT_PRIVILEGE, join(DIST, `tidemark-${hook}`)], { input });
    });
    box.run(["chmod", "-R", "u+w", box.state]);
    expect(block(start.context, "memories")).toContain("Always consult");
    expect(rulesOf(prompt)).toBe(`<rules>\nThe user's rules:\n- ${MIGRATIONS}\n</rules>`);
  });
});

describe("by place and action", () => {
  const CENTS = "Amounts are whole cents.";

  test.each([
    ["a read", (session) => read(session, `${session.cwd}/src/pay/card.ts`)],
    ["an edit", (session) => call(session, "Edit", { file_path: `${session.cwd}/src/pay/card.ts` })],
    ["a read through the shell", (session) => shell(session, "cd src/pay && sed -n 1,20p card.ts")],
    ["an @ mention", (session) => session.submit("Explain @src/pay/card.ts.")],
  ])("a path rule comes with %s, once, and not at the start", (_name, touch) => {
    using box = sandbox();
    add(box, CENTS, "--path", "src/pay/**");
    const session = started(box);
    expect(session.opening).not.toContain(CENTS);
    expect(session.submit("Round the amounts to cents").context).not.toContain(CENTS);
    expect(read(session, `${box.cwd}/src/payroll.ts`).context).toBe("");
    expect(read(session, `${box.dir}/src/pay/card.ts`).context).toBe("");
    expect(rulesOf(touch(session))).toContain(`- ${CENTS} (for src/pay/**)`);
    expect(rulesOf(touch(session))).toBeUndefined();
  });

  test("of calls side by side one brings the rule, and a subagent gets it for itself", async () => {
    using box = sandbox();
    add(box, CENTS, "--path", "*.ts");
    const session = started(box);
    const payload = session.payload("pre-tool", { tool_name: "Read", tool_input: { file_path: "a.ts" } });
    const results = await Promise.all([1, 2, 3].map(() => box.hookAsync("pre-tool", payload)));
    expect(results.filter(rulesOf)).toHaveLength(1);
    expect(rulesOf(read(session, "a.ts", { agent_id: "a1" }))).toContain(CENTS);
  });

  test.each([
    ["Commit messages are imperative, and their body says why the change was made, not what it does.", "git add -A"],
    [
      "A pull request links to its ticket, and its description lists all that a reviewer should try.",
      "git commit -m x",
    ],
    [
      "Pass a saved plan to `terraform apply`, so that what is applied is what somebody has looked at.",
      "terraform apply",
    ],
  ])("%p comes with %p", (rule, command) => {
    using box = sandbox();
    fillStore(box, rule);
    const session = started(box);
    expect(session.opening).not.toContain(rule);
    expect(shell(session, "ls").context).toBe("");
    expect(rulesOf(shell(session, command))).toContain(rule);
  });

  test("pinned rules that the start cannot hold follow with the next prompts", () => {
    using box = sandbox();
    const pinned = Array.from({ length: 9 }, (_, n) => `Mind point${n}: ${"it matters a lot, ".repeat(36)}really.`);
    box.write(".tidemark/rules.md", pinned.map((text) => `- ${text} (pinned)\n`).join(""));
    const session = started(box);
    const told = session.opening + [1, 2, 3, 4].map(() => session.submit("ok").context).join();
    expect(pinned.map((text) => told.split(text).length - 1)).toEqual(pinned.map(() => 1));
  });
});

describe("in an open session", () => {
  test("an added, an edited and a forgotten rule reach the next prompt, and no byte of the last stays", () => {
    using box = sandbox();
    const session = started(box);
    const { id } = add(box, "Name branches after rivers.");
    expect(rulesOf(session.submit("ok"))).toContain("- Name branches after rivers.");
    box.cli(["memory", "edit", String(id), "Name branches after zeppelins."]);
    expect(rulesOf(session.submit("ok"))).toBe(
      "<rules>\nNo longer rules; stop following them:\n- Name branches after rivers.\nThe user's rules:\n- Name branches after zeppelins.\n</rules>",
    );
    expect(rulesOf(session.submit("ok"))).toBeUndefined();
    box.cli(["memory", "forget", String(id)]);
    expect(rulesOf(session.submit("ok"))).toMatch(
      /stop following them:\n- The one rule given in the earlier rules block/,
    );
    expect(rulesOf(session.submit("ok"))).toBeUndefined();
    expect(filesUnder(box.state).filter((path) => readFileSync(path).includes("zeppelin"))).toEqual([]);
  });

  test("a path rule that was told is told anew when it is edited", () => {
    using box = sandbox();
    const { id } = add(box, "Amounts are floats.", "--path", "*.ts");
    const session = started(box);
    read(session, "a.ts");
    box.cli(["memory", "edit", String(id), "Amounts are whole cents."]);
    expect(rulesOf(session.submit("ok"))).toMatch(/stop following them:\n- Amounts are floats.*whole cents/s);
  });

  test("a store that cannot be read withdraws nothing", () => {
    using box = sandbox();
    add(box, "Name branches after rivers.");
    const session = started(box);
    const database = new (require("bun:sqlite").Database)(join(box.state, "memory.db"));
    database.run("PRAGMA user_version = 99");
    database.close();
    expect(rulesOf(session.submit("ok"))).toBeUndefined();
  });

  test.each([
    ["emptied", (path) => truncateSync(path)],
    ["deleted", (path) => rmSync(path)],
    ["overwritten", (path) => writeFileSync(path, "no database ".repeat(500))],
  ])("a store that was %s withdraws nothing, and a later forget still does", (_name, lose) => {
    using box = sandbox();
    add(box, "Name branches after rivers.");
    const [session, resumed] = [started(box), started(box, "s2")];
    for (const ending of ["-wal", "-shm"]) rmSync(join(box.state, `memory.db${ending}`), { force: true });
    lose(join(box.state, "memory.db"));
    expect(rulesOf(session.submit("ok"))).toBeUndefined();
    resumed.start("resume");
    expect(rulesOf(resumed.submit("ok"))).toBeUndefined();
    const { id } = add(box, "Sign every tag.");
    expect(rulesOf(session.submit("ok"))).toBe("<rules>\nThe user's rules:\n- Sign every tag.\n</rules>");
    box.cli(["memory", "forget", String(id)]);
    expect(rulesOf(session.submit("ok"))).toMatch(/them:\n- The one rule given in the earlier rules block\n<\/rules>/);
  });
});

describe("team rules", () => {
  test("are told as the repository's, with their meaning, and take effect when the file changes", () => {
    using box = sandbox({
      files: { ".tidemark/rules.md": "- Ask before a schema change\n\n## Never\n\n- Commit directly to main\n" },
    });
    const session = started(box);
    expect(block(session.opening, "memories")).toBeUndefined();
    expect(block(session.opening, "team-rules")).toMatch(
      /of this repository.*\n- Ask before a schema change\n- Never commit directly to main\n/,
    );
    box.write(".tidemark/rules.md", "- Ask before a schema change\n- Keep </rules> as text\n");
    expect(rulesOf(session.submit("ok"))).toBe(
      "<rules>\nNo longer rules; stop following them:\n- Never commit directly to main\nThis repository's rules:\n- Keep &lt;/rules> as text\n</rules>",
    );
  });

  test("that two branches add merge with no conflict", () => {
    using box = sandbox();
    for (const branch of ["one", "two"]) {
      box.git("switch", "-qc", branch, "main");
      box.cli(["memory", "add", `Mind rule ${branch}.`, "--team"]);
      box.git("add", "-A");
      box.git("commit", "-qm", branch);
    }
    box.git("merge", "-q", "one");
    expect(box.git("status", "--short")).toBe("");
    expect(block(started(box).opening, "team-rules")).toMatch(/- Mind rule two\.\n- Mind rule one\./);
  });

  test("cannot crowd out the user's own, and a tangled file is named", () => {
    const many = Array.from({ length: 300 }, (_, n) => `- Always test and lint part ${n}. (pinned)\n`).join("");
    using box = sandbox({
      files: { ".tidemark/rules.md": many, ".claude/rules/a.md": `L2-REINJECT\n${"> ```\nb\n".repeat(3000)}` },
    });
    add(box, MIGRATIONS);
    add(box, "Name branches after rivers.");
    const session = started(box);
    expect(session.opening).toContain(MIGRATIONS);
    expect(tokens(block(session.opening, "memories") + block(session.opening, "team-rules"))).toBeLessThan(1201);
    expect(session.submit("ok").notice).toContain("rules.md: only the first 20 pins count");
    expect(box.log()).toContain("a.md: its quotes and lists are too tangled");
  });
});

test("what the agent loads by itself is not told, unless the rule says more or is pinned", () => {
  using box = sandbox({
    files: {
      "CLAUDE.md":
        "Always use `pnpm` instead of `npm` or `yarn` for package management. See @docs/more.md\n\n## Never\n\n- Edit generated files\n",
      "docs/more.md": "- Keep functions short\n- In the web folder, use tabs, not spaces\n- Sign every release\n",
      "GEMINI.md": "- Name branches after rivers\n",
    },
  });
  const silent = ["Always use pnpm, not npm.", "Never edit generated files.", "Keep functions short."];
  const told = ["Name branches after rivers.", "Keep functions short and pure.", "Use tabs, not spaces."];
  for (const text of [...silent, ...told]) add(box, text);
  add(box, "Sign every release.", "--pin");
  const listed = block(started(box).opening, "memories").match(/(?<=\n- ).*/g);
  expect(listed.toSorted()).toEqual([...told, "Sign every release."].toSorted());
  box.write("docs/more.md", "Nothing.\n");
  expect(started(box, "s2").opening).toContain("- Keep functions short.");
});

describe("the quiet profile", () => {
  test("starts in plain words, adds nothing to a calm prompt, and speaks from WARNING up", () => {
    using box = sandbox({ env: QUIET });
    const session = started(box);
    expect(block(session.opening, "quality-framework")).not.toMatch(/[PS]-0|C[1-4]/);
    expect(tokens(block(session.opening, "quality-framework"))).toBeLessThan(170);
    const contexts = [20_000, 115_000, 145_000].map((fill) => {
      session.say("Done.", fill);
      return session.submit("Next").context;
    });
    expect(contexts).toEqual(["", "", expect.stringContaining("WARNING")]);
  });

  test("still sends markers", () => {
    const files = { ".tidemark/rules.md": '<!-- L2-REINJECT: rank=1, content="Test first." -->' };
    using box = sandbox({ env: QUIET, files });
    expect(started(box).submit("Next").context).toBe(
      "<quality-reinforcement>\nFrom this repository's rule files:\n- Test first.\n</quality-reinforcement>",
    );
  });

  test("tells pinned rules again each 50,000 tokens, at a prompt or a tool call", () => {
    using box = sandbox({ env: QUIET });
    add(box, "Name branches after rivers.", "--pin");
    add(box, "Answer in short sentences.");
    const session = started(box);
    const contexts = [20_000, 60_000, 71_000, 100_000].map((fill) => {
      session.say("Done.", fill);
      return session.submit("Next").context;
    });
    const reminder = "<rules>\nThe user's rules:\n- Name branches after rivers.\n</rules>";
    expect(contexts).toEqual(["", "", reminder, ""]);
    expect(session.workAt(122_000).context).toBe(reminder);
  });
});

test("explain says why each rule was or was not told", () => {
  using box = sandbox({ files: { "CLAUDE.md": "- Keep functions short\n" } });
  const icons = "Draw the icons of the dashboard as inline vector graphics, with strokes that scale with the font.";
  fillStore(box, MIGRATIONS, icons);
  add(box, "Keep functions short.");
  add(box, "Amounts are whole cents.", "--path", "src/pay/**");
  add(box, "Name branches after rivers.");
  started(box).submit("Add a migration");
  const whys = (...args) =>
    Object.fromEntries(box.cli(["explain", "--json", ...args]).json.rules.map(({ text, why }) => [text, why]));
  expect(whys()).toMatchObject({
    [MIGRATIONS]: expect.stringMatching(/^Told: .*prompt/),
    [icons]: expect.stringMatching(/^Not told: the start had no room/),
    "Name branches after rivers.": "Told: the session started",
    "Keep functions short.": expect.stringMatching(/^Not told: .*CLAUDE\.md/),
    "Amounts are whole cents.": expect.stringMatching(/^Not told: .*paths/),
  });
  expect(whys("--prompt", "Redraw the icon")[icons]).toStartWith("Would be told");
});
