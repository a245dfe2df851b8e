// Prints the figures in docs/detector.md. Usage: bun scripts/detector/evaluate.ts DATA_FOLDER

import { detectCorrections } from "../../src/knowledge/memory/detect/index.ts";
import { THRESHOLD, toConfidence } from "../../src/knowledge/memory/detect/model.ts";
import { loadRows, type Row, synthetic } from "./data.ts";
import extraLabels from "./extra-labels.json";
import { calibrate, calibrated, fit, owner, scoreOutOfFold, scoreRow } from "./fit.ts";

const RESAMPLES = 2000;

interface Verdict {
  row: Row;
  confidence: number;
}

/** Neither the weights nor the calibration behind a verdict were fitted to its owner's labels. */
function crossValidate(rows: Row[]): Verdict[] {
  const owners = new Set(rows.filter((row) => row.source === "labelled").map(owner));
  const scored = scoreOutOfFold(rows);
  return [...owners].flatMap((leftOut) => {
    const { slope, shift } = calibrate(scoreOutOfFold(rows.filter((row) => owner(row) !== leftOut)));
    return scored
      .filter(({ row }) => owner(row) === leftOut)
      .map(({ row, odds }) => ({ row, confidence: toConfidence(slope * odds + shift) }));
  });
}

function measure(verdicts: Verdict[]): { rules: number; precision: number; recall: number; f1: number } {
  const proposed = verdicts.filter(({ confidence }) => confidence >= THRESHOLD);
  const right = proposed.filter(({ row }) => row.durable).length;
  const rules = verdicts.filter(({ row }) => row.durable).length;
  return {
    rules,
    precision: right / proposed.length,
    recall: right / rules,
    f1: (2 * right) / (proposed.length + rules),
  };
}

/** A seeded 95% bootstrap interval for F1 that resamples whole groups. */
function interval(groups: Verdict[][]): string {
  let state = 1;
  const draw = (): Verdict[] => {
    state = (state * 48271) % 2147483647;
    return groups[state % groups.length] ?? [];
  };
  const scores = Array.from({ length: RESAMPLES }, () => measure(groups.flatMap(draw)).f1 || 0).sort((a, b) => a - b);
  return [0.025, 0.975].map((share) => scores[Math.floor(share * RESAMPLES)]?.toFixed(2)).join(" to ");
}

function summary(verdicts: Verdict[]): Record<string, string | number> {
  const { rules, precision, recall, f1 } = measure(verdicts);
  const byOwner = Map.groupBy(verdicts, ({ row }) => owner(row));
  return {
    prompts: verdicts.length,
    rules,
    precision: precision.toFixed(2),
    recall: recall.toFixed(2),
    F1: f1.toFixed(2),
    "95%, by prompt": interval(verdicts.map((verdict) => [verdict])),
    "95%, by owner": byOwner.size > 1 ? interval([...byOwner.values()]) : "",
  };
}

function rightIn(verdicts: Verdict[], from: number, to: number): string {
  const band = verdicts.filter(({ confidence }) => confidence >= from && confidence < to);
  return `${band.filter(({ row }) => row.durable).length} of ${band.length}`;
}

/** The real prompts that shaped no pattern, scored by a model that saw nothing from their owners. */
function scoreHeldOut(rows: Row[]): Verdict[] {
  const ids = new Set(extraLabels.heldOut.split(" "));
  const heldOut = rows.filter((row) => ids.has(row.id));
  const owners = new Set(heldOut.map(owner));
  const rest = rows.filter((row) => !owners.has(owner(row)));
  const model = calibrated(fit(rest), scoreOutOfFold(rest));
  return heldOut.map((row) => ({ row, confidence: toConfidence(scoreRow(model, row)) }));
}

function scoreShipped(row: Row): Verdict {
  return { row, confidence: Math.max(0, ...detectCorrections(row.text).map(({ confidence }) => confidence)) };
}

function proposedAmong(verdicts: Verdict[]): string {
  return `${verdicts.filter(({ confidence }) => confidence >= THRESHOLD).length} of ${verdicts.length}`;
}

const rows = loadRows(process.argv[2]);
const written = [...synthetic("held-out-rules.txt", "durable"), ...synthetic("held-out-others.txt", "none")].map(
  scoreShipped,
);
const all = crossValidate(rows);
const sure = all.filter(({ row }) => !row.unsure);
const richest = [...Map.groupBy(sure, ({ row }) => owner(row))].sort(
  ([, a], [, b]) => measure(b).rules - measure(a).rules,
)[0]?.[0];
console.table({
  "model-written, held out": summary(written),
  sure: summary(sure),
  "sure and unsure": summary(all),
  "sure, without the owner with most rules": summary(sure.filter(({ row }) => owner(row) !== richest)),
});

const bands = [
  [THRESHOLD, 0.6],
  [0.6, 0.85],
  [0.85, 1],
] as const;
console.table(
  bands.map(([from, to]) => ({
    confidence: `${from} to ${to}`,
    sure: rightIn(sure, from, to),
    all: rightIn(all, from, to),
    "model-written": rightIn(written, from, to),
  })),
);

const random = all.filter(({ row }) => row.random);
const wrong = random.filter(({ row, confidence }) => !row.durable && confidence >= THRESHOLD).length;
console.log(
  `False proposals: ${wrong} in ${random.length} random prompts, ${((100 * wrong) / random.length).toFixed(1)} per 100`,
);
console.log(`Rules found among them: ${measure(random).recall.toFixed(2)} of ${measure(random).rules}`);

const heldOut = scoreHeldOut(rows);
console.log(
  `Held-out real prompts with no rule, proposed: ${proposedAmong(heldOut.filter(({ row }) => !row.durable))}`,
);
console.log(`With a rule, sure or unsure, proposed: ${proposedAmong(heldOut.filter(({ row }) => row.durable))}`);
