/** Writes rollouts and payloads as Codex does in code mode, for the benchmark and the tests. */

import { appendFileSync, mkdirSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { statOf } from "../../lib/files.ts";
import type { Json } from "../../lib/json.ts";
import { COMMON_EVENTS } from "../../model/hooks.ts";
import { commonPayload } from "../shared/payload.ts";
import type { SyntheticOptions, SyntheticSession } from "../shared/synthetic.ts";

const OUTPUT_TOKENS = 40;

export function shellCall(command: string): Json {
  return { tool_name: "Bash", tool_input: { command } };
}

/** `window` is the one that the host reports. */
export function syntheticSession(options: SyntheticOptions & { window?: number }): SyntheticSession {
  const { id, cwd, model = "gpt-6.3-astra", window = 258_400, now = Date.now } = options;
  let { transcript } = options;
  /** Where each live prompt's turn starts. */
  const turns: Json[] = [];
  let fileId = id;
  let ordinal = 0;
  let fill = 20_000;
  let spent = 0;
  /** The host writes a reply's `token_count` only after its tool hooks have run. */
  let countIsDue = false;

  function record(fields: Json): void {
    if (ordinal === 0 && fields.type !== "session_meta") {
      mkdirSync(dirname(transcript), { recursive: true });
      writeHeader();
      startTurn();
    }
    const envelope = { timestamp: new Date(now()).toISOString(), ordinal: ordinal++ };
    appendFileSync(transcript, `${JSON.stringify({ ...envelope, ...fields })}\n`);
  }
  function writeHeader(history_base?: Json): void {
    const meta = { id, cwd, cli_version: "0.177.3", source: "cli", history_mode: "paginated", history_base };
    record({ type: "session_meta", payload: meta });
  }
  const event = (type: string, fields?: Json): void => record({ type: "event_msg", payload: { type, ...fields } });
  const response = (payload: Json): void => record({ type: "response_item", payload });
  const completed = (item: Json): void => event("item_completed", { thread_id: id, item });
  const usage = (tokens: number): Json => ({
    input_tokens: tokens,
    cached_input_tokens: Math.floor(tokens * 0.9),
    output_tokens: OUTPUT_TOKENS,
    total_tokens: tokens + OUTPUT_TOKENS,
  });
  function count(last: Json): void {
    event("token_count", {
      info: { total_token_usage: usage(spent), last_token_usage: last, model_context_window: window },
    });
  }
  function settle(): void {
    if (countIsDue) count(usage(fill));
    countIsDue = false;
  }
  function startTurn(): void {
    event("task_started", { model_context_window: window });
    record({ type: "turn_context", payload: { cwd, model } });
  }
  function reply(item: Json, tokens = fill): void {
    settle();
    fill = tokens;
    spent += tokens;
    response(item);
    record({ type: "token_usage_record", payload: { thread_id: id, model, usage: usage(tokens) } });
    countIsDue = true;
  }
  function script(
    name: string,
    input: unknown,
    { output = "", tokens }: { output?: string; tokens?: number },
    item?: Json,
  ): void {
    const call_id = `call_${ordinal}`;
    const source = `text(await tools.${name}(${JSON.stringify(input)}));`;
    reply({ type: "custom_tool_call", call_id, name: "exec", input: source }, tokens);
    if (item) completed({ ...item, id: `exec-${ordinal}` });
    const parts = ["Script completed\nOutput:\n", output].map((text) => ({ type: "input_text", text }));
    response({ type: "custom_tool_call_output", call_id, output: parts });
  }
  const tool: SyntheticSession["tool"] = (name, input, result = {}) => {
    script(name, input, result);
    return { tool_name: name, tool_input: input };
  };

  return {
    ...options,
    get transcript() {
      return transcript;
    },
    rewind(prompts = 1) {
      const [base] = turns.splice(-prompts);
      fileId = `file-${String(ordinal).padStart(6, "0")}`;
      transcript = options.transcript.replace(/\.jsonl$/, `_${fileId}.jsonl`);
      countIsDue = false;
      writeHeader(base);
    },
    record,
    tool,
    prompt(text) {
      settle();
      turns.push({ thread_id: fileId, end_byte_offset: statOf(transcript)?.size ?? 0 });
      startTurn();
      response({ type: "message", role: "user", content: [{ type: "input_text", text }] });
      completed({ type: "UserMessage", content: [{ type: "text", text }] });
    },
    say(text, tokens) {
      reply({ type: "message", role: "assistant", content: [{ type: "output_text", text }] }, tokens);
      completed({ type: "AgentMessage", content: [{ type: "Text", text }] });
      settle();
      event("task_complete", { last_agent_message: text });
    },
    edit(path, tokens) {
      const command = `*** Begin Patch\n*** Update File: ${path}\n@@\n-old\n+new\n*** End Patch`;
      const changes = { [resolve(cwd, path)]: { type: "update" } };
      script("apply_patch", command, { tokens }, { type: "FileChange", changes, status: "completed" });
      return { tool_name: "apply_patch", tool_input: { command } };
    },
    shell(command, { exit = 0, output = "", tokens } = {}) {
      const run = { command: ["/bin/bash", "-lc", command], aggregated_output: output, exit_code: exit };
      const printed = JSON.stringify({ exit_code: exit, output });
      script("exec_command", { cmd: command }, { output: printed, tokens }, { type: "CommandExecution", ...run });
      return shellCall(command);
    },
    todos: (todos) => tool("update_plan", { plan: todos.map(({ text, status }) => ({ step: text, status })) }),
    compact() {
      settle();
      record({ type: "compacted", payload: { message: "", replacement_history: [] } });
      count({ input_tokens: 0, total_tokens: 6000 });
      completed({ type: "ContextCompaction" });
      fill = 20_000;
    },
    payload: (hook, fields) => ({
      ...commonPayload(COMMON_EVENTS[hook]?.[0], id, transcript, cwd),
      model: hook === "session-end" ? undefined : model,
      ...fields,
    }),
  };
}
