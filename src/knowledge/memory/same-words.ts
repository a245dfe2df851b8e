/** Tells whether the agent and the detector have reported the same words of the user's, each in its own wording. */
import type { Evidence } from "./memory.ts";
import { readStance } from "./stance.ts";

/** How much of the detector's rule the agent's quote has to hold. */
const QUOTED_SHARE = 0.6;

/** Letters and digits alone, since an agent mends case, spacing and punctuation when it quotes. */
function lettersOf(text: string): string {
  return text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "");
}

export function isQuotedIn(text: string, quote: string): boolean {
  const letters = lettersOf(quote);
  return letters !== "" && lettersOf(text).includes(letters);
}

export function overlaps(a: string, b: string): boolean {
  return isQuotedIn(a, b) || isQuotedIn(b, a);
}

function termsOf(text: string): string[] {
  const { wanted, avoided } = readStance(text);
  return [...wanted, ...avoided];
}

function shareIn(text: string, terms: string[]): number {
  const held = termsOf(text);
  return terms.filter((term) => held.includes(term)).length / terms.length;
}

export interface Worded {
  text: string;
  evidence: Pick<Evidence, "quote" | "session">;
}

/** Above 0 when both word one rule, and higher the closer the wordings are. One quote may hold several rules. */
export function likeness(byAgent: Worded, byDetector: Worded): number {
  const { quote, session } = byAgent.evidence;
  if (session !== null && session !== byDetector.evidence.session) return 0;
  const terms = termsOf(byDetector.text);
  const isQuoted = shareIn(quote, terms) >= QUOTED_SHARE;
  if (!isQuoted && !overlaps(quote, byDetector.evidence.quote)) return 0;
  const shared = shareIn(byAgent.text, terms);
  const quotesOneRule = !/[.!;]\s+\S|\band\b/.test(quote);
  return shared >= 0.5 || (isQuoted && quotesOneRule) ? 1 + shared : 0;
}
