/** From a query to its best passages. */

import type { Database } from "../../lib/sqlite.ts";
import { datesIn, type Period } from "./dates.ts";
import { type Clue, dateBoost, type SessionMatches, scoreSessions } from "./rank.ts";
import type { Selection } from "./selection.ts";
import { type StoredPassage, storedPassage } from "./store.ts";
import { distinctTerms, isTelling, looserTerms, phraseTerm, type Term, termsOf, wordsOf } from "./terms.ts";

/** With the whole query, these make the 30 clues that ranking can take. Of more words, the rarest count. */
const MAX_WORDS = 20;
const MAX_HINTS = 9;
const MAX_LOOKUPS = 100;
const HINT_WEIGHT = 0.3;
/** Added to a relevance of at most 1 for each exact clue: as it was typed, or only in other forms of its words. */
const EXACT_BONUS = { literal: 4, loose: 1 };
/** Each further hit from one session is worth this share of the one before. */
const REPEAT_SHARE = 0.5;
const LEAST_SCORE = 0.2;
/** With this much of a boost, the named date counts as one more word that a session holds. */
const NEAR_THE_DATE = 0.3;
/** How many passages are read in search of better hits, once there are enough. */
const MAX_READS = 300;

interface Word extends Clue {
  term: Term;
}

export interface Question {
  text: string;
  /** In the order typed, with the stop words and without the dates. */
  words: Term[];
  periods: Period[];
  /** The dates' own words, which a passage may hold too. */
  dateWords: Term[];
}

export interface Ranked {
  passages: StoredPassage[];
  /** The words that no passage holds. */
  unknown: string[];
}

export function parseQuestion(text: string): Question {
  const parts = text.split('"').map((part, index) => (index % 2 === 1 ? { rest: part, dates: [] } : datesIn(part)));
  const dates = parts.flatMap((part) => part.dates);
  return {
    text,
    words: wordsOf(parts.map(({ rest }) => rest).join('"')),
    periods: dates.flatMap(({ periods }) => periods),
    dateWords: dates.flatMap((date) => termsOf(date.text)).filter((term) => term.text.length > 3),
  };
}

function lookUpWords(selection: Selection, { words, periods }: Question): Word[] {
  const terms = distinctTerms(words.some(isTelling) || periods.length > 0 ? words.filter(isTelling) : words);
  const lookUp = (term: Term): Word => ({ term, ids: selection.holding(term.match), weight: 1, exact: term.exact });
  return terms.slice(0, MAX_LOOKUPS).flatMap((term) => {
    const word = lookUp(term);
    // A phrase that is the whole query is meant as it stands.
    const looser = word.ids.length > 0 || (term.quoted && terms.length === 1) ? [] : looserTerms(term);
    return looser.length > 0 ? looser.slice(0, MAX_WORDS).map(lookUp) : word;
  });
}

/** Two words that stand together in the query are likelier to be meant where they stand together. */
function pairsIn(words: Term[]): Term[] {
  return words.flatMap((word, index) => {
    const next = words[index + 1];
    return next && isTelling(word) && isTelling(next) ? phraseTerm(`${word.text} ${next.text}`) : [];
  });
}

/**
 * Nearly any query shares some word with some passage. When the history lacks some of its words,
 * the others have to meet somewhere, and the more it lacks, the more closely.
 */
function isAboutSomething(matches: SessionMatches[], known: number, unknown: number): boolean {
  return matches.some(({ boost, exact, together, nearby }) => {
    const dated = boost >= NEAR_THE_DATE ? 1 : 0;
    if (unknown === 0 || exact > 0) return true;
    if (known + dated > unknown) return nearby + dated >= 2;
    return together + dated >= (known + dated === unknown ? 2 : 3);
  });
}

/**
 * Reads passages, the most promising first, until no other can be among the best `count`.
 * Only its text and time show whether a passage keeps its promise. A text that was said twice is a hit once.
 */
function pickBest(
  db: Database,
  matches: SessionMatches[],
  { literals, periods, count }: { literals: string[]; periods: Period[]; count: number },
): StoredPassage[] {
  const best: { passage: StoredPassage; score: number }[] = [];
  const seen = new Set<string>();
  let reads = 0;
  const canPlace = (score: number): boolean =>
    best.length < count || (score > (best[count - 1]?.score ?? 0) && reads < MAX_READS);
  const promise = ({ relevance, exact }: { relevance: number; exact: number }, boost: number): number =>
    relevance + boost + exact * EXACT_BONUS.literal;

  const sessions = matches
    .map((match) => ({ match, boost: match.boost, most: promise(match, match.boost) }))
    .sort((a, b) => b.most - a.most || b.match.session.ended - a.match.session.ended);
  for (const { match, boost, most } of sessions) {
    if (most < LEAST_SCORE || !canPlace(most)) break;
    const own: typeof best = [];
    for (const scored of match.passages().sort((a, b) => promise(b, 0) - promise(a, 0) || b.id - a.id)) {
      const atMost = promise(scored, boost);
      const better = own.filter(({ score }) => score >= atMost).length;
      if (atMost < LEAST_SCORE || better >= count || !canPlace(atMost * REPEAT_SHARE ** better)) break;
      if (own.length >= MAX_READS) break;
      const passage = storedPassage(db, scored.id);
      reads++;
      if (!passage || seen.has(passage.text)) continue;
      seen.add(passage.text);
      const lower = passage.text.toLowerCase();
      const literal = Math.min(scored.exact, literals.filter((text) => lower.includes(text)).length);
      const bonus = literal * EXACT_BONUS.literal + (scored.exact - literal) * EXACT_BONUS.loose;
      own.push({ passage, score: scored.relevance + dateBoost(periods, passage.time) + bonus });
    }
    own.sort((a, b) => b.score - a.score);
    best.push(...own.map(({ passage, score }, place) => ({ passage, score: score * REPEAT_SHARE ** place })));
    best.sort((a, b) => b.score - a.score).splice(count);
  }
  return best.map(({ passage }) => passage);
}

export function mostRelevant(db: Database, selection: Selection, question: Question, count: number): Ranked {
  const { periods } = question;
  const words = lookUpWords(selection, question);
  const known = words.filter(({ ids }) => ids.length > 0).sort((a, b) => a.ids.length - b.ids.length);
  const unknown = words.filter(({ ids }) => ids.length === 0).map(({ term }) => term.text);

  const [only] = words.length === 1 && question.words.length === 1 && periods.length === 0 ? known : [];
  const whole = only?.term ?? phraseTerm(question.text.replace(/[\s?.]{1,3}$/, ""));
  const hints = distinctTerms([...question.dateWords, ...pairsIn(question.words)]).slice(0, MAX_HINTS);
  const clues: Clue[] = [
    ...known.slice(0, MAX_WORDS),
    ...hints.map(({ match }) => ({ ids: selection.holding(match), weight: HINT_WEIGHT, exact: false })),
    { ids: only?.ids ?? selection.holding(whole.match), weight: 0, exact: true },
  ].filter(({ ids }) => ids.length > 0);

  const matches = scoreSessions(clues, selection.sessions, periods);
  if (!isAboutSomething(matches, known.length, unknown.length)) return { passages: [], unknown };
  const literals = [whole, ...known.filter(({ exact }) => exact).map(({ term }) => term)].map(({ text }) => text);
  return { passages: pickBest(db, matches, { literals, periods, count }), unknown };
}
