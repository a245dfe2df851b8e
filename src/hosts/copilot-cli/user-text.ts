/** Tells what a person typed from all else that the host sends as a prompt. */
import { withoutWrappers } from "../shared/wrappers.ts";

/** The stop hook's reason for sending the agent back, and a prompt that a timer sent. */
const HOST_TEXT = /^(?:<guard>|\[Scheduled prompt #)/;
/** The hook gets a skill's whole text, where the transcript has the command that was typed. */
const SKILL = /^The user explicitly invoked the "(\/[^"\n]+)" skill\./;

/** Empty when none of the prompt was typed. */
export function typedText(prompt: string): string {
  const text = withoutWrappers(prompt);
  return HOST_TEXT.test(text) ? "" : (SKILL.exec(text)?.[1] ?? text);
}
