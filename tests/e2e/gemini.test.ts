import { expect, setDefaultTimeout, test } from "bun:test";
import { rmSync } from "node:fs";
import { trustProblems } from "../../src/hosts/gemini-cli/installer.ts";
import { installed } from "../support/installed.ts";
import { LIMITS, runAgent } from "./harness/index.ts";

setDefaultTimeout(180_000);

const { compactsAt } = LIMITS["gemini-cli"];
const run = (box, turns, options = {}) => runAgent("gemini-cli", { home: box.home, cwd: box.cwd, turns, options });
const count = (request, text) => request.text.split(text).length - 1;

test("the start blocks come with the first prompt, and a compression is found without an event", async () => {
  using box = installed("gemini-cli");
  const problems = () => trustProblems({ scope: "user", root: box.cwd, env: box.env });
  expect(problems()).toEqual([expect.stringContaining("does not trust")]);
  const prompts = ["Fix the login bug in the session code", "Now add a test for the cookie check", "go on"];
  const first = [
    { tool: "write", path: "login.ts", content: "export {};\n" },
    { tool: "shell", command: "echo 'Error: stale cookie'; exit 3" },
    { text: "One test still fails." },
  ];
  const second = [
    { tool: "shell", command: "true", usage: compactsAt },
    { tool: "read", path: "missing.txt" },
    { tool: "read", path: "login.ts" },
    { text: "Added." },
  ];
  const session = await run(box, [
    { prompt: prompts[0], replies: first },
    { prompt: prompts[1], replies: second },
  ]);
  expect(problems()).toEqual([]);
  expect(count(session.requests[0], "[project-context]")).toBe(1);
  expect(session.requests[0].text).not.toContain("&lt;");

  // The host drops text that follows a failed tool, so the resumption waits for the next one.
  const [afterFailure, afterRead] = session.requests.slice(-2);
  expect(count(afterFailure, "[resumption-context]")).toBe(0);
  expect(count(afterRead, "[resumption-context]")).toBe(1);
  expect(afterRead.text.split("[resumption-context]")[1]).toContain("Error: stale cookie");
  expect(box.cli(["checkpoint", "list", "--json"]).json.filter(({ trigger }) => trigger === "auto")).toHaveLength(1);

  const turns = [{ prompt: prompts[2], replies: [{ error: "bad-request" }] }];
  const resumed = await run(box, turns, { resume: session.sessionId });
  expect(count(resumed.requests[0], "[compaction-alert]")).toBe(1);
  expect(box.cli(["snapshot", "--json"]).json).toMatchObject({
    prompts,
    cwd: box.cwd,
    compactions: 1,
    files_edited: [`${box.cwd}/login.ts`],
    error: expect.stringContaining("API Error"),
  });
  expect(box.log()).toBe("");
});

test("a subagent is guarded, and does not use up its parent's warning", async () => {
  using box = installed("gemini-cli");
  box.cli(["guard", "add", "--command", "git push", "--reason", "Only people push"]);
  const inner = [
    { tool: "shell", command: "true" },
    { tool: "shell", command: "git push" },
    { text: "Nothing odd here." },
  ];
  const replies = [{ tool: "subagent", prompt: "Look around", replies: inner, usage: compactsAt * 0.75 }];
  const { requests } = await run(box, [{ prompt: "Review the code", replies }]);

  const ofSubagent = requests.filter(({ kind }) => kind === "subagent");
  expect(ofSubagent.map((request) => count(request, "[context-monitor]"))).toEqual([0, 0, 0]);
  expect(ofSubagent[2].text).toContain("Only people push");
  expect(requests.at(-1).text.split("[context-monitor]").at(-1)).toStartWith("\nWARNING");
});

test("after /compress the next prompt brings the resumption, once", async () => {
  using box = installed("gemini-cli");
  const work = [
    { tool: "write", path: "login.ts", content: "export {};\n" },
    { text: "Written.", usage: 200_000 },
  ];
  const turns = [
    { prompt: "Fix the login bug", replies: work },
    { compact: true },
    { prompt: "go on" },
    { prompt: "more" },
  ];
  const { requests } = await run(box, turns);
  expect(requests.slice(-2).map((request) => count(request, "[resumption-context]"))).toEqual([1, 1]);
  expect(box.cli(["snapshot", "--json"]).json.prompts).toEqual(["Fix the login bug", "go on", "more"]);
});

test("with the binaries deleted, nothing is blocked", async () => {
  using box = installed("gemini-cli");
  rmSync(box.state, { recursive: true });
  // More than a pipe holds, and nobody reads it.
  const content = `${"x".repeat(100_000)}\n`;
  const session = await run(box, [{ prompt: "Write it", replies: [{ tool: "write", path: "a.txt", content }] }]);
  expect(box.read("a.txt")).toBe(content);
  expect(session.output).not.toMatch(/blocked|Hook\(s\).*failed/i);
});
