import { expect, test } from "bun:test";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { geminiCliInstaller, trustProblems } from "../../src/hosts/gemini-cli/installer.ts";
import { shellCall, syntheticSession } from "../../src/hosts/gemini-cli/synthetic.ts";
import { installed } from "../support/installed.ts";
import { sandbox } from "../support/sandbox.ts";

function geminiSession(box, options = {}) {
  const transcript = join(box.home, ".gemini", "tmp", "project", "chats", "session-s1.jsonl");
  const session = syntheticSession({ id: "s1", cwd: box.cwd, transcript, ...options });
  const fire = (hook, fields) => box.hook(hook, session.payload(hook, fields), { host: "gemini-cli" });
  function submit(prompt) {
    const result = fire("prompt", { prompt });
    session.prompt(prompt);
    return result;
  }
  return { ...session, fire, submit };
}

const placeOf = (box) => ({ scope: "user", root: box.cwd, env: box.env });

test("the start blocks wait for the first prompt, and hold no angle bracket", () => {
  using box = sandbox();
  const session = geminiSession(box);
  expect(session.fire("session-start", { source: "startup" }).stdout).toBe("{}");
  const { context } = session.submit("Fix the login bug");
  expect(context).toContain("[project-context]");
  expect(context).not.toMatch(/[<>]/);
  session.say("Done.");
  expect(session.submit("go on").context).not.toContain("[project-context]");
});

test("PreCompress alone proves nothing", () => {
  using box = sandbox();
  const session = geminiSession(box);
  session.submit("Fix the login bug");
  session.say("Done.", 26_000);
  for (let request = 0; request < 10; request++)
    expect(session.fire("pre-compact", { trigger: "auto" }).stdout).toBe("{}");
  expect(session.submit("go on").context).not.toMatch(/compaction-alert|resumption-context/);
  expect(box.cli(["checkpoint", "list", "--json"]).json).toEqual([]);
});

test("a warning is not spent on a failed tool, whose text the host drops", () => {
  using box = sandbox();
  const session = geminiSession(box);
  session.submit("Fix the login bug");
  expect(session.fire("post-tool", session.tool("read_file", {}, { failed: true, tokens: 380_000 })).stdout).toBe("{}");
  expect(session.fire("post-tool", session.shell("false", { exit: 1 })).context).toContain("WARNING");
});

test("a refusal is a decision with a reason", () => {
  using box = sandbox();
  box.cli(["guard", "add", "--command", "git push", "--reason", "Only people push"]);
  expect(geminiSession(box).fire("pre-tool", shellCall("git push")).json).toMatchObject({
    decision: "deny",
    reason: expect.stringContaining("Only people push"),
  });
});

test("the throwaway file that a resume names does not replace the transcript", () => {
  using box = sandbox();
  const session = geminiSession(box);
  session.submit("Fix the login bug");
  session.fire("session-start", { source: "resume", transcript_path: join(box.dir, "throwaway.jsonl") });
  expect(box.cli(["snapshot", "--json"]).json.prompts).toEqual(["Fix the login bug"]);
});

test.each([
  ["{}", "gemini-3-pro", 524_288, 524_288],
  ["{}", "gemma-4-31b", 128_000, 128_000],
  ['{"url": "a://b", /* "x" */ "model": {"compressionThreshold": 0.25} // low\n}', "gemini-3-pro", 262_144, 262_144],
  ['{"experimental": {"contextManagement": true}}', "gemini-3-pro", 1_048_576, null],
])("with %j, %s has a working window of %d", (settings, model, window, compacts_at) => {
  using box = sandbox({ files: { ".gemini/settings.json": settings } });
  const session = geminiSession(box, { model });
  session.say("Done.", 50_000);
  const status = box.cli(["status", "--transcript", session.transcript, "--json"]).json;
  expect(status).toMatchObject({ tokens: 50_000, window, compacts_at, model });
});

test("the installed hooks run, and fall silent once the binaries are gone", () => {
  using box = installed("gemini-cli");
  expect(box.cli(["test-hooks", "--json"]).json.filter(({ ok }) => !ok)).toEqual([]);
  rmSync(box.state, { recursive: true });
  const runs = geminiCliInstaller.wired(placeOf(box)).map(({ argv }) => box.run(argv));
  expect(runs.map(({ status, stdout, stderr }) => [status, stdout + stderr])).toEqual(Array(7).fill([0, ""]));
});

test("distrust and switches that are off are named", () => {
  using box = installed("gemini-cli");
  const trust = (rules) => box.write(join(box.home, ".gemini", "trustedFolders.json"), JSON.stringify(rules));
  trust({ [box.dir]: "TRUST_FOLDER", [box.cwd]: "DO_NOT_TRUST" });
  expect(trustProblems(placeOf(box))).toEqual([expect.stringContaining("does not trust")]);
  trust({ [box.home]: "TRUST_PARENT" });
  expect(trustProblems(placeOf(box))).toEqual([]);
  box.write(".gemini/settings.json", '{"hooksConfig": {"enabled": false, "disabled": ["tidemark-prompt"]}}');
  expect(trustProblems(placeOf(box))).toEqual([
    expect.stringContaining("switched off"),
    expect.stringContaining("tidemark-prompt"),
  ]);
});
