import { expect, test } from "bun:test";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { claudeSession } from "../support/claude.ts";
import { dashboard } from "../support/dashboard.ts";
import { sandbox } from "../support/sandbox.ts";

const at = (id, rest = "") => `/api/sessions/claude-code/${id}${rest}`;

test("the card, the plot and the peak use the window of `status`, and thinning keeps the peak", async () => {
  using box = sandbox();
  const session = claudeSession(box);
  session.submit("Add retries to the uploader");
  for (let reply = 0; reply < 2000; reply++) session.say("On it.", reply === 1001 ? 195_000 : 20_000 + reply);
  session.workAt(190_000, { context_window: { context_window_size: 1_000_000 } });
  await using ui = await dashboard(box);
  const { reading, points, peak } = await ui.get(at("s1"));
  const { fill, window } = box.cli(["status", "--json"]).json;
  expect([fill, reading.fill, points.at(-1).fill]).toEqual([0.19, 0.19, 0.19]);
  expect(points.length).toBeLessThan(700);
  expect(peak).toEqual({ tokens: 195_000, fill: 195_000 / window });
});

test("a rewound turn is neither plotted nor listed", async () => {
  using box = sandbox();
  const session = claudeSession(box);
  session.submit("Add retries to the uploader");
  session.workAt(40_000);
  session.submit("Rewrite all of it in Rust");
  session.workAt(120_000);
  await using ui = await dashboard(box);
  expect((await ui.get(at("s1"))).points).toHaveLength(2);
  session.rewind();
  session.submit("Add a test instead");
  session.workAt(50_000);
  expect(await ui.get(at("s1"))).toMatchObject({ prompts: 2, points: [{ tokens: 40_000 }, { tokens: 50_000 }] });
  expect((await ui.get(at("s1", "/requests"))).map(({ text }) => text)).toEqual([
    "Add retries to the uploader",
    "Add a test instead",
  ]);
  expect(await ui.get(at("s1", "/turns?from=1&to=2"))).toMatchObject({
    turns: [{ kind: "command" }, { text: "Add a test instead", passage: 2 }],
  });
});

test.each([true, false])("a session has its own title, and a forgotten one no page (recall %p)", async (isOn) => {
  using box = sandbox();
  const [first, second] = [claudeSession(box, "first"), claudeSession(box, "second")];
  first.submit("Add retries to the uploader");
  first.edit("upload.ts");
  first.end();
  second.start();
  second.submit("deploy");
  second.say("Deployed.");
  box.cli(["recall", "--forget-session", "first"]);
  box.cli(["config", "set", "recall.enabled", String(isOn)]);
  await using ui = await dashboard(box);
  expect((await ui.get("/api/sessions")).sessions).toMatchObject([{ id: "second", title: "deploy", running: true }]);
  expect(await ui.get(at("second", "/requests"))).toMatchObject([{ text: "deploy" }]);
  for (const rest of ["", "/told", "/requests"]) expect((await ui.get(at("first", rest))).error).toContain("forgotten");
});

test("a copied transcript has its own time and branch, and is not running", async () => {
  using box = sandbox();
  const then = Date.now() - 3 * 86_400_000;
  const message = { role: "user", content: "Port the parser to Rust" };
  claudeSession(box, "old", { now: () => then }).record({ type: "user", gitBranch: "rust", message });
  claudeSession(box, "fresh").prompt("Add retries to the uploader");
  await using ui = await dashboard(box);
  expect((await ui.get("/api/sessions")).sessions).toMatchObject([
    { id: "fresh", running: false },
    { id: "old", running: false, active_at: then, branch: "rust" },
  ]);
});

test("a checkpoint shows what the next session was told, and never another session's state", async () => {
  using box = sandbox();
  box.cli(["memory", "add", "Use pnpm, not npm."]);
  function work(id, request) {
    const session = claudeSession(box, id);
    const { context } = session.start();
    session.submit(request);
    session.workAt(162_000);
    session.end();
    return context;
  }
  work("first", "Add retries to the uploader");
  rmSync(join(box.cwd, ".tidemark"), { recursive: true });
  const handedOver = work("second", "Port the parser to Rust");
  work("third", "Write the changelog");
  await using ui = await dashboard(box);

  const { saved, tellings } = await ui.get(at("first", "/checkpoints/cx-001"));
  expect(saved).toBe("The checkpoint's file has been pruned or deleted.");
  expect(handedOver).toMatch(/<memories>.*checkpoint cx-001/s);
  expect(tellings).toMatchObject([{ session: "first" }, { session: "second", text: handedOver }]);
  const other = await ui.get(at("second", "/checkpoints/cx-001"));
  expect(other.saved).toContain("Port the parser");
  expect(other.tellings.map(({ session }) => session)).toEqual(["second", "third"]);
  expect((await ui.get(at("second", "/told"))).tellings[0].text).toBe(handedOver);
});
