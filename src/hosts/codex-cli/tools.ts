import { asString, type Json } from "../../lib/json.ts";
import type { ToolCall } from "../../model/tool.ts";
import { singleQuoted } from "../../shell/parse.ts";
import { patchCall } from "../shared/patch.ts";
import { scalarText, todosFrom } from "../shared/payload.ts";
import { platformSyntax } from "../shared/tools.ts";

const OWN_TOOL_PREFIX = "mcp__tidemark__";
const SCRIPT_FLAGS = ["-c", "-lc", "-Command", "/c"];

/** The tools that a hook must see before they run: commands, writes and our own. */
export const PRE_TOOL_MATCHER =
  "^(Bash|shell|shell_command|exec_command|container.exec|apply_patch|mcp__tidemark__.*)$";

/** Rollouts give a command as a line, or as the arguments of the shell that ran the line. */
export function commandText(command: unknown): string {
  if (!Array.isArray(command)) return asString(command) ?? "";
  const words = command.map(scalarText);
  const isShell = /(?:sh|shell|cmd)(?:\.exe)?$/i.test(words[0] ?? "") && SCRIPT_FLAGS.includes(words.at(-2) ?? "");
  if (isShell) return words.at(-1) ?? "";
  return words.map((word) => (/^[\w./:=@,+-]+$/.test(word) ? word : singleQuoted(word))).join(" ");
}

/** Knows a tool by the name that hooks give it, and by those that rollouts have given it. */
export function toolCall(name: string, input: Json): ToolCall {
  switch (name) {
    case "Bash":
    case "shell":
    case "shell_command":
    case "exec_command":
    case "container.exec":
      return {
        kind: "shell",
        command: commandText(input.command ?? input.cmd),
        folder: asString(input.workdir),
        syntax: platformSyntax(),
      };
    case "apply_patch":
      return patchCall(asString(input.command ?? input.input) ?? "");
    case "update_plan":
      return { kind: "todos", todos: todosFrom(input.plan, "step") };
    case "view_image":
      return { kind: "read", paths: typeof input.path === "string" ? [input.path] : [] };
  }
  // Hooks put a tool's namespace straight before its name.
  if (name.endsWith("spawn_agent") && !name.startsWith("mcp__"))
    return { kind: "delegate", description: asString(input.task_name) ?? asString(input.message) ?? "subagent" };
  return name.startsWith(OWN_TOOL_PREFIX)
    ? { kind: "own", name: name.slice(OWN_TOOL_PREFIX.length), input }
    : { kind: "other", name };
}
