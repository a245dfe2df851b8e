import { expect, test } from "bun:test";
import { copyFileSync, mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { dashboard } from "../support/dashboard.ts";
import { DIST, filesUnder, sandbox } from "../support/sandbox.ts";

/** No git and no shell on PATH, and a temporary folder of its own. */
function bare() {
  const box = sandbox({ git: false, env: { PATH: "", TIDEMARK_DISABLE: "1" } });
  box.env.TMPDIR = join(box.dir, "tmp");
  mkdirSync(box.env.TMPDIR);
  return box;
}

const STORY = [
  "│ <project-context>",
  "WARNING: 72%",
  "checkpoint cx-001",
  "│ <resumption-context>",
  "expected 3 attempts, got 1",
  "remember: never use npm",
  "│ <memories>",
  "│ Refused `npm install`",
  "│ <rules>",
  "a way back",
  "pnpm test",
  "times out after 30 seconds",
];

function expectStory({ status, stdout, stderr }) {
  expect([status, stderr]).toEqual([0, ""]);
  let from = 0;
  for (const part of STORY) {
    expect(stdout.slice(from)).toContain(part);
    from = stdout.indexOf(part, from);
  }
}

test("tells its story in order, whatever the user's settings, and leaves nothing behind", () => {
  using box = bare();
  expectStory(box.cli(["demo"]));
  expect([filesUnder(box.dir), readdirSync(box.env.TMPDIR)]).toEqual([[], []]);
});

test("plays through the CLI alone, under any name", () => {
  using box = bare();
  const alone = join(box.dir, "tidemark-linux");
  copyFileSync(join(DIST, "tidemark"), alone);
  expectStory(box.run([alone, "demo"]));
});

test("--ui serves a week on every agent, and removes it at the end", async () => {
  using box = bare();
  await using ui = await dashboard(box, ["demo", "--ui"]);
  const { sessions } = await ui.get("/api/sessions");
  expect(sessions.map(({ host, running }) => [host, running])).toEqual([
    ["claude-code", true],
    ["codex-cli", false],
    ["gemini-cli", false],
    ["opencode", false],
  ]);
  const queue = await ui.get("/api/review");
  expect([queue.some(({ guard }) => guard), queue.some(({ conflicts }) => conflicts.length)]).toEqual([true, true]);
  expect(await ui.stop()).toBe(0);
  expect(readdirSync(box.env.TMPDIR)).toEqual([]);
});
