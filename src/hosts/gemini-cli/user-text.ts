/** Tells what a person typed from all else that the host files under the user's name. */

import { asArray, asObject, asString } from "../../lib/json.ts";
import { withoutTagged } from "../shared/payload.ts";
import { ATTACHED } from "../shared/typed-log.ts";
import { withoutWrappers } from "../shared/wrappers.ts";

const HOST_TEXT = [
  "<session_context>",
  "<state_snapshot>",
  "System: ",
  // The stop hook's reason for sending the agent back arrives as a prompt.
  "<guard>",
  "[guard]",
  "I ran the following shell command:",
  "Here is the user's editor context",
  "Here is a summary of changes in the user's editor context",
];
const NUDGE = "Please continue.";
const HOOK_TAG = "hook_context";

export function ownText(prompt: string): string {
  return withoutWrappers(withoutTagged(prompt, HOOK_TAG));
}

export function isHostText(prompt: string): boolean {
  const text = ownText(prompt);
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
  const text = ownText(own);
  return isHostText(text) || /^\/[\w:-]+$/.test(text) ? "" : text;
}

/** The folder that the opening message describes to the model. */
export function folderIn(text: string): string | undefined {
  if (!text.startsWith("<session_context>")) return undefined;
  return /(?:working in the directory: |Workspace Directories:\*\*\n +- )(.+)/.exec(text)?.[1];
}
