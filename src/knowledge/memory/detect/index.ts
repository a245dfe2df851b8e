import { ruleSignature } from "../cluster.ts";
import { findCandidates } from "./candidates.ts";
import { confidenceOf, shippedModel, THRESHOLD } from "./model.ts";
import type { Sentence } from "./prose.ts";
import { scopeOf } from "./scope.ts";

export interface Correction {
  /** The rule, as one sentence of at most 200 characters that stands alone. */
  text: string;
  /** The user's verbatim words around it, at most 300 characters. */
  quote: string;
  scope: "universal" | "language" | "project";
  /** Lower case, and present only when the scope is "language". */
  language?: string;
  confidence: number;
}

const LONGEST_QUOTE = 300;

/** The sentence's whole line where that fits, else the part of the sentence that holds the rule. */
function quoteOf(prompt: string, { start, end }: Sentence, rule: string): string {
  const lineStart = prompt.lastIndexOf("\n", start) + 1;
  const newline = prompt.indexOf("\n", end);
  const line = prompt.slice(lineStart, newline < 0 ? undefined : newline).trim();
  if (line.length <= LONGEST_QUOTE) return line;
  const sentence = prompt.slice(start, end);
  const from = Math.max(0, Math.min(sentence.indexOf(rule.slice(1, 16)) - 40, sentence.length - LONGEST_QUOTE));
  return sentence.slice(from, from + LONGEST_QUOTE).replace(/^[\udc00-\udfff]|[\ud800-\udbff]$/g, "");
}

/** The lasting rules that a prompt states, in order: "No, use pnpm, not npm" gives "Use pnpm, not npm." */
export function detectCorrections(prompt: string, threshold = THRESHOLD): Correction[] {
  const found = new Map<string, Correction>();
  for (const candidate of findCandidates(prompt)) {
    const { text, sentence, passage, announcement } = candidate;
    const confidence = confidenceOf(shippedModel(), candidate);
    if (confidence < threshold) continue;
    const signature = ruleSignature(text);
    if (confidence <= (found.get(signature)?.confidence ?? 0)) continue;
    found.set(signature, {
      text,
      quote: quoteOf(prompt, sentence, text),
      ...scopeOf(passage, announcement),
      confidence,
    });
  }
  return [...found.values()];
}
