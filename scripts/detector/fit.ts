/** A passage of a prompt: the names of what holds for it, and a factor for the sum of their weights. */
export interface Passage {
  names: string[];
  scale: number;
}

export interface Example {
  passages: Passage[];
  positive: boolean;
  weight: number;
}

export const BIAS = "BIAS";

const STEPS = 80;
const RATE = 0.1;

export function sigmoid(odds: number): number {
  return 1 / (1 + Math.exp(-odds));
}

/** The names that at least two examples have. */
export function commonNames(examples: Example[]): string[] {
  const counts = new Map<string, number>();
  for (const { passages } of examples) {
    for (const name of new Set(passages.flatMap(({ names }) => names))) counts.set(name, (counts.get(name) ?? 0) + 1);
  }
  return [...counts].flatMap(([name, count]) => (count >= 2 ? [name] : []));
}

/**
 * Logistic regression by Adam, with a quadratic penalty on each weight. Labels belong to prompts, so the model is a noisy OR:
 * a prompt holds a rule when at least one of its passages is one.
 */
export function fit(
  examples: Example[],
  vocabulary: string[],
  penaltyOf: (name: string) => number,
): Map<string, number> {
  const fresh = { gradient: 0, mean: 0, variance: 0 };
  const bias = { name: BIAS, penalty: 0, weight: -2, ...fresh };
  const named = new Map(vocabulary.map((name) => [name, { name, penalty: penaltyOf(name), weight: 0, ...fresh }]));
  const parameters = [bias, ...named.values()];
  const bags = examples.map(({ passages, ...example }) => ({
    ...example,
    members: passages.map(({ names, scale }) => ({ scale, active: names.flatMap((name) => named.get(name) ?? []) })),
  }));

  for (let step = 1; step <= STEPS; step++) {
    for (const parameter of parameters) parameter.gradient = parameter.penalty * parameter.weight;
    for (const { members, positive, weight } of bags) {
      const chances = members.map(({ active, scale }) =>
        sigmoid(bias.weight + scale * active.reduce((sum, each) => sum + each.weight, 0)),
      );
      const none = chances.reduce((product, chance) => product * (1 - chance), 1);
      const pull = weight * (positive ? -none / Math.max(1 - none, 1e-9) : 1);
      for (const [at, { active, scale }] of members.entries()) {
        const share = pull * (chances[at] ?? 0);
        bias.gradient += share;
        for (const parameter of active) parameter.gradient += share * scale;
      }
    }
    for (const parameter of parameters) {
      parameter.mean = 0.8 * parameter.mean + 0.2 * parameter.gradient;
      parameter.variance = 0.99 * parameter.variance + 0.01 * parameter.gradient ** 2;
      const spread = Math.sqrt(parameter.variance / (1 - 0.99 ** step)) + 1e-8;
      parameter.weight -= (RATE * parameter.mean) / (1 - 0.8 ** step) / spread;
    }
  }
  return new Map(parameters.map(({ name, weight }) => [name, weight]));
}

/** Platt scaling: the line that turns scores into calibrated log-odds. */
export function calibrate(scored: { odds: number; positive: boolean }[]): { slope: number; shift: number } {
  const points = scored.filter(({ odds }) => Number.isFinite(odds));
  let slope = 1;
  let shift = 0;
  for (let step = 0; step < 3000; step++) {
    for (const { odds, positive } of points) {
      const error = (sigmoid(slope * odds + shift) - Number(positive)) / points.length;
      slope -= 0.2 * error * odds;
      shift -= 0.2 * error;
    }
  }
  return { slope, shift };
}
