/** Writes chats and payloads as Qwen Code does, for the benchmark and the tests. */
import { appendFileSync, mkdirSync } from "node:fs";
import { dirname, resolve } from "node:path";
import type { Json } from "../../lib/json.ts";
import { commonPayload } from "../shared/payload.ts";
import type { SyntheticOptions, SyntheticSession } from "../shared/synthetic.ts";
import { EVENTS } from "./host.ts";

const BASE_FILL = 20_000;
const OUTPUT = 40;

export function shellCall(command: string): Json {
  return { tool_name: "run_shell_command", tool_input: { command } };
}

export function syntheticSession(options: SyntheticOptions): SyntheticSession {
  const { id, cwd, transcript, model = "qwen3-coder-next", now = Date.now } = options;
  const promptParents: (string | null)[] = [];
  let parentUuid: string | null = null;
  let [serial, fill] = [0, BASE_FILL];

  function record(fields: Json): void {
    mkdirSync(dirname(transcript), { recursive: true });
    const uuid = `${id}-${++serial}`;
    const head = { uuid, parentUuid, sessionId: id, timestamp: new Date(now()).toISOString() };
    appendFileSync(
      transcript,
      `${JSON.stringify({ ...head, type: "system", provenance: "system", cwd, ...fields })}\n`,
    );
    parentUuid = uuid;
  }
  function reply(part: Json, tokens = fill): void {
    fill = tokens;
    const usageMetadata = { promptTokenCount: fill - OUTPUT, candidatesTokenCount: OUTPUT, totalTokenCount: fill };
    record({ subtype: "ui_telemetry", systemPayload: { uiEvent: { "event.name": "qwen-code.api_response", model } } });
    const message = { role: "model", parts: [part] };
    record({ type: "assistant", model, message, usageMetadata, contextWindowSize: 262_144 });
  }
  const tool: SyntheticSession["tool"] = (name, args, { output = "", failed = false, tokens } = {}) => {
    const callId = `call_${serial}`;
    reply({ functionCall: { id: callId, name, args } }, tokens);
    const parts = [{ functionResponse: { id: callId, name, response: failed ? { error: output } : { output } } }];
    const toolCallResult = { callId, status: failed ? "error" : "success" };
    record({ type: "tool_result", message: { role: "user", parts }, toolCallResult });
    const call = { tool_name: name, tool_input: args, tool_call_id: callId };
    if (failed) return { ...call, hook_event_name: "PostToolUseFailure", error: output };
    return { ...call, tool_response: { llmContent: output } };
  };

  return {
    ...options,
    record,
    tool,
    prompt(text) {
      promptParents.push(parentUuid);
      record({ type: "user", provenance: "real_user", message: { role: "user", parts: [{ text }] } });
    },
    rewind(count = 1) {
      parentUuid = promptParents.splice(-count)[0] ?? null;
      record({ subtype: "rewind", systemPayload: { truncatedCount: count } });
    },
    say: (text, tokens) => reply({ text }, tokens),
    edit: (path, tokens) => tool("edit", { file_path: resolve(cwd, path) }, { tokens }),
    shell(command, { exit = 0, output = "", tokens } = {}) {
      const head = `Command: ${command}\nDirectory: (root)\nOutput: ${output || "(empty)"}`;
      const report = `${head}\nError: (none)\nExit Code: ${exit}\nSignal: (none)\nProcess Group PGID: 7`;
      return tool("run_shell_command", { command }, { output: report, failed: exit !== 0, tokens });
    },
    todos: (todos) => tool("todo_write", { todos: todos.map(({ text, status }) => ({ content: text, status })) }),
    compact(trigger = "auto") {
      const triggerReason = trigger === "manual" ? "manual" : "token_limit";
      const info = { originalTokenCount: fill, compressionStatus: 1, triggerReason };
      record({ subtype: "chat_compression", systemPayload: { info, compressedHistory: [] } });
      fill = BASE_FILL;
    },
    payload: (hook, fields) => ({
      ...commonPayload(EVENTS[hook]?.[0], id, transcript, cwd),
      ...(hook === "prompt" ? { submitted_prompt: fields?.prompt } : {}),
      ...fields,
    }),
  };
}
