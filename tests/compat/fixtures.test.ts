import { describe, expect, test } from "bun:test";
import { cpSync, existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join, relative } from "node:path";
import { shellCall } from "../../src/hosts/claude-code/synthetic.ts";
import { VERSION } from "../../src/lib/version.ts";
import { filesUnder } from "../support/sandbox.ts";
import { writeEverything } from "./fixture.ts";
import { CAN_STAGE, FIXTURES, STAGE, stage } from "./stage.ts";

const VERSIONS = readdirSync(FIXTURES).filter((name) => /^\d+\.\d+/.test(name));
const RULES = ["Keep prices in cents.", "Write commit subjects in the imperative."];
const textsOf = (memories) => memories.map(({ text }) => text).sort();

test("this version has a fixture", () => {
  expect(VERSIONS, 'Write it with "bun tests/compat/fixture.ts".').toContain(VERSION);
});

test.if(CAN_STAGE)("every file that the binaries store says which version of its format it has", () => {
  using place = stage();
  writeEverything(place);
  const hasVersion = (path) => {
    const bytes = readFileSync(path);
    // SQLite's user_version.
    if (path.endsWith(".db")) return bytes.readUInt32BE(60) > 0;
    return bytes.length === 0 || /\/v\d+\//.test(path) || /"v(?:ersion)?": ?["\d]|^version = \d/m.test(`${bytes}`);
  };
  const stored = ["home", "shop"]
    .flatMap((folder) => filesUnder(join(STAGE, folder, ".tidemark")))
    .filter((path) => !/\/bin\/|\/\.gitignore$|\.db-(?:wal|shm)$/.test(path));
  expect(stored.length).toBeGreaterThan(20);
  expect(stored.filter((path) => !hasVersion(path)).map((path) => relative(STAGE, path))).toEqual([]);
});

describe.if(CAN_STAGE).each(VERSIONS)("what %s stored", (version) => {
  function restored() {
    const place = stage();
    cpSync(join(FIXTURES, version), STAGE, { recursive: true });
    const log = join(place.home, ".tidemark", "tidemark.log");
    const logged = readFileSync(log, "utf8");
    return {
      ...place,
      json: (...args) => place.cli(...args, "--json").json,
      /** A hook, which must have nothing to complain of. */
      fire(hook, fields) {
        const run = place.hook(hook, { session_id: "new", cwd: place.cwd, ...fields });
        expect(readFileSync(log, "utf8")).toBe(logged);
        return run;
      },
    };
  }

  test("memories and proposals", () => {
    using old = restored();
    expect(textsOf(old.json("memory", "list"))).toEqual(RULES);
    expect(textsOf(old.json("memory", "search", "cents"))).toEqual([RULES[0]]);
    const [proposal] = old.json("memory", "list", "--pending");
    old.cli("memory", "approve", String(proposal.id));
    const { context } = old.fire("session-start", { source: "startup" });
    for (const rule of [...RULES, "tabs, not spaces"]) expect(context).toContain(rule);
  });

  test.each(["export.json", "export.md"])("%s", (name) => {
    using old = restored();
    rmSync(join(old.home, ".tidemark"), { recursive: true });
    old.cli("memory", "import", join(STAGE, name));
    expect(textsOf(old.json("memory", "list"))).toEqual(RULES);
  });

  test("config, guards and their tally, and the workflow", () => {
    using old = restored();
    expect(old.cli("config", "get", "retention.days").stdout).toBe("36500\n");
    expect(old.cli("config", "get", "context_monitor.warning_threshold").stdout).toBe("0.6\n");
    expect(old.json("guard", "list")).toContainEqual(expect.objectContaining({ reason: "Use pnpm add.", refusals: 1 }));
    expect(old.fire("pre-tool", shellCall("npm install")).stdout).toMatch(/"deny".*Use pnpm add/);
    expect(old.fire("pre-tool", shellCall("rm migrations/1.sql")).stdout).toMatch(/"deny".*have been applied/);
    expect(old.json("workflow", "show").id).toBe("login");
  });

  test("the journal, the snapshot, the checkpoint and what was told, with the transcript gone", () => {
    using old = restored();
    rmSync(join(old.home, ".claude", "projects"), { recursive: true });
    const work = { opening_request: expect.stringContaining("login redirect"), failing: [{ command: "make test" }] };
    expect(old.json("status", "--session", "kept")).toMatchObject({ compactions: 1, checkpoint: "cx-001" });
    expect(old.json("snapshot", "--session", "kept")).toMatchObject({ ...work, compactions: 1 });
    expect(old.json("checkpoint", "show", "cx-001")).toMatchObject({ session: "kept", snapshot: work });
    expect(old.cli("explain", "--session", "kept", "--history").stdout).toContain("</compaction-alert>");
    expect(old.fire("session-start", { source: "startup" }).context).toMatch(/<last-session>.*make test/s);
    expect(old.json("checkpoint", "create", "--session", "kept").id).toBe("cx-002");
  });

  test("the recall index, and the sessions that were forgotten", () => {
    using old = restored();
    for (const _ of ["as stored", "rebuilt"]) {
      expect(old.json("recall", "redirect")[0].session).toBe("kept");
      expect(old.json("recall", "zeppelin")).toEqual([]);
      rmSync(join(old.home, ".tidemark", "recall.db"));
    }
  });

  test("the wiring in the agents' settings", () => {
    using old = restored();
    old.cli("uninstall-hooks");
    const files = [
      ".claude/settings.json",
      ".claude.json",
      ".codex/hooks.json",
      ".codex/config.toml",
      ".gemini/settings.json",
    ];
    const isWired = (home, file) => existsSync(join(home, file)) && readFileSync(join(home, file)).includes("tidemark");
    expect(files.filter((file) => isWired(join(FIXTURES, version, "home"), file))).toEqual(files);
    expect(files.filter((file) => isWired(old.home, file))).toEqual([]);
  });
});
