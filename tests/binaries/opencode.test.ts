import { describe, expect, test } from "bun:test";
import { chmodSync, existsSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { shellCall, syntheticSession } from "../../src/hosts/opencode/synthetic.ts";
import { sandbox } from "../support/sandbox.ts";

const CONFIG = "../home/.config/opencode";
const database = (box) => join(box.home, ".local/share/opencode/opencode.db");
const wire = (box, command, ...args) => expect(box.cli([command, "--cli", "opencode", ...args]).stderr).toBe("");

describe("OpenCode's hooks", () => {
  test("hot hooks take the fill from the payload, and never open the database", () => {
    using box = sandbox();
    const session = syntheticSession({ id: "ses_1", cwd: box.cwd, transcript: database(box) });
    const fire = (hook, fields) => box.hook(hook, session.payload(hook, fields), { host: "opencode" });
    fire("session-start");
    fire("prompt");
    session.say("Hello.", 145_000);
    session.close();
    box.write(database(box), "opening this would be logged".repeat(100));
    expect(fire("pre-tool", shellCall("ls")).stdout).toBe("");
    expect(fire("post-tool", shellCall("ls")).json.context).toContain("WARNING: 73% full");
    expect(fire("prompt").json.context).toContain("23k left until compaction");
    expect(box.log()).toBe("");
  });

  test("--transcript takes the database with a session's id, or alone for its latest session", () => {
    using box = sandbox();
    const older = syntheticSession({ id: "ses_1", cwd: box.cwd, transcript: database(box), now: () => 1000 });
    older.say("Hello.", 50_000);
    syntheticSession({ id: "ses_2", cwd: box.cwd, transcript: database(box) }).say("Hello.", 300_000);
    const status = (path) => box.cli(["status", "--json", "--transcript", path]);
    expect(status(older.transcript).json).toMatchObject({ host: "opencode", tokens: 50_000, window: 200_000 });
    expect(status(database(box)).json).toMatchObject({ tokens: 300_000, window: 1_000_000, window_source: "assumed" });
    expect(status(`${database(box)}#ses_3`).stderr).toContain("no such transcript");
  });
});

describe("OpenCode's installer", () => {
  test("a second install changes nothing, and uninstalling leaves nothing", () => {
    using box = sandbox();
    mkdirSync(join(box.cwd, CONFIG), { recursive: true });
    for (const scope of ["user", "project"]) wire(box, "install-hooks", "--scope", scope);
    expect(box.cli(["install-hooks", "--cli", "opencode", "--json"]).json.agents[0].changes).toEqual([]);
    expect(box.cli(["test-hooks", "--json"]).json.map(({ ok }) => ok)).toEqual(Array(14).fill(true));

    wire(box, "uninstall-hooks");
    // The project's plugin makes the host wait for this folder too.
    expect(readdirSync(join(box.cwd, CONFIG)).sort()).toEqual([".npmrc", "package.json"]);
    wire(box, "uninstall-hooks", "--scope", "project");
    expect(readdirSync(join(box.cwd, CONFIG))).toEqual([]);
    expect(existsSync(join(box.cwd, ".opencode"))).toBe(false);
  });

  test("the user's npm settings, dependencies and plugins are kept", () => {
    const files = {
      [`${CONFIG}/.npmrc`]: "fetch-retries=5\r\nfund=false",
      [`${CONFIG}/package.json`]: '{"dependencies": {"left-pad": "1"}}',
      [`${CONFIG}/plugins/tidemark.ts`]: "// Something else of that name\n",
    };
    using box = sandbox({ files });
    wire(box, "install-hooks");
    expect(box.read(`${CONFIG}/.npmrc`)).toEndWith("fetch-retries=0\r\nfetch-retries=5\r\nfund=false");
    wire(box, "uninstall-hooks");
    for (const [path, text] of Object.entries(files)) expect(box.read(path)).toBe(text);
    expect(readdirSync(join(box.cwd, CONFIG), { recursive: true })).toHaveLength(4);
  });
});

describe("OpenCode's plugin", () => {
  /** Loads the installed file with a client whose every call fails, and a stand-in for each binary. */
  async function pluginWith(box, script) {
    const state = join(box.dir, `a b/it's "$&" \${x} é`);
    expect(box.cli(["install-hooks", "--cli", "opencode"], { env: { TIDEMARK_HOME: state } }).status).toBe(0);
    for (const name of readdirSync(join(state, "bin"))) {
      rmSync(join(state, "bin", name));
      if (script !== undefined) chmodSync(box.write(join(state, "bin", name), `#!/bin/sh\n${script}\n`), 0o755);
    }
    const module = await import(join(box.cwd, CONFIG, "plugins/tidemark.ts"));
    expect(Object.keys(module)).toEqual(["default"]);
    return module.default({ client: {}, directory: box.cwd });
  }
  const call = { tool: "bash", sessionID: "ses_1" };

  test.each([
    ["is missing", undefined],
    ["fails without reading", "echo broken >&2; exit 2"],
    ["talks nonsense", "echo '{not json'"],
    ["answers null", "echo null"],
  ])("a binary that %s changes nothing", async (_name, script) => {
    using box = sandbox();
    const hooks = await pluginWith(box, script);
    const prompt = { message: { id: "msg_1", sessionID: "ses_1" }, parts: [{ type: "text", text: "hi" }] };
    const result = { output: "ok" };
    await hooks["chat.message"]({}, prompt);
    await hooks["tool.execute.before"](call, { args: { command: "x".repeat(500_000) } });
    await hooks["tool.execute.after"](call, result);
    expect([prompt.parts.length, result]).toEqual([1, { output: "ok" }]);
    for (const hook of Object.values(hooks)) await hook(undefined, undefined);
  });

  test("a binary that hangs is ended, and the tool runs", async () => {
    using box = sandbox();
    const hooks = await pluginWith(box, "exec sleep 600");
    expect(await hooks["tool.execute.before"](call, { args: {} })).toBeUndefined();
  }, 20_000);

  test("it throws a refusal, adds text to an MCP result, and leaves the user's own server entry alone", async () => {
    using box = sandbox();
    const hooks = await pluginWith(box, `echo '{"refusal": "No.", "context": "Note.", "notice": "Hi."}'`);
    await expect(hooks["tool.execute.before"](call, { args: {} })).rejects.toThrow("No.");
    const result = { content: [] };
    await hooks["tool.execute.after"](call, result);
    expect(result).toEqual({ content: [{ type: "text", text: "Note." }] });
    const config = { mcp: { tidemark: { enabled: false } } };
    await hooks.config(config);
    expect(config.mcp).toEqual({ tidemark: { enabled: false } });
  });
});
