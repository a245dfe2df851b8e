import { describe, expect, test } from "bun:test";
import { readCall } from "../../src/shell/call.ts";
import { checksOf } from "../../src/shell/checks.ts";
import { decisiveLine, verdictIn } from "../../src/shell/output.ts";
import { readsOf } from "../../src/shell/reads.ts";
import { resultOf, resultOfLine } from "../../src/shell/results.ts";

const callOf = (command) => readCall({ kind: "shell", command }, "/p", "/home/u");

test.each([
  ["sed -n '1,80p' a.go && nl -ba b/c.rs | sed -n 5,9p", ["/p/a.go", "/p/b/c.rs"]],
  ["cd web && head -n 20 Makefile ~/.zshrc", ["/p/web/Makefile", "/home/u/.zshrc"]],
  ["bash -lc 'cat \"app/(shop)/[id]/page.tsx\"'", ["/p/app/(shop)/[id]/page.tsx"]],
  ["jq .scripts.test package.json", ["/p/package.json"]],
  ["python3 -c \"print(open('conf/a.yml').read())\"", ["/p/conf/a.yml"]],
  ["sed -i s/a.b/c/ a.ts; cat *.md $FILE.txt; cat > new.ts <<EOF\nx.y\nEOF", []],
])("%j reads %j", (command, paths) => expect(readsOf(callOf(command))).toEqual(paths));

test.each([
  ["CI=1 timeout 60 npx jest -t 'a b' 2>&1 | tail", ["jest"]],
  ["pnpm --filter @shop/test-utils typecheck && pnpm -w lint", ["pnpm typecheck", "pnpm lint"]],
  ["npm -w build run test:unit", ["npm test:unit"]],
  ["uv run --extra dev pytest -q; python manage.py test", ["pytest", "python test"]],
  ["cargo +nightly fmt --check && cargo nextest run", ["cargo fmt", "cargo nextest"]],
  ["./gradlew :app:testDebugUnitTest; mvn -B -pl core install", ["gradlew :app:testDebugUnitTest", "mvn install"]],
  ["cmake -B build && cmake --build build && make -j8", ["cmake --build", "make"]],
  ["docker compose exec web bundle exec rspec; ./scripts/run_tests.sh", ["rspec", "run_tests.sh"]],
  ["dotnet test App.sln; swift build; mix test", ["dotnet test", "swift build", "mix test"]],
  ["npm install jest; go run ./cmd test; make deploy; tsc --version; test -f a; git commit -m 'npm test'", []],
])("%j checks %j", (command, kinds) => expect(checksOf(callOf(command)).map(({ kind }) => kind)).toEqual(kinds));

describe("results", () => {
  test.each([
    ["npm test", 0, "", ["passed"]],
    ["cd web && npm test", 1, "", ["failed"]],
    ["go build ./... 2>&1 | head", 0, "# app\n./a.go:3:2: undefined: x", ["failed"]],
    ["go build ./... 2>&1 | head", 0, "", ["passed"]],
    ["pytest | tail -3", 0, "9 passed in 1s", ["passed"]],
    ["cargo test | head -9", 0, "test result: ok. 3 passed; 0 failed", ["unknown"]],
    ["npm test | tail -3", 0, "done", ["unknown"]],
    ["npm test || true", 0, "", ["unknown"]],
    ['npm test; echo "exit: $?"', 0, "x\nexit: 1\n", ["failed"]],
    ['npm test | tail; echo "exit: $?"', 0, "exit: 0\n", ["unknown"]],
    ["npm run lint && npm test", 1, "1 failed", ["unknown", "unknown"]],
    ["npm run lint && npm test | tail", 0, "1 failed", ["passed", "failed"]],
    ["npm test && git push", 1, "rejected", ["unknown"]],
    ["pytest", undefined, "2 failed, 1 passed", ["failed"]],
  ])("%j, exit %p, printing %j: %j", (command, exitCode, output, results) => {
    const call = callOf(command);
    expect(checksOf(call).map((check) => resultOf(call, check.command, { exitCode, output }))).toEqual(results);
  });

  test.each([
    ["./deploy.sh", 3, "", "failed"],
    ["ps -p 4242", 1, "", "unknown"],
    ["git config core.editor", 1, "", "unknown"],
    ["make && grep -c x out.txt", 1, "0", "unknown"],
    ["docker logs api | tail", 0, "error: disk full", "unknown"],
  ])("the line %j, exit %p, printing %j: %s", (command, exitCode, output, result) =>
    expect(resultOfLine(callOf(command), { exitCode, output })).toBe(result),
  );
});

test.each([
  ["Tests run: 4, Failures: 1, Errors: 0", "failed"],
  ["Tests run: 4, Failures: 0, Errors: 0\nBUILD SUCCESS", "passed"],
  ["12 examples, 0 failures", "passed"],
  ["\u001b[31mFAIL\u001b[0m src/a.test.ts", "failed"],
  ["Found 2 errors in 1 file.", "failed"],
  ["✓ reports 2 errors to the user\n3 passed", "passed"],
  ["Compiling app", undefined],
])("the output %j has %p as its verdict", (output, verdict) => expect(verdictIn(output)).toBe(verdict));

test("a passing test that speaks of an error is not the decisive line", () => {
  expect(decisiveLine("core:test: (pass) throws an error: bad input\ncore:test: (fail) adds\nFAIL")).toBe(
    "core:test: (fail) adds",
  );
});

test.each([
  ['web:test: (fail) adds up\nweb:test: error: script "test" exited with code 1', "web:test: (fail) adds up"],
  [
    "FAIL\texample.invalid/a\t0.2s\nfork/exec /tmp/a.test: exec format error",
    "fork/exec /tmp/a.test: exec format error",
  ],
  [
    "@acme/api:build: src/a.go:3:1: undefined: id\nmake: *** [build] Error 1",
    "@acme/api:build: src/a.go:3:1: undefined: id",
  ],
  ["The following paths are ignored:\nout\nhint: Use -f", "The following paths are ignored:"],
  ['done\nerror: script "lint" exited with code 1', 'error: script "lint" exited with code 1'],
  ["error: expect(received).toBe(expected)\n\nExpected: 0\n(fail) adds up", "(fail) adds up"],
  ["stat /p/api: directory not found\nFAIL\t./api [setup failed]", "stat /p/api: directory not found"],
  ["Found 3 errors.\n  × Some errors were emitted while running checks.", "Found 3 errors."],
])("in %j, a runner's word that something failed counts only where nothing says why", (output, line) =>
  expect(decisiveLine(output)).toBe(line),
);

test.each([
  ['  7 | throw new Error("TypeError: x");\n> 8 | assert(ready);\n(fail) starts', "(fail) starts"],
  ["web:test: (pass) adds up\nweb:test: src/cart.test.ts:", ""],
  ["Copying files\nThe tree is dirty.", "The tree is dirty."],
])("in %j, neither quoted code nor the end of a cut log passes for the cause", (output, line) =>
  expect(decisiveLine(output)).toBe(line),
);
