import { asString, type Json } from "../../lib/json.ts";
import type { ToolCall } from "../../model/tool.ts";
import { patchCall } from "../shared/patch.ts";
import { todosFrom } from "../shared/payload.ts";
import { writeCall } from "../shared/tools.ts";

const OWN_TOOL_PREFIX = "tidemark_";

export function toolCall(name: string, input: Json): ToolCall {
  const path = asString(input.filePath) ?? asString(input.path);
  const paths = path ? [path] : [];
  switch (name) {
    case "bash":
      return { kind: "shell", command: asString(input.command) ?? "" };
    case "write":
      return writeCall(path, [{ text: input.content }]);
    case "edit":
      return writeCall(path, [{ text: input.newString, replaces: input.oldString }]);
    case "apply_patch":
      return patchCall(asString(input.patchText) ?? "");
    case "read":
    case "grep":
    case "glob":
      return { kind: "read", paths };
    case "todowrite":
      return { kind: "todos", todos: todosFrom(input.todos, "content") };
    case "task":
      return { kind: "delegate", description: asString(input.description) ?? "subagent" };
  }
  return name.startsWith(OWN_TOOL_PREFIX)
    ? { kind: "own", name: name.slice(OWN_TOOL_PREFIX.length), input }
    : { kind: "other", name };
}
