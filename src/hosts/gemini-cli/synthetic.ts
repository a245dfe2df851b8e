/** Writes chats and payloads as Gemini CLI does, for the benchmark and the tests. */

import { appendFileSync, mkdirSync } from "node:fs";
import { dirname, resolve } from "node:path";
import type { Json } from "../../lib/json.ts";
import { commonPayload } from "../shared/payload.ts";
import type { SyntheticOptions, SyntheticSession } from "../shared/synthetic.ts";
import { EVENTS } from "./host.ts";
import { AFTER_SUMMARY } from "./records.ts";

export function shellCall(command: string): Json {
  return { tool_name: "run_shell_command", tool_input: { command } };
}

export function syntheticSession(options: SyntheticOptions): SyntheticSession {
  const { id, cwd, transcript, model = "gemini-2.5-pro", now = Date.now } = options;
  const time = (): string => new Date(now()).toISOString();
  let serial = 0;
  let fill = 20_000;
  let opened = false;
  const prompts: Json[] = [];

  function record(fields: Json): void {
    if (!opened) {
      opened = true;
      mkdirSync(dirname(transcript), { recursive: true });
      record({ sessionId: id, projectHash: "0".repeat(64), startTime: time(), lastUpdated: time(), kind: "main" });
      const text = `<session_context>\n- **Workspace Directories:**\n  - ${cwd}\n</session_context>`;
      add(message("user", [{ text }]));
    }
    appendFileSync(transcript, `${JSON.stringify(fields)}\n`);
  }
  function message(type: string, content: unknown): Json {
    return { id: `${id}-${++serial}`, timestamp: time(), type, content };
  }
  function add(fields: Json): Json {
    record(fields);
    record({ $set: { lastUpdated: time() } });
    return fields;
  }
  function reply(text: string, input = fill): Json {
    fill = input;
    const tokens = { input, output: 40, cached: Math.floor(input * 0.8), thoughts: 0, tool: 0, total: input + 40 };
    return add({ ...message("gemini", text), thoughts: [], tokens, model });
  }
  const tool: SyntheticSession["tool"] = (name, args, { output = "", failed = false, tokens } = {}) => {
    const first = reply("", tokens);
    const call = { id: `${name}_${serial}`, name, args };
    const result = [{ functionResponse: { id: call.id, name, response: failed ? { error: output } : { output } } }];
    record({ ...first, toolCalls: [{ ...call, status: "scheduled" }] });
    record({ ...first, toolCalls: [{ ...call, status: failed ? "error" : "success", result }] });
    add(message("user", result));
    const error = failed ? { message: output, type: "execution_failed" } : undefined;
    return { tool_name: name, tool_input: args, tool_response: { llmContent: output, error } };
  };

  return {
    ...options,
    record,
    tool,
    prompt(text) {
      prompts.push(add(message("user", [{ text }])));
    },
    rewind: (count = 1) => record({ $rewindTo: prompts.splice(-count)[0]?.id }),
    say: (text, tokens) => void reply(text, tokens),
    edit: (path, tokens) => tool("replace", { file_path: resolve(cwd, path) }, { tokens }),
    shell(command, { exit = 0, output = "", tokens } = {}) {
      const lines = [
        `Output: ${output || "(empty)"}`,
        ...(exit ? [`Exit Code: ${exit}`] : []),
        "Process Group PGID: 7",
      ];
      const wrapped = `<untrusted_context>\n${lines.join("\n")}\n</untrusted_context>`;
      return tool("run_shell_command", { command }, { output: wrapped, tokens });
    },
    todos: (todos) => tool("write_todos", { todos: todos.map(({ text, status }) => ({ description: text, status })) }),
    compact() {
      const lastPrompt = prompts.at(-1);
      record({ $set: { sessionId: id } });
      record(message("user", [{ text: "<state_snapshot>\nA summary of the work so far.\n</state_snapshot>" }]));
      record(message("gemini", [{ text: AFTER_SUMMARY }]));
      if (lastPrompt) record(message("user", lastPrompt.content));
      add({ $patch: { removeIds: lastPrompt ? [lastPrompt.id] : [] } });
      fill = 20_000;
    },
    payload: (hook, fields) => ({
      ...commonPayload(EVENTS[hook]?.[0], id, transcript, cwd),
      timestamp: time(),
      ...fields,
    }),
  };
}
