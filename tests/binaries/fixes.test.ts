import { expect, test } from "bun:test";
import { claudeSession } from "../support/claude.ts";
import { block, filesUnder, sandbox, tokens } from "../support/sandbox.ts";

const missing = (line) => `src/db.ts:${line}:1 Error: Cannot find module '.prisma/client'`;
const listed = (box) => box.cli(["fixes", "list", "--json"]).json;

function fail(session, command, output, options) {
  const call = session.shell(command, { exit: 1, output });
  const fields = { ...call, hook_event_name: "PostToolUseFailure", error: `Exit code 1\n${output}` };
  return block(session.fire("post-tool", fields, options).context, "known-fix");
}

function fixOnce(box, { step = "npx prisma generate", id = "first", ...options } = {}) {
  const session = claudeSession(box, id, options);
  session.submit("Run the tests");
  expect(fail(session, "npm test", missing(3))).toBeUndefined();
  session.shell(step);
  session.shell("npm test");
  session.fire("stop");
  return session;
}

test("a fix is told as history when the failure comes again, once in a cycle", () => {
  using box = sandbox();
  fixOnce(box);
  const session = claudeSession(box, "second");
  expect(fail(session, "npm test", "Error: Cannot find module 'zod'")).toBeUndefined();
  expect(fail(session, "npm test", missing(3), { env: { TIDEMARK_FIXES_ENABLED: "false" } })).toBeUndefined();
  expect(fail(session, "npm run dev", missing(41))).toMatch(
    /npm test passed just now.*\n- npx prisma generate\n.*history/,
  );
  expect(fail(session, "npm run dev", missing(41))).toBeUndefined();
  session.compaction();
  expect(fail(session, "npm run dev", missing(41))).toBeString();
  expect(box.log()).toBe("");
});

test("with no exit code the output decides, and a log that is only read is no failure", () => {
  using box = sandbox();
  fixOnce(box);
  const run = (command) => {
    const payload = { session_id: "c", cwd: box.cwd, tool_name: "Bash", tool_input: { command } };
    return box.hook("post-tool", { ...payload, tool_response: missing(9) }, { host: "codex-cli" }).context;
  };
  expect(run("cat test.log")).toBe("");
  expect(run("npm test")).toContain("- npx prisma generate");
});

test("a step's secret is not stored, and a long step stays text within the budget", () => {
  using box = sandbox();
  fixOnce(box, { step: `./setup --password hunter2hunter2 '</known-fix>' ${"--option ".repeat(40)}` });
  const told = fail(claudeSession(box, "second"), "npm test", missing(3));
  expect(told).toMatch(/- \.\/setup.*\n.*history.*\n<\/known-fix>$/);
  expect(tokens(told)).toBeLessThanOrEqual(120);
  for (const file of filesUnder(box.state)) expect(box.read(file)).not.toContain("hunter2");
});

test("a fix can be listed and forgotten, and is back once it works again", () => {
  using box = sandbox();
  const session = fixOnce(box);
  const [{ id }] = listed(box);
  expect(box.cli(["fixes", "list"]).stdout).toContain("npx prisma generate");
  expect(box.cli(["fixes", "forget", "nope"]).stderr).toContain("there is no fix nope");
  expect(box.cli(["fixes", "forget", id]).stdout).toBe("Forgot 1 fix.\n");
  box.run(["rm", "-r", `${box.state}/cache`]);
  session.end();
  expect(listed(box)).toEqual([]);
  fixOnce(box, { id: "again" });
  expect(listed(box)).toHaveLength(1);
});

test("a fix expires, and holds in its own project only", () => {
  using box = sandbox();
  fixOnce(box, { now: () => Date.now() - 10 * 86_400_000 });
  expect(fail(claudeSession(box, "second"), "npm test", missing(3))).toContain("10 days ago");
  expect(box.cli(["fixes", "list", "--json"], { cwd: box.home }).json).toEqual([]);
  box.cli(["config", "set", "fixes.retention_days", "9"]);
  expect(listed(box)).toEqual([]);
});
