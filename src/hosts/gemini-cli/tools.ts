import { asArray, asString, type Json } from "../../lib/json.ts";
import type { ToolCall } from "../../model/tool.ts";
import { scalarText, todosFrom } from "../shared/payload.ts";
import { platformSyntax, writeCall } from "../shared/tools.ts";

const OWN_TOOL_PREFIX = "mcp_tidemark_";

/** The tools that a hook must see before they run: commands, writes, our own, and the start of a subagent. */
export const PRE_TOOL_MATCHER = "^(run_shell_command|write_file|replace|invoke_agent|mcp_tidemark_.*)$";

export function toolCall(name: string, input: Json): ToolCall {
  const path = asString(input.file_path) ?? asString(input.absolute_path) ?? asString(input.dir_path);
  const paths = path ? [path] : [];
  switch (name) {
    case "run_shell_command":
      return {
        kind: "shell",
        command: asString(input.command) ?? "",
        folder: asString(input.dir_path ?? input.directory),
        syntax: platformSyntax(),
        background: input.is_background === true || undefined,
      };
    case "write_file":
      return writeCall(path, [{ text: input.content }]);
    case "replace":
      return writeCall(path, [{ text: input.new_string, replaces: input.old_string }]);
    case "read_file":
    case "list_directory":
    case "glob":
    case "grep_search":
      return { kind: "read", paths };
    case "read_many_files":
      return { kind: "read", paths: asArray(input.include).map(scalarText) };
    case "write_todos":
      return { kind: "todos", todos: todosFrom(input.todos, "description") };
    case "invoke_agent":
      return { kind: "delegate", description: asString(input.agent_name) ?? "subagent" };
  }
  return name.startsWith(OWN_TOOL_PREFIX)
    ? { kind: "own", name: name.slice(OWN_TOOL_PREFIX.length), input }
    : { kind: "other", name };
}

const SHELL_TRAILERS = ["Process Group PGID: ", "Background PIDs: ", "Signal: ", "Exit Code: "];

/** A tool's own text, without the host's wrapper and what hooks added. */
export function bareResult(text: string): string {
  const hook = text.lastIndexOf("\n\n<hook_context>");
  const own = hook === -1 ? text : text.slice(0, hook);
  const [open, close] = ["<untrusted_context>\n", "\n</untrusted_context>"];
  return own.startsWith(open) ? own.slice(open.length, own.endsWith(close) ? -close.length : undefined) : own;
}

/** The host names an exit code only when it is not 0. A command that was stopped or still runs has none. */
export function shellOutcome(text: string): { output: string; exitCode?: number } {
  let output = bareResult(text);
  if (/^Command (?:was|moved|is running)/.test(output)) return { output };
  let exitCode: number | undefined = 0;
  for (const label of SHELL_TRAILERS) {
    const start = output.lastIndexOf("\n") + 1;
    if (start === 0 || !output.startsWith(label, start)) continue;
    const value = output.slice(start + label.length);
    if (label === "Signal: " && value !== "(none)" && value !== "0") exitCode = undefined;
    if (label === "Exit Code: ") exitCode = value === "(none)" ? undefined : Number(value);
    output = output.slice(0, start - 1);
  }
  return { output: output.replace(/^Output: (?:\(empty\)$)?/, ""), exitCode };
}
