import { asString, type Json } from "../../lib/json.ts";
import type { ToolCall } from "../../model/tool.ts";
import { todosFrom } from "../shared/payload.ts";

const OWN_TOOL_PREFIXES = ["mcp__tidemark__", "mcp__plugin_tidemark_tidemark__"];

export function toolCall(name: string, input: Json): ToolCall {
  const path = asString(input.file_path) ?? asString(input.notebook_path) ?? asString(input.path);
  const paths = path ? [path] : [];
  switch (name) {
    case "Bash":
    case "PowerShell":
      return { kind: "shell", command: asString(input.command) ?? "" };
    case "Write":
    case "Edit":
    case "MultiEdit":
    case "NotebookEdit":
      return { kind: "write", paths };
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
