import { expect, test } from "bun:test";
import { join } from "node:path";
import { shellCall } from "../../src/hosts/claude-code/synthetic.ts";
import { claudeSession } from "../support/claude.ts";
import { DIST, sandbox } from "../support/sandbox.ts";

const [ENTER, DOWN, CLEAR_LINE, CTRL_C] = ["\r", "\u001b[B", "\u0015", "\u0003"];

/** Runs the CLI in a pseudo-terminal. Each step waits for new output that holds its text, then presses its keys. */
async function inTerminal(box, args, steps) {
  let output = "";
  const child = Bun.spawn([join(DIST, "tidemark"), ...args], {
    cwd: box.cwd,
    env: { ...box.env, TERM: "xterm-256color" },
    terminal: { cols: 160, rows: 50, data: (_, bytes) => (output += Buffer.from(bytes).toString()) },
    timeout: 15_000,
  });
  let seen = 0;
  for (const [text, ...keys] of steps) {
    for (const until = Date.now() + 10_000; !Bun.stripANSI(output.slice(seen)).includes(text); await Bun.sleep(10))
      if (Date.now() > until) throw new Error(`"${text}" never appeared in:\n${Bun.stripANSI(output)}`);
    seen = output.length;
    for (const key of keys) child.terminal.write(key);
  }
  const status = await child.exited;
  child.terminal.close();
  return { status, output: Bun.stripANSI(output) };
}

const list = (box, ...flags) => box.cli(["memory", "list", "--json", ...flags]).json;

test("review edits, changes scope, approves, rejects and skips", async () => {
  using box = sandbox();
  const rules = ["Answer briefly", "Write docs first", "Keep commits small"];
  const evidence = [{ quote: "you talk too much, answer briefly", time: "2025-01-01" }];
  const proposals = rules.map((text, n) => ({ text, status: "pending", confidence: 0.9 - n / 10, evidence }));
  box.cli(["memory", "import", box.write("in.json", JSON.stringify(proposals))]);
  const { status, output } = await inTerminal(
    box,
    ["memory", "review"],
    [
      ["Quit", "e"],
      ["The rule", CLEAR_LINE, "Answer in one paragraph", ENTER],
      ["Quit", "c"],
      ["Everywhere", DOWN, DOWN, ENTER],
      ["Quit", "a"],
      ["Quit", "r"],
      ["Quit", "s"],
      ["1 approved, 1 rejected, 1 still pending"],
    ],
  );
  expect(status).toBe(0);
  expect(output).toContain("you talk too much");
  expect(list(box)).toMatchObject([{ text: "Answer in one paragraph", scope: "universal" }]);
  expect(list(box, "--status", "rejected")).toMatchObject([{ text: rules[1] }]);
  expect(list(box, "--pending")).toMatchObject([{ text: rules[2] }]);
}, 20_000);

test.each([
  ["y", true],
  [ENTER, false],
  [CTRL_C, false],
])(
  "a contradiction is replaced, and the key %j at the guard's offer turns it on: %p",
  async (key, isOn) => {
    using box = sandbox();
    box.cli(["memory", "add", "Use npm, not pnpm"]);
    const session = claudeSession(box);
    session.submit("Set the project up");
    session.shell("npm install left-pad");
    session.submit("No, always use pnpm, not npm.");
    const { output } = await inTerminal(
      box,
      ["memory", "propose", "--interactive"],
      [["Quit", "a"], ["Turn the guard on?", key], ["1 approved"]],
    );
    expect(output).toContain("Contradicts #1");
    expect(output).toContain("npm install left-pad");
    expect(list(box)).toMatchObject([{ text: "Always use pnpm, not npm." }]);
    const isRefused = () => session.fire("pre-tool", shellCall("npm install")).stdout.includes("deny");
    expect(isRefused()).toBe(isOn);
    box.cli(["memory", "forget", "2"]);
    expect(isRefused()).toBe(false);
  },
  20_000,
);

test("review limits a rule to its folder, sets paths and a pin, and shares with the team", async () => {
  using box = sandbox({ files: { "api/a.ts": "", "AGENTS.md": "- Use spaces, not tabs\n" } });
  const rules = ["Validate input in the api folder", "Use tabs, not spaces"];
  const proposals = rules.map((text, n) => ({ text, status: "pending", confidence: 0.9 - n / 10 }));
  box.cli(["memory", "import", box.write("in.json", JSON.stringify(proposals))]);
  const { output } = await inTerminal(
    box,
    ["memory", "review"],
    [
      ["Approve only for api/**", "o"],
      ["Quit", "f"],
      ["The files", "*.go", ENTER],
      ["Quit", "p"],
      ["Unpin", "t"],
      ["2 approved"],
    ],
  );
  expect(output).toMatch(/contradicts .*AGENTS\.md:1/);
  expect(list(box)).toMatchObject([{ text: rules[0], paths: ["api/**"] }]);
  expect(list(box, "--team")).toMatchObject([{ text: rules[1], paths: ["*.go"], pinned: true }]);
}, 20_000);

test("review offers a required check, with how often past sessions would have tripped it", async () => {
  using box = sandbox({ files: { "package.json": '{ "scripts": { "lint": "eslint ." } }' } });
  const session = claudeSession(box);
  session.submit("Set the project up");
  for (const name of ["a", "b"]) {
    session.shell(`echo 1 > ${name}.ts`);
    session.shell(`git commit -am ${name}`);
  }
  session.submit("Always run the linter before committing.");
  const { output } = await inTerminal(
    box,
    ["memory", "propose", "--interactive"],
    [["Quit", "a"], ["Turn the guard on?", "y"], ["1 approved"]],
  );
  expect(output).toContain("stepped in 2 times");
  expect(box.cli(["guard", "list", "--json"]).json).toContainEqual(
    expect.objectContaining({ requires: ["npm run lint"], before: ["git commit"], memory: 1 }),
  );
}, 20_000);
