import { asString } from "../../lib/json.ts";
import type { ShellSyntax, ToolCall } from "../../model/tool.ts";

/** A call that changes one file. The edits' fields are as the agent sent them. */
export function writeCall(path: string | undefined, given: { text: unknown; replaces?: unknown }[]): ToolCall {
  if (!path) return { kind: "write", paths: [] };
  const edits = given.flatMap(({ text, replaces }) =>
    typeof text === "string" ? { path, text, replaces: asString(replaces) } : [],
  );
  return { kind: "write", paths: [path], edits };
}

/** For an agent whose one shell tool runs PowerShell on Windows. */
export function platformSyntax(): ShellSyntax | undefined {
  return process.platform === "win32" ? "powershell" : undefined;
}
