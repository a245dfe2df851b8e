/** The post-tool hook as a call to tidemark's MCP server, which is running already, so that no process has to start. */

import { asArray, asObject, asString, type Json, parseObject } from "../../lib/json.ts";

/** The server does not list it, so the model never sees it. */
export const HOOK_TOOL = "post_tool_hook";

const TEXTS = ["session_id", "transcript_path", "cwd", "hook_event_name", "model", "agent_id", "tool_name"];
const OBJECTS = ["tool_input", "context_window"];
/** Of a tool's response, which may hold a whole file, only what tells how a command ended. */
const RESPONSE = ["stdout", "stderr", "interrupted", "backgroundTaskId"];

/** The agent fills in each `${path}` from the hook's payload: as JSON if it is no text, and as "" if it is missing. */
export function servedHandler(server: string): Json {
  const input = Object.fromEntries([
    ...[...TEXTS, ...OBJECTS].map((name) => [name, `\${${name}}`]),
    ...RESPONSE.map((name) => [name, `\${tool_response.${name}}`]),
  ]);
  return { type: "mcp_tool", server, tool: HOOK_TOOL, input };
}

export function isServed(handler: Json): boolean {
  return handler.type === "mcp_tool" && handler.tool === HOOK_TOOL;
}

/** The payload that a hook process would have read. */
export function servedPayload(input: Json): Json {
  const texts = (names: string[]): Json => Object.fromEntries(names.map((name) => [name, asString(input[name])]));
  return {
    ...texts(TEXTS),
    ...Object.fromEntries(OBJECTS.map((name) => [name, parseObject(asString(input[name]) ?? "{}")])),
    tool_response: { ...texts(RESPONSE), interrupted: input.interrupted === "true" },
  };
}

/** The line that the agent would send for a payload. */
export function servedRequest(payload: Json): string {
  const fields = { ...payload, ...asObject(payload.tool_response) };
  const asText = (value: unknown): string => (typeof value === "string" ? value : (JSON.stringify(value) ?? ""));
  const input = Object.fromEntries([...TEXTS, ...OBJECTS, ...RESPONSE].map((name) => [name, asText(fields[name])]));
  const params = { name: HOOK_TOOL, arguments: input };
  return `${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params })}\n`;
}

/** What the hook said, from the server's line. Undefined if that is no answer. */
export function servedAnswer(line: string): string | undefined {
  const { text } = asObject(asArray(asObject(parseObject(line)?.result).content)[0]);
  return typeof text === "string" ? text : undefined;
}
