/** What a session's hooks share about learning. It holds ids and hashes, and none of a rule's words. */

import { flag, listOf, number, record, text } from "../../lib/shape.ts";
import { opensWithRemember } from "../../session/remember-prompt.ts";
import { slice } from "../../session/slices.ts";
import type { HookContext } from "../feature.ts";

export const LEARNING = slice("learning", "session", {
  /** How many `<possible-rule>` notes the agent has had. */
  notes: number,
  /** This turn may have led to a proposal, so its end is worth a look at the store. */
  mayHaveProposal: flag,
  /** The memories that the agent has proposed, which an earlier session may have queued. */
  reported: listOf(number),
  /** The `wordingKey` of every proposal that the user has been shown. */
  shown: listOf(text),
  /** What a prompt of just "remember" approves. */
  offered: listOf(record({ id: number, key: text })),
});

export function isRememberPrompt({ event }: HookContext<"prompt">): boolean {
  return opensWithRemember(event.text);
}

export function mayHaveProposal({ journal }: HookContext): boolean {
  return journal.get(LEARNING).mayHaveProposal;
}
