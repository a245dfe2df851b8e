import { lazy } from "./patterns.ts";
import { WEIGHTS } from "./weights.ts";

/** Weights by feature name, scaled so that their sum is the calibrated log-odds of a lasting rule. */
export type Model = ReadonlyMap<string, number>;

/** Candidates below this confidence are not proposed. For calibrated scores, F1 peaks at half its own value. */
export const THRESHOLD = 0.3;
/** The labels themselves are less sure than this. */
const MOST_CONFIDENT = 0.97;

export const shippedModel: () => Model = lazy(
  () => new Map([...WEIGHTS.matchAll(/(\S+) (\S+)/g)].map(([, name, weight]) => [name ?? "", Number(weight)])),
);

export function logOdds(model: Model, features: string[]): number {
  return features.reduce((sum, name) => sum + (model.get(name) ?? 0), 0);
}

export function toConfidence(odds: number): number {
  return Math.min(MOST_CONFIDENT, Math.round(100 / (1 + Math.exp(-odds))) / 100);
}
