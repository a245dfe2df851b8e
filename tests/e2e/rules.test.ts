import { expect, test } from "bun:test";
import { hostNamed } from "../../src/hosts/registry.ts";
import { installed } from "../support/installed.ts";
import { fillStore } from "../support/rules.ts";
import { startAgent } from "./harness/index.ts";

const TIMEOUT = 240_000;
const RULES = {
  migration: "Give each database migration a matching rollback script, named after the migration that it undoes.",
  commit: "Commit messages are imperative, and their body says why the change was made, not what it does.",
  path: "Amounts are whole cents.",
  pinned: "Name branches after rivers.",
  team: "Ask before a schema change.",
  pulled: "Keep the changelog in the present tense.",
  loaded: "Keep functions short.",
};
const times = (request, text) => request.text.split(text).length - 1;

test.each(["claude-code", "codex-cli", "gemini-cli", "opencode", "copilot-cli"])(
  "%s gets each rule once, when it bears, and nothing with a calm prompt",
  async (host) => {
    using box = installed(host);
    box.cli(["config", "set", "profile", "quiet"]);
    box.write("src/pay/card.ts", "export {};\n");
    box.write(
      hostNamed(host)
        .instructionFiles(box.cwd, box.env)
        .find((path) => path.startsWith(box.cwd)),
      `- ${RULES.loaded}\n`,
    );
    fillStore(box, RULES.migration, RULES.commit);
    box.cli(["memory", "add", RULES.loaded]);
    box.cli(["memory", "add", RULES.path, "--path", "src/pay/**"]);
    box.cli(["memory", "add", RULES.pinned, "--pin"]);
    box.cli(["memory", "add", RULES.team, "--team"]);
    const counts = (request) =>
      Object.fromEntries(
        Object.entries(RULES).flatMap(([name, text]) => (times(request, text) ? [[name, times(request, text)]] : [])),
      );

    await using agent = await startAgent(host, { home: box.home, cwd: box.cwd });
    const [opening] = await agent.send({ prompt: "Hello" });
    const atStart = { pinned: 1, team: 1, loaded: 1 };
    expect(counts(opening)).toEqual(atStart);
    expect(opening.text).toMatch(/Rules of this repository.*\n- Ask before a schema change/);

    const read = { tool: "read", path: "src/pay/card.ts" };
    const [asked, afterRead, , afterStatus] = await agent.send({
      prompt: "Add a migration",
      replies: [read, read, { tool: "shell", command: "git status" }],
    });
    expect(counts(asked)).toEqual({ ...atStart, migration: 1 });
    expect(counts(afterRead)).toEqual({ ...atStart, migration: 1, path: 1 });
    const all = { ...atStart, migration: 1, path: 1, commit: 1 };
    expect(counts(afterStatus)).toEqual(all);

    box.write(".tidemark/rules.md", `- ${RULES.pulled}\n`);
    const [pulled] = await agent.send({ prompt: "Thanks", replies: [{ text: "Welcome.", usage: 95_000 }] });
    expect(pulled.text).toContain(`stop following them:\n- ${RULES.team}\nThis repository's rules:\n- ${RULES.pulled}`);

    const [grown] = await agent.send({ prompt: "Go on" });
    expect(counts(grown)).toEqual({ ...all, team: 2, pulled: 1, pinned: 2 });
    const [calm] = await agent.send({ prompt: "Go on" });
    expect(times(calm, "'s rules:")).toBe(times(grown, "'s rules:"));
    expect(calm.text).not.toMatch(/context-monitor|quality-reinforcement|P-020/);
    expect(box.log()).toBe("");
  },
  TIMEOUT,
);
