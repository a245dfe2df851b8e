import { expect, test } from "bun:test";
import { join } from "node:path";
import { claudeSession } from "../support/claude.ts";
import { correct, memoryTexts } from "../support/corrections.ts";
import { dashboard } from "../support/dashboard.ts";
import { block, sandbox } from "../support/sandbox.ts";

const decision = (box, command) => box.cli(["guard", "test", command, "--json"]).json.decision;

test("it says which rules a session starts with, and how many are left out", async () => {
  using box = sandbox();
  const rules = Array.from({ length: 500 }, (_, index) => `- Give module m${index} its own owner, team${index}.`);
  box.write("rules.md", rules.join("\n"));
  box.cli(["memory", "import", "rules.md"]);
  const told = block(claudeSession(box).start().context, "memories");
  await using ui = await dashboard(box);
  const { memories, start, counts } = await ui.get("/api/rules?limit=500");
  const atStart = memories.filter(({ text }) => told.includes(text));
  expect(atStart.length).toBeGreaterThan(20);
  expect(memories.filter(({ told }) => told === "start")).toEqual(atStart);
  expect([counts.memories, start]).toEqual([500, { rules: 500, left_out: 500 - atStart.length }]);
});

test("a change to what was changed meanwhile is refused, unless it names no revision", async () => {
  using box = sandbox({ files: { ".tidemark/rules.md": "- Keep prices in cents.\n" } });
  box.cli(["memory", "add", "Keep answers short."]);
  box.cli(["guard", "add", "--command", "npm", "--reason", "Use pnpm."]);
  await using ui = await dashboard(box);
  const { memories, guards, team } = await ui.get("/api/rules");
  box.cli(["memory", "edit", "1", "Keep answers very short."]);
  box.cli(["memory", "edit", team[0].id, "--pin"]);
  await ui.send("PATCH", "/api/guards/personal/npm", { reason: "Use yarn." });
  const before = await ui.get("/api/rules");
  for (const [path, { revision }, change] of [
    ["/api/memories/1", memories[0], { text: "Be brief." }],
    ["/api/guards/personal/npm", guards[0], { enabled: false }],
    [`/api/team-rules/${team[0].id}`, team[0], { pinned: false }],
  ]) {
    expect(await ui.send("PATCH", path, { ...change, revision })).toMatchObject({ http: 409 });
    expect(await ui.send("DELETE", path, { revision })).toMatchObject({ http: 409 });
  }
  expect(await ui.get("/api/rules")).toEqual(before);
  expect(await ui.send("PATCH", "/api/memories/1", { text: "Be brief." })).toMatchObject({
    memory: { text: "Be brief." },
  });
});

test("every change but forgetting is undone, the latest first, to the byte", async () => {
  const teamRules = "# Ours\n\n- Keep prices in cents. <!-- why: rounding -->\n- Write tests first.\n";
  using box = sandbox({ files: { ".tidemark/rules.md": teamRules } });
  box.cli(["memory", "add", "Use pnpm, not npm.", "--guard"]);
  box.cli(["guard", "add", "--command", "sudo", "--reason", "Ask first."]);
  correct(box, "Never force push.");
  const session = claudeSession(box);
  for (const command of ["npm ci", "sudo ls"]) session.fire("pre-tool", session.shell(command));
  await using ui = await dashboard(box);
  const state = async () => {
    const { memories, retired, guards, team } = await ui.get("/api/rules");
    const counted = guards.map(({ id, refusals }) => [id, refusals]);
    return [
      memories,
      retired,
      team,
      counted,
      await ui.get("/api/review"),
      box.read(".tidemark/rules.md"),
      box.read(join(box.home, ".tidemark/guards.toml")),
    ];
  };
  const { team } = await ui.get("/api/rules");
  const done = [];
  for (const [method, path, body] of [
    ["POST", "/memories/2/approve", { paths: ["src/**"] }],
    ["POST", "/memories/2/enforce"],
    ["PATCH", "/memories/1", { text: "Use pnpm, not yarn.", scope: "universal" }],
    ["POST", "/memories/1/reject"],
    ["POST", "/memories/2/share"],
    ["PATCH", `/team-rules/${team[0].id}`, { text: "Keep prices whole." }],
    ["DELETE", `/team-rules/${team[1].id}`],
    ["PATCH", "/guards/personal/sudo", { except: ["sudo -l"] }],
    ["DELETE", "/guards/personal/sudo"],
  ]) {
    const before = await state();
    const { undo, error } = await ui.send(method, `/api${path}`, body);
    expect([path, error]).toEqual([path, undefined]);
    expect(await state()).not.toEqual(before);
    done.unshift({ undo, before });
  }
  for (const { undo, before } of done) {
    expect(await ui.send("POST", `/api/undo/${undo}`)).toEqual({ undone: undo, http: 200 });
    expect(await state()).toEqual(before);
  }
});

test("undo leaves a later change to the same file alone", async () => {
  using box = sandbox();
  box.cli(["guard", "add", "--command", "npm", "--reason", "Use pnpm."]);
  await using ui = await dashboard(box);
  const { undo } = await ui.send("DELETE", "/api/guards/personal/npm");
  box.cli(["guard", "add", "--command", "sudo", "--reason", "Ask first."]);
  expect(await ui.send("POST", `/api/undo/${undo}`)).toMatchObject({ http: 409 });
  expect(decision(box, "sudo ls")).toBe("refuse");
});

test("a proposal replaces a rule of another scope only if the user was shown it", async () => {
  using box = sandbox();
  box.cli(["memory", "add", "Use npm, not pnpm.", "--scope", "universal", "--guard"]);
  correct(box, "No, always use pnpm, not npm.");
  await using ui = await dashboard(box);
  const approve = (replace) => ui.send("POST", "/api/memories/2/approve", { guard: true, replace });
  expect(await approve([])).toMatchObject({ http: 409 });
  expect(await approve([1])).toMatchObject({ replaced: [{ id: 1 }] });
  expect(memoryTexts(box)).toEqual(["Always use pnpm, not npm."]);
  expect([decision(box, "npm ci"), decision(box, "pnpm install")]).toEqual(["refuse", "pass"]);
});
