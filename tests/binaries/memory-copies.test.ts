import { Database } from "bun:sqlite";
import { describe, expect, test } from "bun:test";
import { cpSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { shellCall } from "../../src/hosts/claude-code/synthetic.ts";
import { claudeSession } from "../support/claude.ts";
import { DIST, filesUnder, ROOT, sandbox } from "../support/sandbox.ts";

const memory = (box, ...args) => box.cli(["memory", ...args]);
const json = (box, ...args) => memory(box, ...args, "--json").json;
const texts = (box) =>
  json(box, "list", "--all")
    .map(({ text }) => text)
    .sort();
const storeOf = (box) => join(box.state, "memory.db");
const copies = (box) => readdirSync(join(box.state, "memory-copies")).sort();
const holding = (box, words) =>
  [box.state, box.cwd].flatMap(filesUnder).filter((path) => words.test(readFileSync(path, "latin1")));

function withOldStore(box) {
  mkdirSync(box.state, { recursive: true });
  cpSync(join(ROOT, "tests/fixtures/0.1.0/home/.tidemark/memory.db"), storeOf(box));
}

describe("copies", () => {
  test.each([
    ["emptied", (box) => writeFileSync(storeOf(box), "")],
    ["deleted", (box) => rmSync(storeOf(box))],
    ["damaged", (box) => writeFileSync(storeOf(box), "junk".repeat(999))],
  ])("a store that was %s is restored, and what was added since stays", (_fault, lose) => {
    using box = sandbox();
    for (const rule of ["Answer briefly", "Use pnpm, not npm", "Deploy on Fridays"])
      memory(box, "add", rule, "--guard");
    memory(box, "forget", "3");
    lose(box);
    expect(box.cli(["doctor"]).stdout).toContain("tidemark memory restore");
    expect(memory(box, "add", "Keep prices in cents").stderr).toContain("tidemark memory restore");
    expect(box.cli(["doctor"]).stdout).toContain("was started anew");
    expect(memory(box, "restore").stdout).toContain("Restored 2 memories");
    expect(texts(box)).toEqual(["Answer briefly", "Keep prices in cents", "Use pnpm, not npm"]);
    expect(box.cli(["doctor"]).stdout).not.toContain("was started anew");
    expect(json(box, "forget", String(json(box, "search", "pnpm")[0].id)).removed_guards).toEqual(["npm"]);
  });

  test("one is kept for each of five days", () => {
    using box = sandbox();
    for (let day = 1; day <= 7; day++) {
      memory(box, "add", `Rule ${day}`);
      const [newest, folder] = [copies(box).at(-1), join(box.state, "memory-copies")];
      renameSync(join(folder, newest), join(folder, newest.replace(/^.{10}/, `2020-01-0${day}`)));
    }
    expect(
      copies(box)
        .map((name) => name[9])
        .join(""),
    ).toBe("34567");
  });

  test("one is taken before a migration, forgetting reaches it, and it can be restored", () => {
    using box = sandbox();
    withOldStore(box);
    const { id } = json(box, "search", "cents", "--all")[0];
    const [before] = copies(box);
    expect(readFileSync(join(box.state, "memory-copies", before)).readUInt32BE(60)).toBe(1);
    memory(box, "edit", String(id), "Count in pennies");
    memory(box, "forget", String(id));
    expect(holding(box, /cents|pennies/i)).toEqual([]);
    rmSync(storeOf(box));
    memory(box, "restore", before);
    expect(texts(box)).toEqual(["Write commit subjects in the imperative."]);
  });

  test("a secret that 0.1.0 stored is in neither them nor the store afterwards", () => {
    using box = sandbox();
    withOldStore(box);
    const db = new Database(storeOf(box));
    const text = "Log in with redis-cli -a swordfish9000";
    for (const table of ["memories", "memory_words"]) db.run(`UPDATE ${table} SET text = ? WHERE rowid = 1`, [text]);
    db.run("UPDATE evidence SET quote = ?", [text]);
    db.close();
    expect(texts(box).join()).toContain("redis-cli -a [REDACTED]");
    expect(copies(box)).toHaveLength(1);
    expect(holding(box, /swordfish/)).toEqual([]);
  });

  test("a damaged one is refused, and costs the store nothing", () => {
    using box = sandbox();
    memory(box, "add", "Answer briefly");
    expect(memory(box, "restore", box.write("junk.db", "junk".repeat(999))).stderr).toContain("no usable copy");
    expect(texts(box)).toEqual(["Answer briefly"]);
  });
});

describe("what is forgotten", () => {
  test("is in no byte of ours, in any wording that it had, and the records still read", () => {
    using box = sandbox();
    const first = claudeSession(box, "s1");
    first.start();
    first.submit("Fix the login page. Never run `zanzibar wipe`.");
    first.say("Done.");
    first.compaction();
    first.end();
    memory(box, "approve", "1", "--guard");
    memory(box, "add", "Keep prices in cents");
    const second = claudeSession(box, "s2");
    second.start();
    expect(second.fire("pre-tool", shellCall("zanzibar wipe")).stdout).toContain("deny");
    memory(box, "edit", "1", 'Keep <b> "quetzal" away');
    expect(claudeSession(box, "s3").start().context).toContain("quetzal");
    expect(box.cli(["recall", "zanzibar"]).stdout).toContain("zanzibar");
    expect(holding(box, /zanzibar/).join()).toMatch(/checkpoint\.json/);

    memory(box, "forget", "1");
    expect(holding(box, /zanzibar|quetzal/i)).toEqual([]);
    expect(box.cli(["explain", "--session", "s3", "--history"]).stdout).toContain("Keep prices in cents");
    expect(box.cli(["checkpoint", "show", "cx-001"]).stdout).toContain("Fix the login page");
    expect(box.cli(["recall", "login"]).stdout).toContain("Fix the login page");
  });

  test("is gone from a damaged store that was set aside", () => {
    using box = sandbox();
    memory(box, "add", "Never deploy to Zanzibar");
    writeFileSync(storeOf(box), readFileSync(storeOf(box)).fill(0x55, 0, 100));
    memory(box, "restore");
    expect(holding(box, /zanzibar/i).join()).toContain("damaged");
    memory(box, "forget", "1");
    expect(holding(box, /zanzibar/i)).toEqual([]);
  });

  test("takes its twins along when asked to", () => {
    using box = sandbox();
    for (const scope of ["project", "universal"]) memory(box, "add", "Never deploy to zanzibar", "--scope", scope);
    memory(box, "add", "Never deploy to zanzibar", "--language", "go");
    expect(json(box, "forget", "1").twins).toEqual([2, 3]);
    expect(json(box, "forget", "2", "--twins").map(({ id }) => id)).toEqual([2, 3]);
    expect(holding(box, /zanzibar/)).toEqual([]);
  });
});

test.each([
  ["this format", (box) => memory(box, "add", "Write commit subjects in the imperative.", "--scope", "universal")],
  [
    "the format of 0.1.0",
    (box) => [withOldStore(box), box.git("remote", "add", "origin", "https://example.invalid/acme/shop")],
  ],
])("where nothing can be written, a store in %s is still told and listed", (_format, fill) => {
  using box = sandbox();
  fill(box);
  // Permissions do not bind root, but nobody can write a file of more than no bytes under this limit.
  const limited = (...words) => box.run(["sh", "-c", 'trap "" XFSZ; ulimit -f 0; exec "$@"', "sh", ...words]);
  const start = box.write(
    join(box.dir, "start.json"),
    JSON.stringify({ session_id: "s1", cwd: box.cwd, source: "startup" }),
  );
  expect(limited("sh", "-c", '"$0" <"$1"', join(DIST, "tidemark-session-start"), start).stdout).toContain(
    "in the imperative",
  );
  const cli = join(DIST, "tidemark");
  expect(limited(cli, "memory", "list", "--all").stdout).toContain("in the imperative");
  expect(limited(cli, "memory", "export").stdout).toContain("in the imperative");
  expect(limited(cli, "memory", "add", "New")).toMatchObject({ status: 1, stderr: expect.stringContaining("space") });
});
