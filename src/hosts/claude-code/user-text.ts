/** Tells what a person typed from all else that the host files under the user's name. */

import type { Entry, PromptKind } from "../../model/transcript.ts";
import { withoutWrappers } from "../shared/wrappers.ts";

const NOTIFICATION = "<task-notification>";
const HOST_TEXT = [
  "<local-command-",
  "<bash-",
  "<teammate-message",
  "<user-prompt-submit-hook",
  "<agent-notification>",
  "<guard>",
  "Stop hook feedback:",
  "Operation stopped by hook:",
  "UserPromptSubmit operation blocked by hook:",
  '{"task_id":',
  "Caveat: The messages below",
  "This session is being continued from a previous conversation",
];
/** An approved plan comes back as a prompt, with the host's advice after it. */
const AFTER_A_PLAN = "\n\nIf you need specific details from before exiting plan mode";
/** Built-in commands whose arguments are settings, not requests. */
const SETTINGS_COMMANDS = [
  "/model",
  "/effort",
  "/config",
  "/resume",
  "/rename",
  "/mcp",
  "/plugin",
  "/permissions",
  "/add-dir",
  "/export",
  "/theme",
  "/login",
  "/copy",
  "/context",
  "/fast",
  "/compact",
];

function inside(text: string, tag: string): string | undefined {
  const start = text.indexOf(`<${tag}>`);
  const end = text.indexOf(`</${tag}>`, start);
  return start === -1 || end === -1 ? undefined : text.slice(start + tag.length + 2, end).trim();
}

export function isHostText(text: string): boolean {
  return text.startsWith(NOTIFICATION) || HOST_TEXT.some((start) => text.startsWith(start));
}

export function userTextEntries(raw: string, via: PromptKind): Entry[] {
  const text = withoutWrappers(raw);
  if (text.startsWith("[Request interrupted")) return [{ kind: "turn-end" }];
  if (text.startsWith(NOTIFICATION)) {
    const result = inside(text, "result");
    const summary = inside(text, "summary") ?? "subagent";
    return result ? [{ kind: "report", description: summary.split('"')[1] ?? summary, text: result }] : [];
  }
  if (text === "" || isHostText(text)) return [];
  if (!text.startsWith("<command-")) return [{ kind: "prompt", text: text.split(AFTER_A_PLAN)[0] ?? "", via }];
  const name = inside(text, "command-name") ?? "";
  const args = inside(text, "command-args");
  return args && !SETTINGS_COMMANDS.includes(name) ? [{ kind: "prompt", text: `${name} ${args}`, via: "command" }] : [];
}
