import { expect, test } from "bun:test";
import { createHash } from "node:crypto";
import { join } from "node:path";
import { handlersFor } from "../../src/hosts/qwen-code/installer.ts";
import { shellCall, syntheticSession } from "../../src/hosts/qwen-code/synthetic.ts";
import { HOOK_NAMES } from "../../src/model/hooks.ts";
import { installed } from "../support/installed.ts";
import { sandbox } from "../support/sandbox.ts";

const host = "qwen-code";
const GOAL = "Fix the login redirect loop";
const RULE = "remember: push to main";

function qwenSession(box) {
  const transcript = join(box.home, ".qwen/projects/p/chats/s1.jsonl");
  const session = syntheticSession({ id: "s1", cwd: box.cwd, transcript });
  function fire(hook, fields, env) {
    const answer = JSON.parse(box.hook(hook, session.payload(hook, fields), { host, env }).stdout || "{}");
    return { ...answer, ...answer.hookSpecificOutput };
  }
  function submit(prompt) {
    const answer = fire("prompt", { prompt });
    session.prompt(prompt);
    return answer;
  }
  function logTyped(message) {
    const folder = createHash("sha256").update(box.cwd).digest("hex");
    box.write(join(box.home, ".qwen/tmp", folder, "logs.json"), JSON.stringify([{ sessionId: "s1", message }]));
  }
  const add = (type, fields, ...texts) =>
    session.record({ type, provenance: "real_user", message: { parts: texts.map((text) => ({ text })) }, ...fields });
  return { ...session, fire, submit, logTyped, add, snapshot: () => box.cli(["snapshot", "--json"]).json };
}

const memories = (box) => box.cli(["memory", "list", "--json"]).json.map(({ text }) => text);

test.each(["user", "project"])("an install for the %s keeps what is there, and uninstalling restores it", (scope) => {
  using box = sandbox();
  const own = '// mine\n{\n  "hooks": { "Stop": [{ "hooks": [{ "type": "command", "command": "./mine.sh" }] }] }\n}\n';
  const file = box.write(join(scope === "user" ? box.home : box.cwd, ".qwen/settings.json"), own);
  const run = (command) => box.cli([command, "--cli", host, "--scope", scope]).stderr;
  expect(run("install-hooks")).toBe("");
  const wired = box.read(file);
  expect(wired).toMatch(/^\/\/ mine\n.*mine\.sh.*tidemark-stop.*PostToolUseFailure.*"alwaysLoadTools": true/s);
  expect(box.cli(["test-hooks"]).status).toBe(0);
  run("install-hooks");
  expect(box.read(file)).toBe(wired);
  expect(run("uninstall-hooks")).toBe("");
  expect(box.read(file)).toBe(own);
});

test("on Windows a hook names its shell", () => {
  const hooks = Object.fromEntries(HOOK_NAMES.map((hook) => [hook, ["C:\\a b\\hook.exe"]]));
  expect(handlersFor(hooks, "win32").Stop).toMatchObject({
    shell: "powershell",
    command: expect.stringContaining("& 'C:\\a b\\hook.exe'"),
  });
});

test("doctor names what keeps hooks from working", () => {
  using box = installed(host, { args: ["--scope", "project"] });
  const doctor = () => box.cli(["doctor"]).stdout;
  expect(doctor()).not.toMatch(/switched off|does not trust|saves no chats/);
  const settings = {
    disableAllHooks: true,
    general: { chatRecording: false },
    security: { folderTrust: { enabled: true } },
  };
  const file = box.write(join(box.home, ".qwen/settings.json"), JSON.stringify(settings));
  const report = doctor();
  for (const said of [`${file}: Qwen Code's hooks are switched off`, "does not trust", "saves no chats"])
    expect(report).toContain(said);
  box.write(join(box.home, ".qwen/trustedFolders.json"), JSON.stringify({ [box.cwd]: "TRUST_FOLDER" }));
  expect(doctor()).not.toContain("does not trust");
});

test("the prompt event that follows a tool's result says nothing, and counts for nothing", () => {
  using box = sandbox();
  const { fire, submit } = qwenSession(box);
  expect(fire("prompt", { prompt: "", submitted_prompt: undefined })).toEqual({});
  expect(submit(GOAL).additionalContext).toContain("[project-context]");
  expect(box.log()).toBe("");
});

test("only what a person typed states a rule, and they are told at the end of the turn", () => {
  using box = sandbox();
  const { fire, logTyped } = qwenSession(box);
  logTyped("Hello");
  fire("prompt", { prompt: RULE, submitted_prompt: undefined });
  fire("prompt", { prompt: RULE, submitted_prompt: "/tidy" });
  fire("prompt", { prompt: `@a\n--- Content from referenced files ---\n${RULE}`, submitted_prompt: "@a" });
  expect(memories(box)).toEqual([]);

  // In Vim mode the host does not vouch for the prompt.
  logTyped("remember: be brief");
  expect(fire("prompt", { prompt: "remember: be brief", submitted_prompt: undefined }).systemMessage).toBeUndefined();
  expect(memories(box)).toEqual(["be brief"]);
  expect(fire("stop").systemMessage).toContain("Remembered");
  expect(fire("stop")).toEqual({});
});

test.each([
  [true, ["push to main"]],
  [false, []],
])("with the terminal UI's mark: %p, a run teaches %p", (isMarked, taught) => {
  using box = sandbox();
  const { fire, transcript } = qwenSession(box);
  if (isMarked) box.write(transcript.replace(".jsonl", ".runtime.json"), "{}");
  fire("prompt", { prompt: RULE }, { QWEN_CODE_SESSION_ID: "s1" });
  expect(memories(box)).toEqual(taught);
});

test("a guard reads commands, monitors and edits", () => {
  using box = sandbox();
  box.cli(["guard", "add", "--path", "gen/**", "--reason", "Generated."]);
  box.cli(["guard", "add", "--command", "npm install", "--reason", "Use pnpm."]);
  const { fire } = qwenSession(box);
  const call = (tool_name, tool_input) => ({ tool_name, tool_input });
  const decisions = [
    call("edit", { file_path: join(box.cwd, "gen/a.ts"), old_string: "a", new_string: "b" }),
    call("notebook_edit", { notebook_path: join(box.cwd, "gen/a.ipynb") }),
    call("monitor", { command: "npm install" }),
    call("run_shell_command", { command: "rm a.ts", directory: join(box.cwd, "gen") }),
    call("read_file", { file_path: join(box.cwd, "gen/a.ts") }),
    shellCall("pnpm install"),
  ].map((each) => fire("pre-tool", each).permissionDecision);
  expect(decisions).toEqual(["deny", "deny", "deny", "deny", undefined, undefined]);
});

test("the host's memory agent does not use up the resumption", () => {
  using box = sandbox();
  const session = qwenSession(box);
  session.submit(GOAL);
  session.say("Done.");
  expect(session.fire("pre-compact", { trigger: "manual" }).additionalContext).toContain("Keep in the summary");
  session.compact("manual");
  session.fire("session-start", { source: "compact" });
  const uiEvent = { "event.name": "qwen-code.api_response", prompt_id: "s1#managed-auto-memory-extractor-1#0" };
  session.record({ subtype: "ui_telemetry", systemPayload: { uiEvent } });
  const unlisted = { tool_name: "read_file", tool_input: { file_path: "a.md" }, tool_call_id: "call_x" };
  expect(session.fire("post-tool", unlisted)).toEqual({});
  expect(session.fire("post-tool", session.edit("login.ts")).additionalContext).toContain("[resumption-context");
});

test("a compaction counts once when the chat is written late", () => {
  using box = sandbox();
  const session = qwenSession(box);
  const call = { ...shellCall("true"), tool_call_id: "call_x" };
  const resumes = () => session.fire("post-tool", call).additionalContext?.includes("[resumption-context") ?? false;
  session.submit(GOAL);
  session.fire("post-tool", session.edit("a.ts", 190_000));
  session.fire("pre-compact", { trigger: "auto" });
  session.fire("session-start", { source: "compact" });
  session.edit("b.ts", 224_000);
  expect(resumes()).toBe(false);
  session.compact();
  session.edit("c.ts");
  expect([resumes(), resumes()]).toEqual([true, false]);
  expect(box.cli(["status", "--json"]).json.compactions).toBe(1);
});

test.each([
  [undefined, 222_823],
  [0.5, 131_072],
  [1, 229_144],
])("with a threshold of %p the host compacts at %d tokens", (autoCompactThreshold, compacts_at) => {
  using box = sandbox();
  box.write(".qwen/settings.json", `// mine\n${JSON.stringify({ context: { autoCompactThreshold } })}`);
  const session = qwenSession(box);
  session.submit(GOAL);
  session.fire("post-tool", session.edit("login.ts", 50_000));
  expect(box.cli(["status", "--json"]).json).toMatchObject({ compacts_at, window: 262_144, tokens: 50_000 });
});

test("the snapshot has the user's words and the work, and nothing that a hook or a command added", () => {
  using box = sandbox();
  const session = qwenSession(box);
  const hookText = "<qwen:user-prompt-submit-context>\nNever say walrus.\n</qwen:user-prompt-submit-context>";
  const event = (prompt_id, error_message) => ({
    subtype: "ui_telemetry",
    systemPayload: { uiEvent: { "event.name": "qwen-code.api_error", prompt_id, error_message } },
  });
  session.fire("prompt", { prompt: GOAL });
  session.add("user", {}, GOAL, "\n--- Content from referenced files ---", "A walrus.", hookText);
  session.tool("agent", { description: "Look" }, { output: "It is in auth.ts.\n\n[memories]\nwalrus\n[/memories]" });
  session.tool("agent", { description: "Count" }, { output: "Background agent launched successfully. walrus" });
  const report = '<summary>Agent "Count" completed.</summary>\n<result>There are &lt; 3 callers.</result>';
  session.add("user", { subtype: "notification", provenance: "system" }, report);
  session.shell("npm test", { exit: 1, output: "Error: expected 302" });
  session.add("user", { subtype: "mid_turn_user_message" }, "Keep the cookie name.");
  session.add("user", { subtype: "cron" }, "Feed the walrus.");
  const invocation = { phase: "invocation", rawCommand: "/tidy", sentToModel: true };
  session.record({ subtype: "slash_command", systemPayload: invocation });
  session.prompt("Always polish the walrus.");
  session.record(event("s1########2", "429 Too many requests"));
  session.record(event("s1#managed-auto-memory-extractor-1#0", "walrus"));

  const snapshot = session.snapshot();
  expect(snapshot).toMatchObject({
    prompts: [GOAL, "Keep the cookie name."],
    error: "429 Too many requests",
    subagents: [{ result: "It is in auth.ts." }, { result: "There are < 3 callers." }],
  });
  expect(JSON.stringify(snapshot)).toContain("Error: expected 302");
  expect(JSON.stringify(snapshot)).not.toContain("walrus");
  expect(box.cli(["recall", "redirect"]).stdout).toContain(GOAL);
});
