/** Writes sessions and payloads as Copilot CLI does, for the benchmark and the tests. */
import { appendFileSync, mkdirSync, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { statOf, writeAtomic } from "../../lib/files.ts";
import type { Json } from "../../lib/json.ts";
import { withDatabase } from "../../lib/sqlite.ts";
import type { SyntheticOptions, SyntheticSession } from "../shared/synthetic.ts";

const BASE_FILL = 20_000;

export function shellCall(command: string): Json {
  return { toolName: "bash", toolArgs: { command } };
}

export function syntheticSession(options: SyntheticOptions): SyntheticSession {
  const { id, cwd, transcript, model = "claude-sonnet-4.6", now = Date.now } = options;
  const promptOffsets: number[] = [];
  let [serial, fill] = [0, BASE_FILL];

  function record(fields: Json): void {
    if (serial++ === 0) {
      mkdirSync(dirname(transcript), { recursive: true });
      add("session.start", { sessionId: id, copilotVersion: "1.0.102", selectedModel: model, context: { cwd } });
    }
    appendFileSync(transcript, `${JSON.stringify(fields)}\n`);
  }
  function add(type: string, data: Json): void {
    record({ type, data, id: `${id}-${serial}`, timestamp: new Date(now()).toISOString() });
  }
  function reply(content: string, toolRequests: Json[], inputTokens = fill): void {
    fill = inputTokens;
    const usage = { model, inputTokens, outputTokens: 40, interactionType: "conversation-agent" };
    add("session.usage_record", { usage: { ...usage, maxPromptTokens: 200_000 } });
    add("assistant.message", { model, content, toolRequests });
  }
  const tool: SyntheticSession["tool"] = (toolName, toolArgs, { output = "", failed = false, tokens } = {}) => {
    const toolCallId = `call_${serial}`;
    reply("", [{ toolCallId, name: toolName, arguments: toolArgs }], tokens);
    add("tool.execution_start", { toolCallId, toolName, arguments: toolArgs });
    const ending = failed ? { error: { message: output } } : { result: { content: output } };
    add("tool.execution_complete", { toolCallId, success: !failed, ...ending });
    add("assistant.turn_end", {});
    return { toolName, toolArgs, ...(failed ? { error: output } : { toolResult: { textResultForLlm: output } }) };
  };

  return {
    ...options,
    record,
    tool,
    prompt(content) {
      add("hook.start", { hookType: "userPromptSubmitted" });
      promptOffsets.push(statOf(transcript)?.size ?? 0);
      add("user.message", { content, delivery: "idle" });
      if (promptOffsets.length === 1) add("system.message", { role: "system", content: "You are a coding agent." });
    },
    say(text, tokens) {
      reply(text, [], tokens);
      add("assistant.turn_end", {});
    },
    edit: (path, tokens) => tool("edit", { path: resolve(cwd, path) }, { tokens }),
    shell: (command, { exit = 0, output = "", tokens } = {}) =>
      tool("bash", { command }, { output: `${output}\n<shellId: 0 completed with exit code ${exit}>`, tokens }),
    todos(todos) {
      const fields = tool("sql", { query: "INSERT INTO todos (title, status) VALUES …" });
      withDatabase(join(dirname(transcript), "session.db"), {}, (db) => {
        db.run("CREATE TABLE IF NOT EXISTS todos (title TEXT, status TEXT)");
        db.run("DELETE FROM todos");
        for (const { text, status } of todos)
          db.run("INSERT INTO todos VALUES (?, ?)", text, status === "completed" ? "done" : status);
      });
      return fields;
    },
    compact(trigger = "threshold") {
      add("session.compaction_complete", { success: true, trigger, preCompactionTokens: fill });
      fill = BASE_FILL;
    },
    rewind: (count = 1) =>
      writeAtomic(transcript, readFileSync(transcript).subarray(0, promptOffsets.splice(-count)[0])),
    payload: (_hook, fields) => ({ sessionId: id, timestamp: now(), cwd, ...fields }),
  };
}
