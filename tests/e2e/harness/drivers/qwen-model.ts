// The Chat Completions API, through which Qwen Code reaches most of its models.
import { resolve } from "node:path";
import type { NativeCall } from "../anthropic.ts";
import type { Context } from "../driver.ts";
import { type Answer, SUMMARY } from "../player.ts";
import type { ToolCall } from "../script.ts";
import { ERROR_STATUS, eventStream, OUTPUT_TOKENS, readable, uniqueId } from "../wire.ts";

type ChatRequest = {
  model: string;
  stream?: boolean;
  tools?: { function: { name: string } }[];
  messages: { role: string; content: unknown; tool_call_id?: string }[];
};

function translate(call: ToolCall, cwd: string, { tools = [] }: ChatRequest): NativeCall {
  switch (call.tool) {
    case "write":
      return { name: "write_file", input: { file_path: resolve(cwd, call.path), content: call.content } };
    case "read":
      return { name: "read_file", input: { file_path: resolve(cwd, call.path) } };
    case "shell":
      // The host takes a run of identical calls for a loop.
      return { name: "run_shell_command", input: { command: call.command, description: uniqueId("step") } };
    case "todo": {
      const todos = call.items.map(({ text, status }, index) => ({ id: String(index), content: text, status }));
      return { name: "todo_write", input: { todos } };
    }
    case "mcp": {
      const [name, input] = [`mcp__${call.server}__${call.name}`, call.input ?? {}];
      // Unless a server asks for it, its tools are not offered by name.
      const isOffered = tools.some((tool) => tool.function.name === name);
      return isOffered ? { name, input } : { name: "tool_call", input: { name, arguments: input } };
    }
    case "subagent": {
      const task = { description: "Scripted task", subagent_type: "general-purpose", run_in_background: false };
      return { name: "agent", input: { ...task, prompt: call.prompt } };
    }
    case "native":
      return { name: call.name, input: call.input };
  }
}

function response(body: ChatRequest, answer: Answer, cwd: string): Response {
  if ("error" in answer) {
    const error = { message: `Scripted ${answer.error} error` };
    const headers = { "x-should-retry": "false", "retry-after-ms": "1" };
    return Response.json({ error }, { status: ERROR_STATUS[answer.error], headers });
  }
  const calls = ("tool" in answer ? [translate(answer, cwd, body)] : []).map(({ name, input }, index) => ({
    index,
    id: uniqueId("call"),
    type: "function",
    function: { name, arguments: JSON.stringify(input) },
  }));
  const message = { role: "assistant", ...("text" in answer ? { content: answer.text } : { tool_calls: calls }) };
  const finish_reason = "text" in answer ? "stop" : "tool_calls";
  const output = Math.min(answer.usage, OUTPUT_TOKENS);
  const usage = {
    prompt_tokens: answer.usage - output,
    completion_tokens: output,
    total_tokens: answer.usage,
    prompt_tokens_details: { cached_tokens: Math.floor(answer.usage / 2) },
  };
  const head = { id: uniqueId("chat"), model: body.model, created: 1 };
  if (!body.stream) return Response.json({ ...head, choices: [{ index: 0, message, finish_reason }], usage });
  return eventStream([
    { ...head, choices: [{ index: 0, delta: message }] },
    { ...head, choices: [{ index: 0, delta: {}, finish_reason }] },
    { ...head, choices: [], usage },
  ]);
}

/** The host writes its chat in the background, and on a busy machine falls behind a model that answers at once. */
async function chatCatchesUp({ messages }: ChatRequest, chat: () => string): Promise<void> {
  const id = messages.slice(-2).findLast(({ role }) => role === "tool")?.tool_call_id;
  const deadline = Date.now() + 10_000;
  while (id && !chat().includes(`"callId":"${id}"`) && Date.now() < deadline) await Bun.sleep(20);
  // Nothing marks the last of the records that follow a prompt.
  for (let seen = ""; !id && seen !== chat(); await Bun.sleep(200)) seen = chat();
}

export function serveQwenModel(context: Context, chat: () => string): string {
  const { player, cwd } = context;
  return context.serve(async (request) => {
    const body = (await request.json()) as ChatRequest;
    const [system, ...conversation] = body.messages;
    const text = readable(system, body.tools, conversation);
    if (
      readable(system, conversation.at(-1)).includes("<state_snapshot>") &&
      !readable(conversation.at(-1)).includes(SUMMARY)
    ) {
      const { usage } = await player.answer("compact", text, body);
      return response(body, { text: `<state_snapshot>${SUMMARY}</state_snapshot>`, usage }, cwd);
    }
    // Titles and the like are no part of the conversation.
    if (!body.tools?.length) return response(body, { text: "ok", usage: 100 }, cwd);
    const kind = readable(system).startsWith("You are Qwen Code") ? "main" : "subagent";
    if (kind === "main") await chatCatchesUp(body, chat);
    return response(body, await player.answer(kind, text, body), cwd);
  });
}
