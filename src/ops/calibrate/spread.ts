export interface Spread {
  count: number;
  median: number;
  p90: number;
  max: number;
}

/** By nearest rank, so that it is always a value that was seen. 0 for none. */
export function quantile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.max(0, Math.ceil(share * values.length) - 1)] ?? 0;
}

export function spreadOf(values: number[]): Spread {
  return { count: values.length, median: quantile(values, 0.5), p90: quantile(values, 0.9), max: quantile(values, 1) };
}
