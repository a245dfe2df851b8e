/** Tells what a person typed from all else that the host files under the user's name. */

import type { Entry, PromptKind } from "../../model/transcript.ts";
import { withoutTagged } from "../shared/payload.ts";

const HOST_TEXT = [
  "<local-command-",
  "<bash-",
  "<teammate-message",
  "<user-prompt-submit-hook",
  "Caveat: The messages below",
  "This session is being continued from a previous conversation",
];
const ATTACHED_TAGS = ["system-reminder", "ide_opened_file", "ide_selection", "ide_diagnostics"];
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

export function userTextEntries(raw: string, via: PromptKind): Entry[] {
  const text = ATTACHED_TAGS.reduce(withoutTagged, raw).trim();
  if (text === "" || HOST_TEXT.some((start) => text.startsWith(start))) return [];
  if (text.startsWith("[Request interrupted")) return [{ kind: "turn-end" }];
  if (text.startsWith("<task-notification>")) {
    const result = inside(text, "result");
    const summary = inside(text, "summary") ?? "subagent";
    return result ? [{ kind: "report", description: summary.split('"')[1] ?? summary, text: result }] : [];
  }
  if (!text.startsWith("<command-")) return [{ kind: "prompt", text, via }];
  const name = inside(text, "command-name") ?? "";
  const args = inside(text, "command-args");
  return args && !SETTINGS_COMMANDS.includes(name) ? [{ kind: "prompt", text: `${name} ${args}`, via: "command" }] : [];
}
