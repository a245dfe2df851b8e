// Drives the terminal UI, which alone has /rewind and runs the hooks as a person's session does.
import { mkdirSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { type MessagesRequest, messagesResponse, messagesText, type NativeCall } from "../anthropic.ts";
import type { Context, Driver } from "../driver.ts";
import { AGENTS_DIR } from "../environment.ts";
import { readIfPresent } from "../files.ts";
import { oneShot } from "../one-shot.ts";
import type { Command } from "../process.ts";
import type { ToolCall } from "../script.ts";
import { startInTerminal } from "../terminal.ts";

const MODEL = "claude-sonnet-4.6";
/** The program unpacks 240 MB of itself, so all homes share one copy. */
const CACHE = join(AGENTS_DIR, "node_modules", ".cache", "copilot");
const WINDOW = 200_000;
const COMPACTS_AT = 0.8 * WINDOW;

function translate(call: ToolCall, cwd: string): NativeCall {
  switch (call.tool) {
    case "write":
      // Unlike the other hosts' tools, this one makes no folder.
      mkdirSync(dirname(resolve(cwd, call.path)), { recursive: true });
      return { name: "create", input: { path: resolve(cwd, call.path), file_text: call.content } };
    case "read":
      return { name: "view", input: { path: resolve(cwd, call.path) } };
    case "shell":
      return { name: "bash", input: { command: call.command, description: "Scripted command" } };
    case "todo": {
      const rows = call.items.map(
        ({ text, status }, id) => `(${id}, '${text.replaceAll("'", "''")}', '${status.replace("completed", "done")}')`,
      );
      const query = `DELETE FROM todos; INSERT INTO todos (id, title, status) VALUES ${rows.join(", ")}`;
      return { name: "sql", input: { description: "Scripted todos", query } };
    }
    case "mcp":
      return { name: `${call.server}-${call.name}`, input: call.input ?? {} };
    case "subagent": {
      const input = {
        name: "scripted",
        description: "Scripted task",
        prompt: call.prompt,
        agent_type: "general-purpose",
      };
      return { name: "task", input };
    }
    case "native":
      return { name: call.name, input: call.input };
  }
}

function serveModel(context: Context): string {
  let last = { usage: 0, messages: 0 };
  return context.serve(async (request) => {
    const body = (await request.json()) as MessagesRequest;
    const type = request.headers.get("x-interaction-type") ?? "";
    const kind = type.includes("compaction") ? "compact" : type.includes("subagent") ? "subagent" : "main";
    // The turn goes on while the host compacts. Idle calls, which are not recorded, fill that time.
    if (kind === "main" && last.usage >= COMPACTS_AT && body.messages.length > last.messages) {
      const idle = { name: "list_bash", input: {} };
      last.messages = body.messages.length;
      return messagesResponse(body, { tool: "native", ...idle, usage: last.usage }, () => [idle]);
    }
    const answer = await context.player.answer(kind, messagesText(body), body);
    if (kind === "main") last = { usage: answer.usage, messages: body.messages.length };
    return messagesResponse(body, answer, (call) => [translate(call, context.cwd)]);
  });
}

function command(context: Context, sessionId: string): Command {
  const { model = MODEL, resume } = context.options;
  return {
    program: "copilot",
    args: ["--allow-all", "--stream=off", resume ? `--resume=${sessionId}` : `--session-id=${sessionId}`],
    env: {
      // This spelling also trusts the folder.
      COPILOT_ALLOW_ALL: "true",
      COPILOT_AUTO_UPDATE: "false",
      COPILOT_MODEL: model,
      COPILOT_OFFLINE: "true",
      COPILOT_PKG_CACHE_HOME: CACHE,
      COPILOT_PROVIDER_API_KEY: "stand-in",
      COPILOT_PROVIDER_BASE_URL: serveModel(context),
      COPILOT_PROVIDER_MAX_PROMPT_TOKENS: String(WINDOW),
      COPILOT_PROVIDER_TYPE: "anthropic",
      NODE_COMPILE_CACHE: join(CACHE, "compiled"),
    },
  };
}

export const copilotCli: Driver = {
  limits: { window: WINDOW, compactsAt: COMPACTS_AT },
  async start(context) {
    const { home, player } = context;
    const sessionId = context.options.resume ?? crypto.randomUUID();
    const started = command(context, sessionId);
    if (context.options.scripted)
      return oneShot(context, (prompt) => ({ ...started, args: [...started.args, "--silent", "-p", prompt] }));
    const host = startInTerminal(context, started);
    const transcript = join(home, ".copilot", "session-state", sessionId, "events.jsonl");

    const shows = (text: string) => () => host.screen().includes(text);
    /** The input box is a row between two rules. */
    const input = () => host.screen().match(/^─+\n(❯.*)/m)?.[1] ?? "";
    const isIdle = () => input() === "❯" && shows("? help")();
    const count = (type: string) => readIfPresent(transcript)?.split(`{"type":"${type}"`).length ?? 1;

    await host.until("the input box", isIdle);
    return {
      async prompt(text) {
        await host.submit(text, input);
        await host.until("the end of the turn", () => /answered|failed/.test(player.state) && isIdle());
      },
      interrupt: () => host.pressUntil("\x03", "the turn to be cancelled", isIdle),
      async compact() {
        const before = count("session.compaction_complete");
        await host.submit("/compact", input);
        await host.until("the end of the compaction", () => count("session.compaction_complete") > before && isIdle());
      },
      async rewind(prompts) {
        const selected = () => host.screen().match(/│ ❯ +\d+\./)?.[0];
        // The list takes the box's place, and one more Enter would answer it.
        await host.submit("/rewind", () => (selected() ? "❯" : input()));
        await host.until("the list of prompts", selected);
        for (let step = 1; step < prompts; step++) {
          const before = selected();
          await host.pressUntil("\x1b[B", "the selection to move", () => (selected() ?? before) !== before);
        }
        await host.pressUntil("\r", "the question what to restore", shows("Conversation only"));
        await host.pressUntil("\r", "the rewind", () => input().length > 1);
        // The undone prompt is put back in the box.
        await host.pressUntil("\x15", "an empty input box", isIdle);
      },
      async quit() {
        await host.submit("/exit", input);
        await host.ended();
      },
      until: host.until,
      sessionId: () => sessionId,
      transcriptPath: () => transcript,
    };
  },
};
