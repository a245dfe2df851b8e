import { expect, test } from "bun:test";
import { ROUTES } from "../../src/apps/web/routes.ts";
import { claudeSession } from "../support/claude.ts";
import { dashboard } from "../support/dashboard.ts";
import { sandbox } from "../support/sandbox.ts";

const EVERY_ROUTE = [
  ...["/", "/main.js", "/style.css", "/icon.svg"].map((path) => ["GET", path]),
  ...ROUTES.map(({ method, path }) => [method, path.replace(/:\w+/g, "1")]),
];

test("no route answers without the token, under another host name, or to another site", async () => {
  using box = sandbox();
  box.cli(["memory", "add", "Use pnpm, not npm"]);
  await using ui = await dashboard(box);
  expect(ui.url.hostname).toBe("127.0.0.1");
  const refused = [
    [{ Authorization: "" }, 401],
    [{ Authorization: `Bearer ${ui.token}x` }, 401],
    [{ Host: `example.com:${ui.url.port}` }, 403],
    [{ Origin: "https://example.com" }, 403],
    [{ Origin: "null" }, 403],
  ];
  for (const [method, path] of EVERY_ROUTE) {
    for (const [headers, status] of refused)
      expect([path, (await ui.request(method, path, { headers })).status]).toEqual([path, status]);
  }
  // A form on another page could send this much.
  expect((await fetch(new URL(`/api/memories/1/reject${ui.url.search}`, ui.url), { method: "POST" })).status).toBe(401);
  expect(box.cli(["memory", "list", "--json"]).json).toHaveLength(1);

  const page = await fetch(ui.url);
  expect(page.status).toBe(200);
  expect(page.headers.get("Content-Security-Policy")).toStartWith("default-src 'none'; script-src 'self';");
  await using other = await dashboard(box);
  expect(other.token).not.toBe(ui.token);
});

test("bad input is refused with its cause, and changes nothing", async () => {
  using box = sandbox();
  box.cli(["memory", "add", "Use pnpm, not npm"]);
  await using ui = await dashboard(box);
  const cases = [
    ["GET", "/api/sessions?limit=0", undefined, /^limit/],
    ["GET", "/api/sessions/claude-code/s1/checkpoints/..%2Fconfig", undefined, /^id/],
    ["GET", "/api/sessions/claude-code/s1/checkpoints/cx-001", undefined, /no checkpoint cx-001/],
    ["PATCH", "/api/memories/1", "{", /not a JSON object/],
    ["PATCH", "/api/memories/1", { scope: "galaxy" }, /^scope/],
    ["PATCH", "/api/memories/1", { status: "rejected" }, /status/],
    ["PATCH", "/api/memories/1", { text: " " }, /empty/],
    ["PATCH", "/api/memories/1", { paths: ["../other"] }, /outside/],
    ["GET", "/api/sessions/claude-code/nobody", undefined, /no session nobody/],
    ["GET", "/api/search?since=never", undefined, /since/],
    ["POST", "/api/undo/7", undefined, /no longer be undone/],
    ["DELETE", "/api/memories/9", undefined, /no memory 9/],
    ["DELETE", "/api/guards/built-in/built-in", undefined, /^scope/],
  ];
  for (const [method, path, body, message] of cases) {
    const response = await ui.request(method, path, { body });
    expect([path, response.status]).toEqual([path, 400]);
    expect((await response.json()).error).toMatch(message);
  }
  expect(box.cli(["memory", "list", "--json"]).json).toMatchObject([{ text: "Use pnpm, not npm", scope: "project" }]);
});

test("a session's points, compaction and checkpoints, and one that no hook saw", async () => {
  using box = sandbox();
  const unseen = claudeSession(box, "unseen", { now: () => Date.now() - 1000 });
  unseen.prompt("Port the parser to Rust");
  const session = claudeSession(box);
  session.submit("Add retries to the uploader");
  session.workAt(100_000);
  session.workAt(162_000);
  const { context } = session.compaction();
  session.workAt(30_000);
  await using ui = await dashboard(box);

  const { sessions } = await ui.get("/api/sessions");
  expect(sessions.map(({ title }) => title)).toEqual(["Add retries to the uploader", "Port the parser to Rust"]);
  expect(sessions[0]).toMatchObject({
    running: true,
    compactions: 1,
    points: [{ fill: 0.5 }, { fill: 0.81, compacted: true }, { fill: 0.15 }],
    checkpoints: [
      { id: "cx-001", trigger: "critical", point: 1 },
      { id: "cx-002", trigger: "auto", point: 1 },
    ],
  });
  const { told, saved } = await ui.get("/api/sessions/claude-code/s1/checkpoints/cx-002");
  expect(told.map(({ tag }) => tag)).toContain("resumption-context");
  expect(told.map(({ text }) => text).join("\n\n")).toBe(context);
  expect(saved).toContain("Add retries to the uploader");
  expect(await ui.get("/api/sessions?limit=1")).toMatchObject({ more: true });
});

test("a port that is taken or makes no sense is an error, and an interrupt a clean exit", async () => {
  using box = sandbox({ git: false });
  await using ui = await dashboard(box);
  expect(box.cli(["ui", "--no-open", "--port", ui.url.port]).stderr).toContain("cannot listen on port");
  expect(box.cli(["ui", "--no-open", "--port", "99999"]).stderr).toContain("--port");
  expect(await ui.stop()).toBe(0);
});
