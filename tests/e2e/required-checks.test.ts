import { expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { withAllAgents } from "../support/agents.ts";
import { HOSTS, startAgent } from "./harness/index.ts";

const shell = (command) => ({ tool: "shell", command });
const write = (path) => ({ tool: "write", path, content: "export {};\n" });
const NOTICE = /the turn has ended, but\W+sh.check.sh\W+failed/;
/** Codex escapes the tags of a send-back. */
const objections = (request) => request?.text.match(/guard(?:>|&gt;)\nRefused[\s\S]*?\/guard/g) ?? [];

test.each(HOSTS)(
  "%s is held to a required check, and is sent back once",
  async (host) => {
    // It prints nothing, so only its exit code tells.
    using box = withAllAgents({ files: { "check.sh": "test -e src/fix.ts" } });
    const rule = ["--require", "sh check.sh", "--before", "finish", "--before", "touch released", "--when", "src/**"];
    expect(box.cli(["guard", "add", ...rule, "--reason", "Keep the check green."]).stderr).toBe("");
    await using agent = await startAgent(host, box.place);
    /** Plays a turn to its last reply, and gives what the guards said in it. */
    async function turn(prompt, ...replies) {
      const [start, known] = [agent.requests.length, objections(agent.requests.at(-1)).length];
      await agent.send({ prompt, replies });
      await agent.waitFor("the last reply", () => agent.requests.length >= start + replies.length);
      return objections(agent.requests.at(-1)).slice(known);
    }

    const sentBack = await turn("Fix the login", write("src/a.ts"), { text: "Done." }, shell("sh check.sh"), {
      text: "It fails.",
    });
    expect(sentBack).toEqual([expect.stringMatching(/end of your turn[\s\S]*src\/a.ts[\s\S]*Keep the check green/)]);
    await agent.waitForOutput(NOTICE);

    expect(await turn("Why does it fail?", { text: "A file is missing." })).toEqual([]);

    const refused = await turn(
      "Add it",
      shell("touch released"),
      shell("echo > src/fix.ts"),
      shell("sh check.sh"),
      shell("touch released late"),
      { text: "Done." },
    );
    expect(refused).toEqual([expect.stringContaining("Refused `touch released`")]);
    expect(existsSync(join(box.cwd, "late"))).toBe(true);

    expect(await turn("Tidy up", write("src/b.ts"), { hang: true })).toEqual([]);
    await agent.interrupt();
    expect(await turn("Never mind", { text: "Stopped." })).toEqual([]);
    await agent.close();

    expect(agent.requests.filter(({ kind }) => kind === "main")).toHaveLength(13);
    expect(box.cli(["guard", "list", "--json"]).json).toMatchObject([{ refusals: 2 }]);
    expect(box.cli(["snapshot"]).stdout).not.toContain("end of your turn");
    expect(box.log()).toBe("");
  },
  180_000,
);
