/** Orders rules by their claim to a place at the start of a session. */
import { type Rule, wordingOf } from "../../model/rule.ts";
import type { MemoryRule } from "../memory/select.ts";
import { termsOf } from "./terms.ts";
import type { Vocabulary } from "./vocabulary.ts";

/** Each of these outweighs all below it. */
const PINNED = 10_000;
const JUST_APPROVED = 1000;
const PER_REPEAT = 100;
const MAX_REPEATS = 6;
const BY_SOURCE = { user: 30, detector: 20, agent: 20, team: 10, import: 0 };
/** A rule that was approved this long before the latest one has no edge for being recent. */
const RECENT_DAYS = 90;
const TYPICAL_BYTES = 80;

/** Prompts fetch the rules that name their subject. So the start favours those about everyday work, and short ones. */
function generality(rule: Rule, { everyday }: Vocabulary): number {
  const hits = new Set(termsOf(rule.text).filter((term) => everyday.has(term))).size;
  const worth = 1 + Math.min(hits, 2);
  return worth * (TYPICAL_BYTES / Math.max(Buffer.byteLength(wordingOf(rule)), TYPICAL_BYTES / 2));
}

/** The most important first; equals keep their order. */
export function rankRules<R extends Rule & Partial<MemoryRule>>(rules: R[], vocabulary: Vocabulary): R[] {
  const latest = rules.reduce((most, { score = 0 }) => Math.max(most, score), 0);
  const claimOf = (rule: R): number => {
    const { pinned, newest, source = "team", times_repeated = 0, score = latest } = rule;
    return (
      (pinned ? PINNED : 0) +
      (newest && source !== "import" ? JUST_APPROVED : 0) +
      PER_REPEAT * Math.min(times_repeated, MAX_REPEATS) +
      BY_SOURCE[source] +
      2 * Math.max(0, 1 - Math.floor(latest - score) / RECENT_DAYS) +
      generality(rule, vocabulary)
    );
  };
  return rules
    .map((rule) => ({ rule, claim: claimOf(rule) }))
    .sort((a, b) => b.claim - a.claim)
    .map(({ rule }) => rule);
}
