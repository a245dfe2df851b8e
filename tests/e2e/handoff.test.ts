import { expect, setDefaultTimeout, test } from "bun:test";
import { chmodSync, existsSync } from "node:fs";
import { join } from "node:path";
import { installerFor } from "../../src/hosts/installers.ts";
import { blocks, withAllAgents } from "../support/agents.ts";
import { claudeSession } from "../support/claude.ts";
import { DIST } from "../support/sandbox.ts";
import { HOSTS, runAgent, startAgent } from "./harness/index.ts";

setDefaultTimeout(300_000);

const GOAL = "Add rate limiting to the login route. Never touch the billing module.";
const write = (path) => ({ tool: "write", path, content: "export {};\n" });
const todos = (...items) => ({ tool: "todo", items: items.map(([text, status]) => ({ text, status })) });

function briefingOf({ requests }) {
  const found = [...blocks(requests[0], "last-session"), ...blocks(requests[0], "resumption-context")];
  expect(found).toHaveLength(1);
  return found[0];
}

test("one task goes from Claude Code, left open after an API error, through Codex and Gemini CLI to OpenCode", async () => {
  using box = withAllAgents({ files: { "check.sh": "test -f burst.ts || { echo 'Error: expected 429'; exit 1; }\n" } });
  expect(box.wired.toSorted()).toEqual(HOSTS.toSorted());
  const check = { tool: "shell", command: "sh check.sh" };
  const carryOn = (host, replies) => runAgent(host, { ...box.place, turns: [{ prompt: "go on", replies }] });

  await using claude = await startAgent("claude-code", box.place);
  const plan = todos(["Wire the route", "in_progress"], ["Cover the burst case", "pending"]);
  await claude.send({ prompt: GOAL, replies: [plan, write("limiter.ts"), check, { error: "rate-limit" }] });
  await claude.waitFor("the error in its transcript", () =>
    box.read(claude.transcriptPath).includes('"isApiErrorMessage":true'),
  );

  const progress = todos(["Wire the route", "completed"], ["Cover the burst case", "in_progress"]);
  const inCodex = briefingOf(
    await carryOn("codex-cli", [write("route.ts"), progress, { text: "The route is wired." }]),
  );
  for (const fact of ["Claude Code", GOAL, "limiter.ts", "Wire the route", "expected 429", "ended in"])
    expect(inCodex).toContain(fact);
  expect(inCodex).not.toContain("at work in this folder");

  const inGemini = briefingOf(await carryOn("gemini-cli", [write("burst.ts"), check, { text: "The check passes." }]));
  for (const fact of ["Codex", GOAL, "limiter.ts", "route.ts", "Cover the burst case", "expected 429"])
    expect(inGemini).toContain(fact);
  expect(inGemini).not.toContain("Wire the route");

  const printed = box.cli(["resume"]).stdout;
  const inOpenCode = briefingOf(await carryOn("opencode", []));
  for (const briefing of [inOpenCode, printed]) {
    for (const fact of ["Gemini CLI", GOAL, "limiter.ts", "route.ts", "burst.ts", "The check passes."])
      expect(briefing).toContain(fact);
    expect(briefing).not.toContain("expected 429");
  }
  expect(box.log()).toBe("");
});

/** Runs `resume --cli` against a stand-in that keeps its arguments and stays open, so that the harness can start the real one. */
async function heldResume(box, host) {
  const script = "#!/bin/sh\nprintf '%s\\0' \"$@\" > ../new && mv ../new ../arguments\nread -r _\n";
  chmodSync(box.write(`../bin/${installerFor(host).program}`, script), 0o755);
  const env = { ...box.env, PATH: `${join(box.dir, "bin")}:${box.env.PATH}` };
  const child = Bun.spawn([join(DIST, "tidemark"), "resume", "--cli", host], { cwd: box.cwd, env, stdin: "pipe" });
  while (!existsSync(join(box.dir, "arguments")) && child.exitCode === null) await Bun.sleep(10);
  return {
    args: box.read("../arguments").split("\0").slice(0, -1),
    async [Symbol.asyncDispose]() {
      child.stdin.end();
      await child.exited;
    },
  };
}

test.each(HOSTS)(
  "resume --cli %s: one briefing, which is neither a new goal nor a source of proposals",
  async (host) => {
    using box = withAllAgents();
    const earlier = claudeSession(box);
    earlier.start();
    earlier.submit(GOAL);
    earlier.edit("limiter.ts");
    earlier.say("From now on, always run the linter first.");
    earlier.end();
    const pending = () => box.cli(["memory", "list", "--pending", "--json"]).json;
    const before = pending();

    await using resume = await heldResume(box, host);
    // Two agents are driven through their servers, which take no prompt as an argument.
    const takesArgs = host !== "codex-cli" && host !== "opencode";
    await using session = await startAgent(host, {
      ...box.place,
      options: takesArgs ? { terminal: true, args: resume.args } : {},
    });
    if (takesArgs) await session.waitForOutput("Done.");
    else await session.send({ prompt: resume.args.at(-1) });
    await session.close();

    expect(briefingOf(session)).toContain("limiter.ts");
    expect(session.requests[0].text.split(GOAL)).toHaveLength(2);
    expect(blocks(session.requests[0], "quality-framework")).toHaveLength(1);
    expect(box.cli(["snapshot", "--host", host, "--json"]).json).toMatchObject({
      goal: GOAL,
      prompts: ["Carry on with this work."],
    });
    expect(pending()).toEqual(before);
    expect(box.log()).toBe("");
  },
);
