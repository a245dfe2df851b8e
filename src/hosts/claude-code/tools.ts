import { asArray, asObject, asString, type Json } from "../../lib/json.ts";
import type { ToolCall } from "../../model/tool.ts";
import { todosFrom } from "../shared/payload.ts";
import { writeCall } from "../shared/tools.ts";

const OWN_TOOL_PREFIXES = ["mcp__tidemark__", "mcp__plugin_tidemark_tidemark__"];

/** The tools that a hook must see before they run: commands, writes and our own. */
export const PRE_TOOL_MATCHER =
  "^(Bash|PowerShell|Monitor|Write|Edit|MultiEdit|NotebookEdit|mcp__(plugin_tidemark_)?tidemark__.*)$";

export function toolCall(name: string, input: Json): ToolCall {
  const path = asString(input.file_path) ?? asString(input.notebook_path) ?? asString(input.path);
  const paths = path ? [path] : [];
  switch (name) {
    case "Bash":
    case "PowerShell":
    case "Monitor":
      return {
        kind: "shell",
        command: asString(input.command) ?? "",
        syntax: name === "PowerShell" ? "powershell" : undefined,
        background: name === "Monitor" || input.run_in_background === true || undefined,
      };
    case "Write":
      return writeCall(path, [{ text: input.content }]);
    case "Edit":
    case "MultiEdit":
      return writeCall(
        path,
        [input, ...asArray(input.edits).map(asObject)].map((edit) => ({
          text: edit.new_string,
          replaces: edit.old_string,
        })),
      );
    case "NotebookEdit":
      // The call does not say what the cell held, so only a new cell is known to add its text.
      return writeCall(path, input.edit_mode === "insert" ? [{ text: input.new_source, replaces: "" }] : []);
    case "Read":
    case "Grep":
    case "Glob":
      return { kind: "read", paths };
    case "TodoWrite":
      return { kind: "todos", todos: todosFrom(input.todos, "content") };
    case "Task":
    case "Agent":
      return { kind: "delegate", description: asString(input.description) ?? "subagent" };
  }
  const prefix = OWN_TOOL_PREFIXES.find((candidate) => name.startsWith(candidate));
  return prefix ? { kind: "own", name: name.slice(prefix.length), input } : { kind: "other", name };
}
