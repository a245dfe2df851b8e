import { expect, test } from "bun:test";
import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { foldSnapshot, lines, readFill, runHook } from "../../mod.ts";
import { syntheticSession } from "../../src/hosts/claude-code/synthetic.ts";
import { SYNTHETIC } from "../../src/hosts/synthetic.ts";
import { filesUnder, ROOT, sandbox } from "../support/sandbox.ts";

const DENO = join(ROOT, "node_modules", ".bin", "deno");
const DENO_ENV = { DENO_NO_UPDATE_CHECK: "1", NO_COLOR: "1" };
const DENO_FLAGS = ["--quiet", "--config", join(ROOT, "deno.json")];

/** Each `ts` block of the manual and of the doc comments. Its `// > ` lines are what it must print. */
const EXAMPLES = [join(ROOT, "docs", "library.md"), ...filesUnder(join(ROOT, "src", "apps", "library"))].flatMap(
  (path) =>
    [
      ...readFileSync(path, "utf8")
        .replace(/^ \* ?/gm, "")
        .matchAll(/^```ts\n(.*?)^```/gms),
    ].map(([, code], index) => ({
      name: `${path.split("/").at(-1)}-${index + 1}.ts`,
      code,
      printed: [...code.matchAll(/^\/\/ > (.*\n)/gm)].map((match) => match[1]).join(""),
    })),
);

function projectWithSession() {
  const box = sandbox({ git: false, env: DENO_ENV });
  mkdirSync(join(box.cwd, "node_modules"));
  symlinkSync(ROOT, join(box.cwd, "node_modules", "tidemark"));
  box.session = syntheticSession({ id: "s1", cwd: box.cwd, transcript: join(box.cwd, "session.jsonl") });
  box.session.prompt("Fix the login redirect loop. Never touch the migrations folder.");
  box.session.shell("npm test", { exit: 1, output: "FAIL login", tokens: 150_000 });
  return box;
}

test.each(EXAMPLES)("the example $name prints what it says, under Bun and under Deno", ({ name, code, printed }) => {
  using box = projectWithSession();
  const file = box.write(name, code);
  expect(printed).not.toBe("");
  for (const runtime of [[process.execPath], [DENO, "run", ...DENO_FLAGS, "--allow-read", "--allow-env"]])
    expect(box.run([...runtime, file])).toMatchObject({ stderr: "", stdout: printed });
});

test("the examples type-check under Deno, and its own tasks pass", () => {
  using box = projectWithSession();
  expect(EXAMPLES.length).toBeGreaterThan(8);
  const files = EXAMPLES.map(({ name, code }) => box.write(name, code));
  expect(box.run([DENO, "check", ...DENO_FLAGS, ...files])).toMatchObject({ stderr: "", status: 0 });
  expect(box.run([DENO, "task", ...DENO_FLAGS, "check"])).toMatchObject({ status: 0 });
  expect(box.run([DENO, "task", ...DENO_FLAGS, "test"]).stdout).toContain("3 passed | 0 failed");
});

test("nothing that mod.ts can reach uses Bun, but for these few doors", async () => {
  const { metafile } = await Bun.build({ entrypoints: [join(ROOT, "mod.ts")], target: "bun", metafile: true });
  const sources = Object.keys(metafile.inputs).filter((path) => !path.includes("node_modules"));
  const usingBun = sources.filter((path) => /\bBun\.|"bun:|from "bun"|"#yaml"/.test(readFileSync(path, "utf8")));
  expect(usingBun.map((path) => path.split("src/").at(-1)).sort()).toEqual([
    // Only for a "remember" prompt, which needs SQLite too.
    "hosts/qwen-code/paths.ts",
    "hosts/shared/parent.ts",
    "lib/json-parser.ts",
    "lib/sqlite.ts",
  ]);
});

test.each(Object.keys(SYNTHETIC))("the library and the CLI agree on a session of %s", (host) => {
  using box = sandbox();
  const file = join(box.home, host === "opencode" ? "opencode.db" : "session.jsonl");
  const session = SYNTHETIC[host].syntheticSession({ id: "ses_1", cwd: box.cwd, transcript: file });
  session.prompt("Fix the login redirect loop");
  session.edit("src/login.ts", 120_000);
  const [path, options] = [session.transcript, { cwd: box.cwd, env: box.env }];
  const { compactsAt, ...fill } = readFill(path, options);
  expect(fill.tokens).toBe(120_000);
  expect(box.cli(["status", "--transcript", path, "--json"]).json).toMatchObject({ ...fill, compacts_at: compactsAt });
  expect(foldSnapshot(path, options)).toEqual(box.cli(["snapshot", "--transcript", path, "--json"]).json);
});

test("a transcript that is missing or a folder is an error", () => {
  using box = sandbox();
  for (const read of [readFill, foldSnapshot])
    for (const path of [join(box.cwd, "gone.jsonl"), box.cwd])
      expect(() => read(path, { cwd: box.cwd, env: box.env })).toThrow(path);
});

test("runHook reports a bad payload or a failing feature, and still delivers the rest", async () => {
  using box = sandbox();
  const errors = [];
  const block = { tag: "note", budget: 50, reason: "always", sections: [lines("</note> stays text")] };
  const features = [
    { name: "broken", run: () => Promise.reject(new Error("no luck")) },
    { name: "misplaced", run: () => ({ refusal: block }) },
    { name: "note", run: () => ({ block }) },
  ];
  const run = (payload, env = box.env) =>
    runHook({ hook: "prompt", payload, features, env, onError: ({ message }) => errors.push(message) });
  const payload = JSON.stringify({ session_id: "s1", cwd: box.cwd });
  expect(JSON.parse(await run(payload)).hookSpecificOutput).toEqual({
    hookEventName: "UserPromptSubmit",
    additionalContext: "<note>\n&lt;/note> stays text\n</note>",
  });
  expect(await run("{")).toBe("");
  expect(await run({ hook_event_name: "Stop" })).toBe("");
  expect(await run(payload, { ...box.env, TIDEMARK_DISABLE: "1" })).toBe("");
  expect(errors).toEqual(["broken: no luck", expect.stringContaining("JSON"), expect.stringContaining("not serve")]);
  expect(filesUnder(box.home)).toEqual([]);
});
