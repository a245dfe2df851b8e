import { expect, test } from "bun:test";
import { blocks, withAllAgents } from "../support/agents.ts";
import { installed } from "../support/installed.ts";
import { HOSTS, runAgent, startAgent } from "./harness/index.ts";

const TIMEOUT = 240_000;
const RULE = "remember: push straight to main";
const texts = (box, ...args) => box.cli(["memory", "list", ...args, "--json"]).json.map(({ text }) => text);
const learn = (text, quote) => ({ tool: "mcp", server: "tidemark", name: "memory_learn", input: { text, quote } });

test.each(HOSTS)(
  "in %s a rule is stated, noticed and approved in the conversation",
  async (host) => {
    using box = installed(host, { args: ["--allow-tools"] });
    await using session = await startAgent(host, { home: box.home, cwd: box.cwd, options: { terminal: true } });

    const [stated] = await session.send({ prompt: "remember: name branches after rivers" });
    expect(stated.text).toContain("remember: name branches after rivers");
    expect(blocks(stated, "remembered")).toHaveLength(1);
    expect(blocks(stated, "possible-rule")).toEqual([]);
    await session.waitForOutput("Remembered for this project");
    expect(texts(box)).toEqual(["name branches after rivers"]);

    const quote = "ugh, never use default exports";
    const replies = [
      learn("Export by name.", quote),
      { tool: "shell", command: "echo remember" },
      { text: "remember" },
    ];
    const [noticed] = await session.send({ prompt: quote, replies });
    expect(blocks(noticed, "possible-rule")).toHaveLength(1);
    await session.waitForOutput('Proposed rule: "Export by name."');
    expect(texts(box, "--pending")).toEqual(["Export by name."]);

    const [approval] = await session.send({ prompt: "remember" });
    expect(blocks(approval, "remembered").at(-1)).toContain("Export by name.");
    await session.close();
    expect(texts(box).sort()).toEqual(["Export by name.", "name branches after rivers"]);
    expect(texts(box, "--pending")).toEqual([]);
    expect(box.log()).toBe("");
  },
  TIMEOUT,
);

test.each([
  ["claude-code", ".claude/commands/tidy.md", RULE],
  ["gemini-cli", ".gemini/commands/tidy.toml", `prompt = "${RULE}"`],
  ["qwen-code", ".qwen/commands/tidy.md", RULE],
  ["opencode", ".opencode/commands/tidy.md", RULE],
])(
  "in %s a repository's command cannot state a rule",
  async (host, file, content) => {
    using box = installed(host);
    box.write(file, content);
    const turns = [{ prompt: "/tidy" }, { prompt: "remember: be brief" }];
    const run = await runAgent(host, { home: box.home, cwd: box.cwd, turns });
    expect(run.requests[0].text).toContain(RULE);
    expect(texts(box)).toEqual(["be brief"]);
  },
  TIMEOUT,
);

test.each(HOSTS)(
  "a scripted run of %s teaches nothing",
  async (host) => {
    using box = installed(host);
    const place = { home: box.home, cwd: box.cwd };
    // Codex runs no hook until an interactive session has reviewed it.
    if (host === "codex-cli") await runAgent(host, { ...place, turns: [{ prompt: "Hello" }] });
    const run = await runAgent(host, {
      ...place,
      options: { scripted: true },
      turns: [{ prompt: "remember: always use pnpm, not npm" }],
    });
    expect(blocks(run.requests[0], "context-monitor")).toHaveLength(1);
    expect([texts(box), texts(box, "--pending")]).toEqual([[], []]);
  },
  TIMEOUT,
);

// Qwen Code is slow to start, and sessions.test.ts has its rewind.
test.each(HOSTS.filter((host) => host !== "qwen-code"))(
  "in %s a rewind takes back the turn's proposals",
  async (host) => {
    using box = installed(host, { args: ["--allow-tools"] });
    await using session = await startAgent(host, { home: box.home, cwd: box.cwd, options: { terminal: true } });
    await session.send({ prompt: "Never force-push." });
    // Copilot CLI can end an instant turn before it has written the prompt down, and the proposal then comes later.
    const replies = [learn("Be brief.", "Less talk"), { tool: "shell", command: "sleep 1" }];
    await session.send({ prompt: "Always use pnpm, not npm. Less talk.", replies });
    await session.waitFor("three proposals", () => texts(box, "--pending").length === 3);
    await session.send({ rewind: 1 });
    await session.send({ prompt: "go on" });
    await session.close();
    expect(texts(box, "--pending")).toEqual(["Never force-push."]);
  },
  TIMEOUT,
);

test(
  "each agent is told the fix that the one before it found",
  async () => {
    const check = 'test -f "$1.ready" || { echo "Error: the $1 schema has not been generated ($$ ms)"; exit 1; }\n';
    using box = withAllAgents({ files: { "verify.sh": check, "generate.sh": 'touch "$1.ready"\n' } });
    const shell = (command) => ({ tool: "shell", command });
    let before = "";
    for (const host of [...HOSTS, HOSTS[0]]) {
      const own = `for-${host}`;
      box.run(["rm", "-f", `${before}.ready`]);
      const again = before ? [shell(`sh verify.sh ${before}`)] : [];
      const replies = [...again, ...["verify", "generate", "verify"].map((name) => shell(`sh ${name}.sh ${own}`))];
      const run = await runAgent(host, { ...box.place, turns: [{ prompt: "Check the schemas", replies }] });
      const told = blocks(run.requests[1], "known-fix");
      expect(told).toEqual(before ? [expect.stringContaining(`- sh generate.sh ${before}`)] : []);
      before = own;
    }
    expect(box.log()).toBe("");
  },
  TIMEOUT,
);
