import { expect, test } from "bun:test";
import fc from "fast-check";
import { failureIn } from "../../src/knowledge/fixes/failure.ts";
import { watchEntry } from "../../src/knowledge/fixes/learn.ts";

const MISSING = "Error: Cannot find module 'left-pad'";
const STALE = "Error: the fixtures are older than the schema";
const RED = "AssertionError: expected 3 to equal 4";

/** A step is a command that passed, `[command, output]` for one that failed, or `{ edit }`. */
function fixesIn(steps) {
  const watch = { open: [], calls: {} };
  return steps.flatMap((step) => {
    const [command, output = ""] = [step].flat();
    const tool = step.edit ? { kind: "write", paths: [step.edit] } : { kind: "shell", command };
    watchEntry(watch, { kind: "call", id: "1", tool }, "/app", "/home");
    const result = { kind: "result", id: "1", ok: !output, exitCode: output ? 1 : 0, output };
    return watchEntry(watch, result, "/app", "/home").map((fix) => fix.steps);
  });
}

test.each([
  ["an install", [["npm test", MISSING], "ls", "npm ci 2>&1 | tail -3", "npm test"], ["npm ci"]],
  ["an install in the same line", [["npm test", MISSING], "npm ci && npm test"], ["npm ci"]],
  ["an install among edits", [["npm test", MISSING], { edit: "a.ts" }, "npm ci", "./x", "npm test"], ["npm ci"]],
  ["a script", [["npm test", STALE], "./refresh.sh", "git add -A", "npm test"], ["./refresh.sh"]],
  ["the second try", [["make", STALE], "./a", ["make", STALE], "./b", "make"], ["./b"]],
  ["a step that got further", [["tsc", MISSING], "npm ci", ["tsc", RED], { edit: "a.ts" }, "tsc"], ["npm ci"]],
  ["a setting", [["npm test", "Error: connect ECONNREFUSED ::1:5432"], { edit: ".env" }, "npm test"], ["edited .env"]],
  ["a variable", [["npm test", STALE], "TZ=UTC npm test 2>&1"], ["TZ=UTC npm test"]],
  ["a launcher", [["pytest -x", "bash: pytest: command not found"], "uv run pytest -x"], ["uv run pytest -x"]],
  ["another program", [["python a.py", "bash: python: command not found"], "python3 a.py"], ["python3 a.py"]],
  [
    "an option",
    [["npm ci", "npm error ERESOLVE could not resolve"], "npm ci --legacy-peer-deps"],
    ["npm ci --legacy-peer-deps"],
  ],
  ["a pull", [["git push", "error: failed to push some refs"], "git pull --rebase", "git push"], ["git pull --rebase"]],
])("%s is a fix", (_, steps, expected) => {
  expect(fixesIn(steps)).toEqual([expected]);
});

test.each([
  ["an edit that mends a red test", [["npm test", RED], { edit: "a.ts" }, "npm run format", "npm test"]],
  ["an edit that mends an error", [["npm test", STALE], { edit: "a.ts" }, "npm ci", "npm test"]],
  ["an edit through the shell", [["npm test", STALE], "sed -i s/a/b/ $file", "npm test"]],
  ["an edit to a fixture", [["npm test", STALE], "echo 4 > expected.json", { edit: "a.json" }, "npm test"]],
  ["another branch", [["npm test", STALE], "git stash", "npm test"]],
  ["a second try", [["npm test", MISSING], "cat package.json", "npm test"]],
  ["a narrower run", [["pytest", STALE], "pytest -k login", "pytest tests/a.py"]],
  ["going round a hook", [["git commit -m x", STALE], "git commit -m x --no-verify"]],
  ["a pass that a pipe may have faked", [["npm test", MISSING], "npm ci", "npm test | head -1"]],
  ["a step that failed", [["npm test", MISSING], ["./setup", STALE], "npm test"]],
  ["what follows a line that names no cause", [["npm test", "1 test failed"], "npm ci", "npm test"]],
])("%s is no fix", (_, steps) => {
  expect(fixesIn(steps)).toEqual([]);
});

const idOf = (line) => failureIn("make", line)?.id;

test("a failure is the same whatever its line numbers, times and temporary paths", () => {
  const line = ([number, folder, date]) =>
    `${date.toISOString()} /home/${folder}/src/db.ts:${number}:7 error: cannot open /tmp/${folder}/a.sock after ${number}ms (pid ${number})`;
  const parts = fc.tuple(
    fc.nat(99_999),
    fc.stringMatching(/^[a-z0-9-]{1,12}$/),
    fc.date({ min: new Date(0), max: new Date("2100"), noInvalidDate: true }),
  );
  const expected = idOf(line([1, "a", new Date(0)]));
  expect(expected).toBeString();
  fc.assert(
    fc.property(parts, (each) => idOf(line(each)) === expected),
    { seed: 1 },
  );
});

test.each([
  [MISSING, "Error: Cannot find module 'zod'"],
  ["Error: Cannot find module '@a/core'", "Error: Cannot find module '@b/core'"],
  ["Error: connect ECONNREFUSED 127.0.0.1:5432", "Error: connect ECONNREFUSED 127.0.0.1:6379"],
])("%j and %j are two failures", (one, other) => {
  expect(idOf(one)).not.toBe(idOf(other));
});
