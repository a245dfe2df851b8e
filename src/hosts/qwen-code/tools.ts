import { asObject, asString, type Json } from "../../lib/json.ts";
import type { ToolCall } from "../../model/tool.ts";
import { todosFrom } from "../shared/payload.ts";
import { writeCall } from "../shared/tools.ts";

const OWN_TOOL_PREFIX = "mcp__tidemark__";

/** The tools that a hook must see before they run: commands, writes and our own. */
export const PRE_TOOL_MATCHER = "^(run_shell_command|monitor|write_file|edit|notebook_edit|mcp__tidemark__.*)$";

export function toolCall(name: string, input: Json): ToolCall {
  // The model reaches tools that are not offered by name through this one.
  const isBridged = name === "tool_call";
  return isBridged ? directCall(asString(input.name) ?? name, asObject(input.arguments)) : directCall(name, input);
}

function directCall(name: string, input: Json): ToolCall {
  const path = asString(input.file_path ?? input.notebook_path ?? input.path);
  if (name.startsWith(OWN_TOOL_PREFIX)) return { kind: "own", name: name.slice(OWN_TOOL_PREFIX.length), input };
  switch (name) {
    case "run_shell_command":
    case "monitor": {
      const background = name === "monitor" || input.is_background === true || undefined;
      return { kind: "shell", command: asString(input.command) ?? "", folder: asString(input.directory), background };
    }
    case "write_file":
      return writeCall(path, [{ text: input.content }]);
    case "edit":
      return writeCall(path, [{ text: input.new_string, replaces: input.old_string }]);
    case "notebook_edit":
      return writeCall(path, []);
    case "read_file":
    case "list_directory":
    case "glob":
    case "grep_search":
      return { kind: "read", paths: path ? [path] : [] };
    case "todo_write":
      return { kind: "todos", todos: todosFrom(input.todos, "content") };
    case "agent":
      return { kind: "delegate", description: asString(input.description) ?? "subagent" };
    default:
      return { kind: "other", name };
  }
}

/** Reads the host's report on a command. One that was refused, was stopped or still runs has no exit code. */
export function shellOutcome(report: string): { output: string; exitCode?: number } {
  const codeAt = report.lastIndexOf("\nExit Code: ");
  const code = codeAt === -1 ? undefined : /^\nExit Code: (\d+)/.exec(report.slice(codeAt))?.[1];
  if (code === undefined) return { output: report };
  const body = report.slice(0, report.lastIndexOf("\nError: ", codeAt));
  const heading = /\nDirectory: .*\nOutput: (?:\(empty\)$)?/.exec(body);
  return { output: heading ? body.slice(heading.index + heading[0].length) : body, exitCode: Number(code) };
}

/** The host adds what a hook said to the tool's result, with no mark around it. */
export function withoutBlocks(result: string): string {
  let own = result;
  for (;;) {
    const tag = /\n\[\/([a-z-]+)\]$/.exec(own.slice(-50))?.[1];
    const start = tag ? own.lastIndexOf(`\n\n[${tag}`) : -1;
    if (start === -1) return own;
    own = own.slice(0, start);
  }
}
