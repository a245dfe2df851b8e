/**
 * A quick guess at whether a prompt states a lasting rule. It runs on every prompt, so it builds no table and compiles no
 * pattern. It may be wrong often, since the agent that reads the prompt has the last word.
 */
import { NOTICE_WEIGHTS } from "./notice-weights.ts";
import { hasForeignCue } from "./other-languages.ts";
import { typedSentences } from "./prose.ts";

/** In log-odds. It is set by the share of ordinary prompts that pass it; docs/learning.md has the figures. */
const THRESHOLD = -0.8;

/** The longest prompt that the models were trained on. */
const TRAINED_LENGTH = 700;
/** A needless note costs less than a wrong proposal, so length counts for less here than in the detector. */
const PENALTY_SHARE = 0.6;

const CHARS_AT_EACH_END = 6000;
/** Dictated text has no full stops, so a sentence is scored in pieces of this many words. */
const WORDS_IN_A_PIECE = 50;
/** Words are cut to this many letters, which folds inflections and many typos together. */
const STEM_LENGTH = 4;

/** A table's entry is a name, a weight in hundredths and a separator, each of a fixed width. */
export const NAME_WIDTH = 2 * STEM_LENGTH + 1;
export const WEIGHT_WIDTH = 4;
const ENTRY_WIDTH = NAME_WIDTH + WEIGHT_WIDTH + 1;

const RULEBOOK =
  /\b(?:(?:claude|agents?|gemini|qwen|copilot[- ]instructions) md|mdc|cursorrules|(?:a|the|that|our|your) rules?|(?:your|to|a) memory|memori[sz]e|conventions?|style guide)\b/;
const LASTING =
  /\b(?:from (?:now|here) on|(?:going|moving) forward|in (?:the )?future|next time|as a (?:general )?rule|whenever|(?:every|each) time|always|never)\b/;
const TOLD =
  /\b(?:(?:told|telling|remind|reminded|asked) you|i (?:already )?said|how many times|you keep|supposed to|remember)\b/;
const TASTE =
  /\b(?:(?:i|we|id) (?:\w+ly |much |would )?(?:hate|dislike|prefer|rather|cant stand|(?:dont|do not) (?:like|love))|not a fan|annoys me|tired of)\b/;
/** These are worth the agent's look, whatever else the sentence holds. */
const OUTRIGHT =
  /\b(?:from now on|going forward|i (?:already |have |just )?told you|how many times|i (?:\w+ly )?(?:hate|dislike|cant stand)|(?:add|put|note|save|write|record) (?:this|that|it) (?:down|(?:to|in|into) (?:\w+ )?(?:memory|(?:claude|agents|gemini) md)))\b/;
const DIRECTIVE =
  /\b(?:always|never|dont|do not|should|shouldnt|must|avoid|prefer|stop|instead|rather|only|whenever|every|make sure|ensure|use|keep|no)\b/;

export type Weigh = (name: string) => number;

const SPACE = 32;

/** Compares by character code, since cutting each name out of the table would triple the noticer's time. */
function orderAt(at: number, name: string): number {
  let order = 0;
  for (let index = 0; order === 0 && index < NAME_WIDTH; index++)
    order = NOTICE_WEIGHTS.charCodeAt(at + index) - (index < name.length ? name.charCodeAt(index) : SPACE);
  return order;
}

/** Looks a name up in the sorted table without parsing the table. */
function shippedWeight(name: string): number {
  let low = 0;
  let high = NOTICE_WEIGHTS.length / ENTRY_WIDTH;
  while (low < high) {
    const middle = (low + high) >>> 1;
    const at = middle * ENTRY_WIDTH;
    const order = orderAt(at, name);
    if (order === 0) return Number(NOTICE_WEIGHTS.slice(at + NAME_WIDTH, at + NAME_WIDTH + WEIGHT_WIDTH)) / 100;
    if (order < 0) low = middle + 1;
    else high = middle;
  }
  return 0;
}

/** The name under which a table lists a word about how work is done: git, tools, tests, style. */
export function craftName(word: string): string {
  return `#${word}`.slice(0, NAME_WIDTH);
}

export function wordsOf(sentence: string): string[] {
  return (
    sentence
      .toLowerCase()
      .replace(/['’]/g, "")
      .match(/[a-z]+|[?,]/g) ?? []
  );
}

/** Stems, pairs of stems, and in capitals the cues that pool many wordings. */
export function termsOf(words: string[], weigh: Weigh): string[] {
  const terms = new Set<string>();
  let previous = "^";
  for (const word of words) {
    const stem = word.slice(0, STEM_LENGTH);
    terms.add(stem).add(`${previous}_${stem}`);
    previous = stem;
  }
  const text = words.join(" ");
  if (RULEBOOK.test(text)) terms.add("RULEBOOK");
  if (LASTING.test(text)) terms.add("LASTING");
  if (TOLD.test(text)) terms.add("TOLD");
  if (TASTE.test(text)) terms.add("TASTE");
  const isCraft = words.some((word) => weigh(craftName(word)) > 0);
  terms.add(`${DIRECTIVE.test(text) ? "DO" : "SAY"}_${isCraft ? "CRAFT" : "OTHER"}`);
  return [...terms];
}

export function piecesOf(sentence: string): string[][] {
  const words = wordsOf(sentence);
  const pieces: string[][] = [];
  for (let at = 0; at < words.length; at += WORDS_IN_A_PIECE) pieces.push(words.slice(at, at + WORDS_IN_A_PIECE));
  return pieces;
}

/** Keeps a long sentence from scoring high by its length alone. */
export function damping(terms: string[]): number {
  return Math.max(1, terms.length / 12) ** -0.3;
}

/** The log-odds that an English sentence states or points to a lasting rule. */
export function sentenceOdds(sentence: string, weigh: Weigh = shippedWeight): number {
  let best = -Infinity;
  for (const piece of piecesOf(sentence)) {
    const terms = termsOf(piece, weigh);
    best = Math.max(best, weigh("BIAS") + damping(terms) * terms.reduce((sum, term) => sum + weigh(term), 0));
  }
  return best;
}

/** People type before or after what they paste. A fence in the last part most likely closes the paste. */
function endsOf(prompt: string): string[] {
  if (prompt.length <= 2 * CHARS_AT_EACH_END) return [prompt];
  const end = prompt.slice(-CHARS_AT_EACH_END);
  const fence = end.lastIndexOf("\n```");
  return [prompt.slice(0, CHARS_AT_EACH_END), fence < 0 ? end : end.slice(fence + "\n```".length)];
}

/** Longer prompts are mostly plans and reviews, in which some sentence always sounds like a rule. In log-odds. */
export function lengthPenalty(typedLength: number): number {
  return Math.log2(Math.max(1, typedLength / TRAINED_LENGTH));
}

export function mayHoldRule(prompt: string): boolean {
  const sentences = endsOf(prompt).flatMap(typedSentences);
  const needed = THRESHOLD + lengthPenalty(sentences.reduce((sum, { text }) => sum + text.length, 0)) * PENALTY_SHARE;
  return sentences.some(
    ({ text }) => sentenceOdds(text) >= needed || OUTRIGHT.test(wordsOf(text).join(" ")) || hasForeignCue(text),
  );
}
