import { logOdds, type Model } from "../../src/knowledge/memory/detect/model.ts";
import type { Row } from "./data.ts";

const STEPS = 300;
const RATE = 0.08;
const CUE_PENALTY = 3.5;
/** Also for a candidate's surroundings, which say more about one author's habits than about rules. */
const WORD_PENALTY = 6;

export function sigmoid(odds: number): number {
  return 1 / (1 + Math.exp(-odds));
}

function rowWeight({ source, durable, unsure }: Row): number {
  if (source === "synthetic") return 1;
  if (unsure) return durable ? 1 : 0.3;
  if (durable) return 2;
  return source === "extra" ? 0.7 : 1;
}

/** Words count only if two synthetic prompts use them, which keeps out the jargon of any one repository. */
function vocabulary(rows: Row[]): string[] {
  const counts = new Map<string, number>();
  for (const { source, candidates } of rows) {
    for (const name of new Set(candidates.flat())) {
      if (source === "synthetic" || !name.startsWith("=")) counts.set(name, (counts.get(name) ?? 0) + 1);
    }
  }
  return [...counts].flatMap(([name, count]) => (count >= 2 ? [name] : [])).sort();
}

/**
 * Logistic regression by Adam. Labels belong to prompts, so the model is a noisy OR:
 * a prompt holds a rule when at least one of its candidates is one.
 */
export function fit(rows: Row[]): Model {
  const names = vocabulary(rows);
  const position = new Map(names.map((name, at) => [name, at]));
  const parameters = names.map((name) => {
    const penalty = name === "bias" ? 0 : /^(?:=|near|long|list)/.test(name) ? WORD_PENALTY : CUE_PENALTY;
    return { name, penalty, weight: 0, gradient: 0, mean: 0, variance: 0 };
  });
  const bags = rows
    .filter((row) => row.candidates.length > 0)
    .map((row) => ({
      row,
      members: row.candidates.map((features) => features.flatMap((name) => parameters[position.get(name) ?? -1] ?? [])),
    }));

  for (let step = 1; step <= STEPS; step++) {
    for (const parameter of parameters) parameter.gradient = parameter.penalty * parameter.weight;
    for (const { row, members } of bags) {
      const chances = members.map((active) => sigmoid(active.reduce((sum, { weight }) => sum + weight, 0)));
      const none = chances.reduce((product, chance) => product * (1 - chance), 1);
      const pull = rowWeight(row) * (row.durable ? -none / Math.max(1 - none, 1e-9) : 1);
      for (const [at, active] of members.entries()) {
        for (const parameter of active) parameter.gradient += pull * (chances[at] ?? 0);
      }
    }
    for (const parameter of parameters) {
      parameter.mean = 0.9 * parameter.mean + 0.1 * parameter.gradient;
      parameter.variance = 0.99 * parameter.variance + 0.01 * parameter.gradient ** 2;
      const spread = Math.sqrt(parameter.variance / (1 - 0.99 ** step)) + 1e-8;
      parameter.weight -= (RATE * parameter.mean) / (1 - 0.9 ** step) / spread;
    }
  }
  return new Map(parameters.map(({ name, weight }) => [name, weight]));
}

/** The log-odds of the prompt's best candidate. */
export function scoreRow(model: Model, row: Row): number {
  return Math.max(...row.candidates.map((features) => logOdds(model, features)));
}

export function owner(row: Row): string {
  return row.repo.split("/")[0] ?? "";
}

/** Scores the labelled rows of each repository with a model that saw no row of that repository's owner. */
export function scoreOutOfFold(rows: Row[]): Scored[] {
  const labelled = rows.filter((row) => row.source === "labelled");
  return [...new Set(labelled.map(owner))].flatMap((leftOut) => {
    const model = fit(rows.filter((row) => owner(row) !== leftOut));
    return labelled.filter((row) => owner(row) === leftOut).map((row) => ({ row, odds: scoreRow(model, row) }));
  });
}

export interface Scored {
  row: Row;
  odds: number;
}

/** Platt scaling: the line that turns out-of-fold scores of the sure rows into calibrated log-odds. */
export function calibrate(scored: Scored[]): { slope: number; shift: number } {
  const points = scored.filter(({ row, odds }) => !row.unsure && Number.isFinite(odds));
  let slope = 1;
  let shift = 0;
  for (let step = 0; step < 3000; step++) {
    for (const { row, odds } of points) {
      const error = (sigmoid(slope * odds + shift) - Number(row.durable)) / points.length;
      slope -= 0.2 * error * odds;
      shift -= 0.2 * error;
    }
  }
  return { slope, shift };
}

/** Folds the calibration into the weights. */
export function calibrated(model: Model, scored: Scored[]): Model {
  const { slope, shift } = calibrate(scored);
  return new Map([...model].map(([name, weight]) => [name, slope * weight + (name === "bias" ? shift : 0)]));
}
