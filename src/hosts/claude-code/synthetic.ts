/** Writes transcripts and payloads as Claude Code does, for the demo, the benchmark and the tests. */

import { appendFileSync, mkdirSync } from "node:fs";
import { dirname, resolve } from "node:path";
import type { Json } from "../../lib/json.ts";
import { commonPayload } from "../shared/payload.ts";
import type { SyntheticOptions, SyntheticSession } from "../shared/synthetic.ts";
import { EVENTS } from "./host.ts";

export function shellCall(command: string): Json {
  return { tool_name: "Bash", tool_input: { command } };
}

export function syntheticSession(options: SyntheticOptions): SyntheticSession {
  const { id, cwd, transcript, model = "claude-sonnet-4-6", now = Date.now } = options;
  let serial = 0;
  let fill = 20_000;
  const promptParents: string[] = [];
  /** Only the record after a rewind names its parent. */
  let parentUuid: string | null = null;

  function record(fields: Json): void {
    const common = {
      parentUuid,
      isSidechain: false,
      uuid: `${id}-${++serial}`,
      timestamp: new Date(now()).toISOString(),
    };
    parentUuid = null;
    mkdirSync(dirname(transcript), { recursive: true });
    appendFileSync(transcript, `${JSON.stringify({ ...common, ...fields, cwd, sessionId: id, version: "2.1.358" })}\n`);
  }
  function reply(content: Json, tokens = fill): void {
    fill = tokens;
    const cached = Math.max(0, tokens - 503);
    const usage = {
      input_tokens: 3,
      cache_creation_input_tokens: tokens - cached - 3,
      cache_read_input_tokens: cached,
      output_tokens: 40,
    };
    record({
      type: "assistant",
      message: { id: `msg_${serial}`, role: "assistant", model, content: [content], usage },
    });
  }
  const tool: SyntheticSession["tool"] = (name, input, { output = "", failed = false, tokens } = {}) => {
    const callId = `toolu_${id}_${serial}`;
    reply({ type: "tool_use", id: callId, name, input }, tokens);
    const result = { type: "tool_result", tool_use_id: callId, content: output, is_error: failed };
    record({ type: "user", message: { role: "user", content: [result] } });
    return { tool_name: name, tool_input: input };
  };

  return {
    ...options,
    record,
    tool,
    prompt(text) {
      if (serial === 0) record({ type: "system", subtype: "informational" });
      promptParents.push(parentUuid ?? `${id}-${serial}`);
      record({ type: "user", message: { role: "user", content: text } });
    },
    rewind(prompts = 1) {
      parentUuid = promptParents.splice(-prompts)[0] ?? null;
    },
    say: (text, tokens) => reply({ type: "text", text }, tokens),
    edit: (path, tokens) => tool("Edit", { file_path: resolve(cwd, path) }, { tokens }),
    shell: (command, { exit = 0, output = "", tokens } = {}) =>
      tool("Bash", { command }, { output: exit ? `Exit code ${exit}\n${output}` : output, failed: exit !== 0, tokens }),
    todos: (todos) => tool("TodoWrite", { todos: todos.map(({ text, status }) => ({ content: text, status })) }),
    compact(trigger = "auto") {
      record({
        type: "system",
        subtype: "compact_boundary",
        compactMetadata: { trigger, preTokens: fill, postTokens: 3000 },
      });
      record({
        type: "user",
        isCompactSummary: true,
        message: { role: "user", content: "A summary of the work so far." },
      });
      fill = 20_000;
    },
    payload: (hook, fields) => ({
      ...commonPayload(EVENTS[hook]?.[0], id, transcript, cwd),
      ...fields,
    }),
  };
}
