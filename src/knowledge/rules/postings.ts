/** Works out how strongly each term points to each rule: BM25, scaled so that a term of few rules weighs about 1. */
import type { Posting } from "./index-file.ts";
import { termsOf } from "./terms.ts";
import type { Vocabulary } from "./vocabulary.ts";

const VAGUE_WEIGHT = 0.35;
const RELATED_WEIGHT = 0.4;
/** A word of one rule alone is as often a stray word as a subject, so it weighs no more than a word of this many. */
const FEW_RULES = 10;
/** How much less a term counts in a long rule, and how little at the least: one telling word must still find it. */
const LENGTH_EFFECT = 0.3;
const LEAST_BREVITY = 0.8;
/** A term that more rules share picks none of them out. */
const MAX_POSTINGS = 100;

function weighTerms(text: string, { filler, vague }: Vocabulary): Map<string, number> {
  const terms = termsOf(text).filter((term) => !filler.has(term));
  return new Map(terms.map((term) => [term, vague.has(term) || /^\d\d$/.test(term) ? VAGUE_WEIGHT : 1]));
}

/** `texts` are by the rules' places in the index; an empty one is never found. */
export function postingsOf(texts: string[], vocabulary: Vocabulary): Map<string, Posting[]> {
  const rules = texts.map((text) => weighTerms(text, vocabulary));
  const counts = new Map<string, number>();
  for (const terms of rules) for (const term of terms.keys()) counts.set(term, (counts.get(term) ?? 0) + 1);
  const information = (count: number): number => Math.log(1 + Math.max(texts.length, 100) / Math.max(count, FEW_RULES));
  const rarity = (term: string): number => information(counts.get(term) ?? 0) / information(0);
  const meanSize = rules.reduce((sum, terms) => sum + terms.size, 0) / rules.filter(({ size }) => size).length;

  const postings = new Map<string, Posting[]>();
  for (const [place, terms] of rules.entries()) {
    const brevity = Math.max(LEAST_BREVITY, 1 / (1 - LENGTH_EFFECT + (LENGTH_EFFECT * terms.size) / meanSize));
    const weights = new Map([...terms].map(([term, weight]) => [term, weight * rarity(term)]));
    for (const term of terms.keys()) {
      for (const other of vocabulary.related.get(term) ?? []) {
        const weight = RELATED_WEIGHT * Math.min(rarity(term), rarity(other));
        if (weight > (weights.get(other) ?? 0)) weights.set(other, weight);
      }
    }
    for (const [term, weight] of weights) {
      const list = postings.get(term) ?? postings.set(term, []).get(term);
      list?.push({ place, weight: weight * brevity });
    }
  }
  for (const list of postings.values()) {
    if (list.length > MAX_POSTINGS) list.sort((a, b) => b.weight - a.weight).length = MAX_POSTINGS;
  }
  return postings;
}
