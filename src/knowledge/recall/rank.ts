/** Scores matches with BM25, once as passages and once as whole sessions, and takes the mean. It reads no text. */

import { DAY } from "../../lib/text.ts";
import type { Period } from "./dates.ts";
import { firstId, kindOf, lengthOf, numberOf, type PassageKind, transcriptOf } from "./passage-id.ts";

/** BM25's k1, and its b for each of the two scores. */
const SATURATION = 1.2;
const LENGTH_EFFECT = { passage: 0.4, session: 0.75 };
const LEAST_MEAN_LENGTH = 150;
/** An answer seldom repeats its question, so a word in the passage before or after counts for this share. */
const NEIGHBOUR_SHARE = 0.35;
const KIND_WEIGHTS: Record<PassageKind, number> = { prompt: 1, answer: 0.96, command: 0.85, edit: 0.75, read: 0.6 };
/** Every session gets its score. Passages are scored session by session, the best first, until both counts are reached. */
const ENOUGH = { matches: 8000, sessions: 30 };

/** One thing that a query looks for. There are at most 30, since a set of them is the bits of a number. */
export interface Clue {
  /** The passages that hold it, in order. */
  ids: number[];
  /** 1 for a word of the query, less for a hint. */
  weight: number;
  exact: boolean;
}

export interface SessionStats {
  id: number;
  passages: number;
  /** In characters. */
  size: number;
  started: number;
  ended: number;
}

export interface Scored {
  id: number;
  /** From 0 to 1. */
  relevance: number;
  /** How many exact clues it holds. */
  exact: number;
}

export interface SessionMatches {
  session: SessionStats;
  /** No passage of it has more of these three. */
  boost: number;
  relevance: number;
  exact: number;
  /** The most words of the query that one passage holds, and that one holds with its neighbours. */
  together: number;
  nearby: number;
  passages(): Scored[];
}

function rarity(holders: number, all: number): number {
  return Math.log(1 + (Math.max(all - holders, 0) + 0.5) / (holders + 0.5));
}

function saturated(count: number, relativeLength: number, effect: number): number {
  return (count * (SATURATION + 1)) / (count + SATURATION * (1 - effect + effect * relativeLength));
}

function countBits(bits: number): number {
  let count = 0;
  for (let rest = bits; rest !== 0; rest &= rest - 1) count++;
  return count;
}

function sumAt(bits: number, values: number[]): number {
  let sum = 0;
  for (let rest = bits; rest !== 0; rest &= rest - 1) sum += values[31 - Math.clz32(rest & -rest)] ?? 0;
  return sum;
}

/** For each clue, where a session's passages start in its `ids`, and how many they are. */
interface Share {
  session: SessionStats;
  starts: number[];
  counts: number[];
}

/** The first place from `from` on whose id is at least `least`. */
function placeOf(ids: number[], least: number, from: number): number {
  let low = from;
  let high = ids.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((ids[middle] ?? 0) < least) low = middle + 1;
    else high = middle;
  }
  return low;
}

function sharesOf(clues: Clue[], sessions: SessionStats[]): Share[] {
  const byId = new Map(sessions.map((session) => [session.id, session]));
  const shares = new Map<number, Share>();
  for (const [clue, { ids }] of clues.entries()) {
    for (let start = 0, end = 0; start < ids.length; start = end) {
      const transcript = transcriptOf(ids[start] ?? 0);
      end = placeOf(ids, firstId(transcript + 1), start);
      const session = byId.get(transcript);
      if (!session) continue;
      const share = shares.get(transcript) ?? { session, starts: clues.map(() => 0), counts: clues.map(() => 0) };
      shares.set(transcript, share);
      share.starts[clue] = start;
      share.counts[clue] = end - start;
    }
  }
  return [...shares.values()];
}

/** One session's matching passages in order, and the clues that each holds. */
interface Held {
  ids: number[];
  bits: number[];
}

function heldIn(clues: Clue[], { starts, counts }: Share): Held {
  const lists = clues.map(({ ids }, clue) => ids.slice(starts[clue], (starts[clue] ?? 0) + (counts[clue] ?? 0)));
  const next = lists.map(() => 0);
  const held: Held = { ids: [], bits: [] };
  for (;;) {
    let lowest = Infinity;
    let bits = 0;
    for (let clue = 0; clue < lists.length; clue++) {
      const id = lists[clue]?.[next[clue] ?? 0] ?? Infinity;
      if (id <= lowest) bits = (id < lowest ? 0 : bits) | (1 << clue);
      lowest = Math.min(lowest, id);
    }
    if (lowest === Infinity) return held;
    for (let clue = 0; clue < lists.length; clue++) next[clue] = (next[clue] ?? 0) + ((bits >> clue) & 1);
    held.ids.push(lowest);
    held.bits.push(bits);
  }
}

/** The clues that only the passages next to `ids[at]` hold. */
function bitsBeside({ ids, bits }: Held, at: number): number {
  const number = numberOf(ids[at] ?? 0);
  const before = at > 0 && numberOf(ids[at - 1] ?? 0) === number - 1 ? (bits[at - 1] ?? 0) : 0;
  const after = at + 1 < ids.length && numberOf(ids[at + 1] ?? 0) === number + 1 ? (bits[at + 1] ?? 0) : 0;
  return (before | after) & ~(bits[at] ?? 0);
}

/** Matches outside `sessions` are passed over. */
export function scoreSessions(clues: Clue[], sessions: SessionStats[], periods: Period[]): SessionMatches[] {
  const matched = sharesOf(clues, sessions);
  const passageCount = sessions.reduce((sum, { passages }) => sum + passages, 0);
  const size = sessions.reduce((sum, session) => sum + session.size, 0);
  const meanLength = Math.max(size / passageCount, LEAST_MEAN_LENGTH);
  const weights = (holders: (count: number) => number, all: number): number[] =>
    clues.map(({ weight }, clue) => {
      const holding = matched.reduce((sum, { counts }) => sum + holders(counts[clue] ?? 0), 0);
      return weight * rarity(holding, all);
    });
  const inPassages = weights((count) => count, passageCount);
  const inSessions = weights(Math.sign, sessions.length);
  const bitsWhere = (test: (clue: Clue) => boolean): number =>
    clues.reduce((bits, clue, index) => (test(clue) ? bits | (1 << index) : bits), 0);
  const exactBits = bitsWhere(({ exact }) => exact);
  const wordBits = bitsWhere(({ weight }) => weight === 1);

  const passageScore = (id: number, own: number, beside: number): number =>
    (sumAt(own, inPassages) + NEIGHBOUR_SHARE * sumAt(beside, inPassages)) *
    saturated(1, lengthOf(id) / meanLength, LENGTH_EFFECT.passage) *
    KIND_WEIGHTS[kindOf(id)];

  const best = { passage: Number.MIN_VALUE, session: Number.MIN_VALUE };
  const wholes = matched.map((share) => {
    const { session, counts } = share;
    const relativeSize = (session.size * sessions.length) / size;
    const most = { share, whole: 0, matches: 0, exact: 0, boost: dateBoost(periods, session.started, session.ended) };
    for (let clue = 0; clue < counts.length; clue++) {
      const count = counts[clue] ?? 0;
      most.whole += (inSessions[clue] ?? 0) * saturated(count, relativeSize, LENGTH_EFFECT.session);
      most.matches += count;
      if (count > 0) most.exact += (exactBits >> clue) & 1;
    }
    best.session = Math.max(best.session, most.whole);
    return most;
  });
  wholes.sort((a, b) => b.exact - a.exact || b.boost - a.boost + (b.whole - a.whole) / best.session / 2);

  let spent = 0;
  const promising = wholes.filter(({ matches }, place) => {
    spent += matches;
    return place < ENOUGH.sessions || spent <= ENOUGH.matches;
  });
  const scored = promising.map(({ share, whole, boost }) => {
    const held = heldIn(clues, share);
    const most = { session: share.session, boost, held, whole, passage: 0, exact: 0, together: 0, nearby: 0 };
    for (let at = 0; at < held.ids.length; at++) {
      const own = held.bits[at] ?? 0;
      const beside = bitsBeside(held, at);
      most.passage = Math.max(most.passage, passageScore(held.ids[at] ?? 0, own, beside));
      most.exact = Math.max(most.exact, countBits(own & exactBits));
      most.together = Math.max(most.together, countBits(own & wordBits));
      most.nearby = Math.max(most.nearby, countBits((own | beside) & wordBits));
    }
    best.passage = Math.max(best.passage, most.passage);
    return most;
  });

  const mean = (passage: number, whole: number): number => (passage / best.passage + whole / best.session) / 2;
  return scored.map(({ session, boost, held, whole, passage, exact, together, nearby }) => ({
    session,
    boost,
    relevance: mean(passage, whole),
    exact,
    together,
    nearby,
    passages: () =>
      held.ids.map((id, at) => {
        const own = held.bits[at] ?? 0;
        const relevance = mean(passageScore(id, own, bitsBeside(held, at)), whole);
        return { id, relevance, exact: countBits(own & exactBits) };
      }),
  }));
}

/**
 * What being from a named date adds to a relevance: more for a day than for a month or a year.
 * People tell of a thing in the days after it, so the boost fades more slowly after the date than before.
 */
export function dateBoost(periods: Period[], from: number, to = from): number {
  let boost = 0;
  for (const { start, end } of periods) {
    const length = (end - start) / DAY;
    const full = length < 2 ? 0.7 : length < 32 ? 0.5 : 0.25;
    const late = (from - end) / DAY;
    const early = (start - to) / DAY;
    const share = late >= 0 ? 0.75 * 0.5 ** (late / 7) : early > 0 ? 0.5 * 0.5 ** (early / 3) : 1;
    boost = Math.max(boost, full * share);
  }
  return boost;
}
