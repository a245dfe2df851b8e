/** The post-tool hook as a call to tidemark's MCP server, which is running already, so that no process has to start. */

import { asArray, asObject, type Json, parseObject } from "../../lib/json.ts";

/** The server does not list it, so the model never sees it. */
export const HOOK_TOOL = "post_tool_hook";

/** The remedy for any trouble with it. */
export const WITHOUT_SERVER = 'run "tidemark config set install.mcp_hooks false", then "tidemark install-hooks"';

/** The agent fills in each `${path}` from the hook's payload. */
export function placeholders(names: string[], within = ""): Json {
  return Object.fromEntries(names.map((name) => [name, `\${${within}${name}}`]));
}

export function servedHandler(input: Json, server = "tidemark"): Json {
  return { type: "mcp_tool", server, tool: HOOK_TOOL, input };
}

export function isServed(handler: Json): boolean {
  return handler.type === "mcp_tool" && handler.tool === HOOK_TOOL;
}

/** The line that an agent sends for a call. */
export function servedRequest(input: Json): string {
  const params = { name: HOOK_TOOL, arguments: input };
  return `${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params })}\n`;
}

/** What the hook said, from the server's line. Undefined if that is no answer. */
export function servedAnswer(line: string): string | undefined {
  const { text } = asObject(asArray(asObject(parseObject(line)?.result).content)[0]);
  return typeof text === "string" ? text : undefined;
}
