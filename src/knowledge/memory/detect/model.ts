import type { Candidate } from "./candidates.ts";
import { cuesOf } from "./cues.ts";
import { lengthPenalty, sentenceOdds, type Weigh } from "./notice.ts";
import { lazy } from "./patterns.ts";
import { CALIBRATION, WEIGHTS } from "./weights.ts";

/** Two logistic models, whose errors differ: one of the cues around a candidate, and the noticer's of its words. */
export interface Model {
  cues: Weigh;
  /** The shipped noticer by default. */
  words?: Weigh;
  /** The line that turns their mean into calibrated log-odds. */
  slope: number;
  shift: number;
}

/** Candidates below this confidence are not proposed, unless they are said in a second session. */
export const THRESHOLD = 0.2;
/** Below this, a repeat is more likely a daily chore, such as "commit and push", than a rule. */
export const FAINT_THRESHOLD = 0.08;
/** The labels themselves are less sure than this. */
const MOST_CONFIDENT = 0.97;

export const shippedModel: () => Model = lazy(() => {
  const weights = new Map([...WEIGHTS.matchAll(/(\S+) (\S+)/g)].map(([, name, weight]) => [name, Number(weight)]));
  return { cues: (name) => weights.get(name) ?? 0, ...CALIBRATION };
});

export function logOdds({ cues, words, slope, shift }: Model, candidate: Candidate): number {
  const byCues = cuesOf(candidate).reduce((sum, name) => sum + cues(name), 0);
  const byWords = sentenceOdds(candidate.borrowed ? candidate.text : candidate.passage, words);
  const penalty = candidate.framed || candidate.announcement ? 0 : lengthPenalty(candidate.promptLength);
  return (slope * (byCues + byWords)) / 2 + shift - penalty;
}

export function confidenceOf(model: Model, candidate: Candidate): number {
  return Math.min(MOST_CONFIDENT, Math.round(100 / (1 + Math.exp(-logOdds(model, candidate)))) / 100);
}
