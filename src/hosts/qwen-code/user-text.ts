/** Tells what a person typed from all else that the host sends under the user's name. */
import { withoutTagged } from "../shared/payload.ts";
import { ATTACHED } from "../shared/typed-log.ts";
import { withoutWrappers } from "../shared/wrappers.ts";

/** `submitted` is the input box's text, where the host tells it. It has a command's name, but not what was pasted. */
export function ownText(sent: string, submitted = ""): string {
  if (isCommand(submitted) && !sent.includes(submitted.trim())) return submitted.trim();
  const [own = ""] = withoutTagged(sent, "qwen:user-prompt-submit-context").split(ATTACHED, 1);
  return withoutWrappers(own);
}

export function isCommand(text: string): boolean {
  return /^\s*\/[^\s/]+(?:\s|$)/.test(text);
}
