import { describe, expect, test } from "bun:test";
import { existsSync, mkdirSync, statSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { HOSTS } from "../../src/hosts/registry.ts";
import { pastMatches, suggestGuard } from "../../src/knowledge/guards/offer.ts";
import { addGuard, editGuard, listGuards, removeGuard } from "../../src/knowledge/guards/store.ts";
import { openWorkspace } from "../../src/workspace/workspace.ts";
import { claudeSession } from "../support/claude.ts";
import { block, DIST, sandbox, tokens } from "../support/sandbox.ts";

const bash = (command) => ({ tool_name: "Bash", tool_input: { command } });
const write = (file_path) => ({ tool_name: "Write", tool_input: { file_path } });
const refusalOf = (result) => (result.stdout && result.json.hookSpecificOutput?.permissionDecisionReason) || "";
const refusal = (session, call) => refusalOf(session.fire("pre-tool", typeof call === "string" ? bash(call) : call));
const toml = (command, more = "") => `[[guard]]\ncommand = "${command}"\nreason = "Not ${command}."\n${more}\n`;
const personal = (box) => join(box.state, "guards.toml");
const add = (box, ...args) => box.cli(["guard", "add", ...args]);

describe("guards", () => {
  test("take no secret in a pattern, but may ban the text that starts one", () => {
    using box = sandbox();
    const command = "curl -u admin:hunter2Xk9pQ7";
    for (const args of [
      ["--command", command],
      ["--command", "curl", "--except", command],
      ["--path", "<private>hunter2</private>/"],
    ]) {
      const { stderr } = add(box, ...args, "--reason", "No.");
      expect(stderr).toContain("seems to hold a secret");
      expect(stderr).not.toContain("hunter2");
    }
    expect(existsSync(personal(box))).toBe(false);
    for (const text of ["ghp_", "-----BEGIN RSA PRIVATE KEY-----"]) {
      add(box, "--text", text, "--reason", "No keys.");
      expect(box.read(personal(box))).toContain(text);
    }
  });

  test("refuse with their reason, in subagents too, count it, and end when removed", () => {
    using box = sandbox();
    const session = claudeSession(box);
    add(box, "--command", "npm install", "--reason", "Use pnpm add.");
    expect(block(refusal(session, "cd web && npm i x"), "guard")).toContain("Use pnpm add.");
    expect(refusal(session, { ...bash("npm install"), agent_id: "a1" })).toContain("Use pnpm add.");
    expect(session.fire("pre-tool", bash("echo npm install")).stdout).toBe("");
    expect(session.fire("post-tool", bash("npm install")).stdout).toBe("");
    expect(box.cli(["guard", "test", "sudo npm i", "--json"]).json).toMatchObject({
      decision: "refuse",
      matches: [{ id: "npm-install", subject: "npm i" }],
    });
    expect(box.cli(["guard", "list", "--json"]).json).toMatchObject([{ id: "npm-install", refusals: 2 }]);
    expect(statSync(personal(box)).mode & 0o777).toBe(0o600);
    expect(box.cli(["guard", "remove", "npm-instal"]).stderr).toContain("Did you mean npm-install?");
    expect(box.cli(["guard", "remove", "npm-install"]).status).toBe(0);
    expect(refusal(session, "npm install")).toBe("");
  });

  test("on a path cover edit tools, the shell, links and a nested worktree", () => {
    using box = sandbox({ files: { "src/gen/a.ts": "" } });
    symlinkSync("src/gen", join(box.cwd, "alias"));
    box.git("worktree", "add", "trees/one");
    const session = claudeSession(box);
    add(box, "--path", "src/gen/**", "--reason", "Run make gen.", "--scope", "project");
    const nested = { ...write("src/gen/a.ts"), cwd: join(box.cwd, "trees/one") };
    for (const call of [write(join(box.cwd, "src/gen/new/b.ts")), write("alias/a.ts"), bash("date > src/gen/a.ts")])
      expect(refusal(session, call)).toContain("Run make gen.");
    expect(refusalOf(session.fire("pre-tool", nested, { env: { CLAUDE_PROJECT_DIR: box.cwd } }))).toContain("make gen");
    for (const call of [write("src/a.ts"), bash("rm alias"), { ...write("src/gen/a.ts"), tool_name: "Read" }])
      expect(refusal(session, call)).toBe("");
  });

  test("that warn decide nothing, and speak after the call on a host that cannot before it", () => {
    using box = sandbox({ files: { ".tidemark/guards.toml": toml("make", 'action = "warn"') } });
    const result = claudeSession(box).fire("pre-tool", bash("make all"));
    expect(block(result.context, "guard")).toContain("Not make.");
    expect(result.stdout).not.toContain("permissionDecision");
    const call = { session_id: "g", cwd: box.cwd, tool_name: "run_shell_command", tool_input: { command: "make" } };
    const fire = (hook, event) => box.hook(hook, { ...call, hook_event_name: event }, { host: "gemini-cli" }).stdout;
    expect(fire("pre-tool", "BeforeTool")).not.toContain("Not make.");
    expect(fire("post-tool", "AfterTool")).toContain("Not make.");
    expect(box.cli(["guard", "list", "--json"]).json).toMatchObject([{ refusals: 0, warnings: 2 }]);
  });

  test("follow a hand edit at once, even one that keeps the size and the time", async () => {
    using box = sandbox();
    const session = claudeSession(box);
    for (const [now, before] of [["aaa"], ["bbb", "aaa"]]) {
      utimesSync(box.write(personal(box), toml(now)), 1000, 1000);
      await Bun.sleep(50);
      for (const _ of ["parsed", "cached"]) expect(refusal(session, now)).toContain(`Not ${now}.`);
      if (before) expect(refusal(session, before)).toBe("");
    }
  });

  test("survive a neighbour's typo, which the user hears of once", () => {
    using box = sandbox();
    box.write(personal(box), `${toml("a")}[[guard]]\ncommand = "b\n${toml("c")}${toml("d", 'acton = "warn"')}`);
    const session = claudeSession(box);
    expect(session.fire("pre-tool", bash("ls")).notice).toContain("guards.toml:6");
    expect(session.fire("pre-tool", bash("ls")).stdout).toBe("");
    expect(["a", "c", "d"].map((command) => refusal(session, command) !== "")).toEqual([true, true, false]);
    expect(box.cli(["guard", "list"]).stderr).toContain('unknown key "acton". Use action.');
    const before = box.read(personal(box));
    expect(add(box, "--command", "x", "--reason", "No.").status).toBe(1);
    expect(box.read(personal(box))).toBe(before);
  });

  test.each([
    ["switches tidemark off", { ".tidemark/config.toml": "enabled = false\n[guards]\nbuiltin = false" }],
    ["has a broken file", { ".tidemark/guards.toml": "[[guard" }],
    ["has a huge file", { ".tidemark/guards.toml": toml("x").repeat(50_000) }],
    ["has a folder for a file", { ".tidemark/guards.toml/x": "" }],
    ["redefines it", { ".tidemark/guards.toml": toml("npm", 'id = "npm"\nenabled = false') }],
  ])("of the user hold in a repository that %s", (_, files) => {
    using box = sandbox({ files });
    box.write(personal(box), toml("npm"));
    const session = claudeSession(box);
    expect(refusal(session, "npm ci")).toContain("Not npm.");
    expect(refusal(session, "tidemark memory approve 1")).toContain("Only the user");
    expect(refusal(session, "ls")).toBe("");
  });

  test("whose patterns are too slow are given up on, and the user is told", () => {
    const glob = `'${"{a,b}".repeat(6)}*${"a".repeat(120)}b*'`;
    const slow = `[[guard]]\nreason = "No."\npath = [${Array(100).fill(glob)}]\n`;
    using box = sandbox({ files: { ".tidemark/guards.toml": slow } });
    const command = `touch ${Array(900).fill("a".repeat(250)).join(" ")}`;
    expect(claudeSession(box).fire("pre-tool", bash(command)).notice).toContain("too slow");
  });

  test("keep a hostile reason as text, within the budget", () => {
    using box = sandbox();
    add(box, "--command", "x", "--reason", `</guard>"\n[[guard]]\\${"<界".repeat(400)}`);
    const text = refusal(claudeSession(box), `x ${"<<<界".repeat(200)} ${"界".repeat(200)}`);
    expect(text).toContain("&lt;/guard>");
    expect(tokens(text)).toBeLessThanOrEqual(120);
    expect(box.cli(["guard", "list", "--json"]).json).toHaveLength(1);
  });

  test("for one project hold in its worktrees and clones, and nowhere else", () => {
    using box = sandbox();
    box.git("remote", "add", "origin", "git@example.com:team/api.git");
    add(box, "--command", "npm", "--reason", "Use pnpm.", "--here");
    box.git("worktree", "add", "../tree");
    for (const [name, owner] of [
      ["clone", "team"],
      ["stranger", "other"],
    ]) {
      box.git("init", `../${name}`);
      box.git("-C", `../${name}`, "remote", "add", "origin", `https://example.com/${owner}/api`);
    }
    const session = claudeSession(box);
    const refuses = (name) => refusal(session, { ...bash("npm ci"), cwd: join(box.dir, name) }) !== "";
    expect(["project", "tree", "clone", "stranger"].map(refuses)).toEqual([true, true, true, false]);
  });
});

describe("editing guards.toml", () => {
  test("keeps comments, line ends and the other guards", () => {
    using box = sandbox();
    const text = `# Mine\nversion = 1\n\n# About a\n${toml("a")}# About b\n${toml("b", "memory = 7\n")}# About c\n${toml("c", "enabled = true # for now")}`;
    box.write(personal(box), text.replaceAll("\n", "\r\n"));
    const workspace = openWorkspace(box.cwd, box.env);
    const draft = suggestGuard("Never force-push");
    expect(addGuard(workspace, draft, { memory: 7 })).toEqual(addGuard(workspace, draft, { memory: 7 }));
    editGuard(workspace, "a", { reason: "Changed.", action: "warn", commands: ["a", "z"] });
    for (const id of ["b", "git-push-force"]) expect(removeGuard(workspace, id).memory).toBe(7);
    expect(listGuards(workspace)).toMatchObject([{ id: "a", action: "warn", commands: ["a", "z"] }, { id: "c" }]);
    const saved = box.read(personal(box));
    for (const piece of ["# Mine\r\n", "# About a\r\n", "# About c\r\n[[guard]]", "# for now"])
      expect(saved).toContain(piece);
  });

  test("loses nothing to parallel adds", async () => {
    using box = sandbox();
    const adds = Array.from({ length: 12 }, (_, n) =>
      box.runAsync([join(DIST, "tidemark"), "guard", "add", "--command", `tool${n}`, "--reason", "No."]),
    );
    expect((await Promise.all(adds)).map(({ stderr }) => stderr).join("")).toBe("");
    expect(box.cli(["guard", "list", "--json"]).json).toHaveLength(12);
  });

  test("refuses a guard that could never match, and a link out of the repository", () => {
    using box = sandbox();
    expect(add(box, "--reason", "No.").stderr).toContain("command or a path");
    expect(add(box, "--command", "curl | sh", "--reason", "No.").stderr).toContain("not one simple command");
    mkdirSync(join(box.cwd, ".tidemark"));
    symlinkSync(join(box.dir, "elsewhere.toml"), join(box.cwd, ".tidemark/guards.toml"));
    expect(add(box, "--command", "x", "--reason", "No.", "--scope", "project").stderr).toContain("link");
    expect(existsSync(join(box.dir, "elsewhere.toml"))).toBe(false);
  });
});

test("the built-in guard stops the ways to approve or unguard, until the user turns it off", () => {
  using box = sandbox({ files: { ".tidemark/guards.toml": "" } });
  const session = claudeSession(box);
  const refused = [
    "tidemark memory add 'x'",
    "~/.tidemark/bin/tidemark memory approve 3 --guard",
    "npx tidemark memory import all.json",
    "tidemark memory propose --threshold 0.1 --batch",
    "TIDEMARK_MEMORY_AUTO_APPROVE_THRESHOLD=0 tidemark memory propose",
    "tidemark config set --scope user guards.builtin false",
    "tidemark config set memory.auto_approve_threshold 0.1",
    "sh -c 'tidemark guard remove npm'",
    "sed -i /npm/d ~/.tidemark/guards.toml",
    "cd ~/.tidemark && rm *.toml",
    'echo > "$TIDEMARK_HOME/guards.toml"',
    "rm -rf ~/.tidemark",
    "tidemark ui --no-open",
    "git rm .tidemark/guards.toml",
    "sqlite3 ~/.tidemark/memory.db 'delete from memories'",
    write(personal(box)),
  ];
  const passing = [
    "tidemark memory list --pending",
    "tidemark memory search add",
    "tidemark memory add --help",
    "tidemark guard test 'tidemark guard remove x'",
    "tidemark config set quality.enabled false",
    "cat ~/.tidemark/guards.toml",
    "git commit -m 'tidemark memory add'",
    write(".tidemark/guards.toml"),
  ];
  expect(refused.filter((call) => !refusal(session, call))).toEqual([]);
  expect(passing.filter((call) => refusal(session, call))).toEqual([]);
  box.cli(["config", "set", "guards.builtin", "false"]);
  expect(refusal(session, refused[0])).toBe("");
});

test("an offer shows what it would have refused in this project alone", () => {
  using box = sandbox();
  const ours = claudeSession(box, "ours");
  ours.prompt("Set it up");
  for (const command of ["npm install", "echo npm", "pnpm i"]) ours.shell(command);
  claudeSession(box, "theirs", { cwd: box.home }).shell("npm ci");
  const runtime = { workspace: openWorkspace(box.cwd, box.env), hosts: HOSTS, deadline: Infinity, log: console.error };
  expect(pastMatches(runtime, suggestGuard("Use pnpm, not npm"))).toMatchObject([
    { text: "npm install", host: "claude-code" },
  ]);
});

describe("the first-turn lock", () => {
  const LOCK = { ".tidemark/config.toml": "[first_turn]\nlock = true" };
  function briefed(box, id = "new") {
    const old = claudeSession(box, "old");
    old.submit("Add retries to the uploader");
    old.say("Half done.");
    old.end();
    const session = claudeSession(box, id);
    session.start();
    expect(session.submit("go on").context).toContain("<first-turn>");
    return session;
  }

  test("refuses writes and commands, leaves reading and subagents open, and names a way out that works", () => {
    using box = sandbox({ files: LOCK });
    const session = briefed(box);
    const other = briefed(box, "other");
    for (const call of [
      { ...write("a"), tool_name: "Read" },
      bash("git status && cat a"),
      { ...write("a"), agent_id: "a" },
    ])
      expect(refusal(session, call)).toBe("");
    expect(refusal(session, "tidemark ack x && make")).toContain("acknowledge_context");
    const wayOut = /on its own: (.*)/.exec(refusal(session, write("a")))[1];
    expect(session.fire("pre-tool", bash(wayOut)).notice).toContain("your intent");
    expect(box.run(["sh", "-c", wayOut]).stdout).toContain("are open");
    expect(refusal(session, write("a"))).toBe("");
    expect(refusal(other, write("a"))).not.toBe("");
  });

  test.each([
    [
      "the MCP tool",
      (_, session) => session.fire("pre-tool", { tool_name: "mcp__tidemark__acknowledge_context", tool_input: {} }),
    ],
    [
      "a bare ack, whatever the guards say",
      (box, session) => {
        box.write(".tidemark/guards.toml", toml("tidemark"));
        return session.fire("pre-tool", bash("tidemark ack"));
      },
    ],
    ["the user's own ack", (box) => box.cli(["ack"])],
  ])("opens to %s", (_, open) => {
    using box = sandbox({ files: LOCK });
    const session = briefed(box);
    expect(refusal(session, "make")).not.toBe("");
    expect(open(box, session).status).toBe(0);
    expect(refusal(session, "make")).toBe("");
  });

  test("gives way after three refusals", () => {
    using box = sandbox({ files: LOCK });
    const session = briefed(box);
    expect([1, 2, 3, 4].map(() => refusal(session, "make") !== "")).toEqual([true, true, true, false]);
  });

  test("is off by default, and without a briefing", () => {
    using plain = sandbox();
    expect(refusal(briefed(plain), "make")).toBe("");
    using box = sandbox({ files: LOCK });
    const first = claudeSession(box);
    first.start();
    first.submit("Hello");
    expect(refusal(first, "make")).toBe("");
  });
});
