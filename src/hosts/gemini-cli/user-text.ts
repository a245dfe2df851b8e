/** Tells what a person typed from all else that the host files under the user's name. */

import { asArray, asObject, asString } from "../../lib/json.ts";
import { withoutTagged } from "../shared/payload.ts";

const HOST_TEXT = [
  "<session_context>",
  "<state_snapshot>",
  "System: ",
  "I ran the following shell command:",
  "Here is the user's editor context",
  "Here is a summary of changes in the user's editor context",
];
const NUDGE = "Please continue.";
/** What follows this part is the content of the files that the prompt names with `@`. */
const ATTACHED = "--- Content from referenced files ---";
const HOOK_TAG = "hook_context";

export function isHostText(prompt: string): boolean {
  const text = withoutTagged(prompt, HOOK_TAG).trim();
  return text === NUDGE || HOST_TEXT.some((start) => text.startsWith(start));
}

/** Empty when none of the message was typed. */
export function typedText(content: unknown): string {
  const parts = typeof content === "string" ? [{ text: content }] : asArray(content).map(asObject);
  if (parts.some((part) => "functionResponse" in part)) return "";
  const [own = ""] = parts
    .flatMap((part) => asString(part.text) ?? [])
    .join("\n")
    .split(ATTACHED, 1);
  const text = withoutTagged(own, HOOK_TAG).trim();
  return isHostText(text) || /^\/[\w:-]+$/.test(text) ? "" : text;
}

/** The folder that the opening message describes to the model. */
export function folderIn(text: string): string | undefined {
  if (!text.startsWith("<session_context>")) return undefined;
  return /(?:working in the directory: |Workspace Directories:\*\*\n +- )(.+)/.exec(text)?.[1];
}
