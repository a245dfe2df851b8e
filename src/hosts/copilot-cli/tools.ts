import { asArray, asObject, asString } from "../../lib/json.ts";
import type { ToolCall } from "../../model/tool.ts";
import { patchCall } from "../shared/patch.ts";
import { writeCall } from "../shared/tools.ts";

const OWN_TOOL_PREFIX = "tidemark-";
/** Commands, writes and our own tools. The host matches the whole name. */
export const PRE_TOOL_MATCHER = `bash|powershell|create|edit|apply_patch|${OWN_TOOL_PREFIX}.*`;
/** The host's last line on a command. The line is all that tells a hook how the command ended. */
const SHELL_TRAILER = /^<[^\n]*?shellId: ([^\s>]+)(?: completed with exit code (-?\d+))?[^\n]*>$/;
const HOOK_TEXT = /\n\nTool "[^"\n]+" succeeded\. Additional guidance from postToolUse hooks:\n/;

/** `args` is an object, except that a patch comes as bare text. */
export function toolCall(name: string, args: unknown): ToolCall {
  const input = asObject(args);
  const path = asString(input.path);
  switch (name) {
    case "bash":
    case "powershell":
      return {
        kind: "shell",
        command: asString(input.command) ?? "",
        syntax: name === "powershell" ? name : undefined,
        background: input.mode === "async" || input.detach === true || undefined,
      };
    case "create":
      return writeCall(path, [{ text: input.file_text }]);
    case "edit":
      return writeCall(path, [{ text: input.new_str, replaces: input.old_str }]);
    case "apply_patch":
      return patchCall(asString(args) ?? asString(input.input) ?? "");
    case "view":
    case "glob":
    case "grep":
    case "rg":
      return {
        kind: "read",
        paths: [path, input.paths, ...asArray(input.paths)].flatMap((each) => asString(each) ?? []),
      };
    case "task":
      return { kind: "delegate", description: asString(input.description) ?? "subagent" };
  }
  return name.startsWith(OWN_TOOL_PREFIX)
    ? { kind: "own", name: name.slice(OWN_TOOL_PREFIX.length), input }
    : { kind: "other", name };
}

/** A tool's own text, without what hooks added. */
export function bareResult(text: string): string {
  return text.split(HOOK_TEXT, 1)[0] ?? "";
}

/** A command that still runs has a `shellId` and no `exitCode`. */
export function shellResult(text: string): { output: string; shellId?: string; exitCode?: number } {
  const lastLine = text.lastIndexOf("\n") + 1;
  const [trailer, shellId, code] = SHELL_TRAILER.exec(text.slice(lastLine, lastLine + 1000)) ?? [];
  if (trailer === undefined) return { output: text };
  return { output: text.slice(0, lastLine).trimEnd(), shellId, exitCode: code ? Number(code) : undefined };
}
