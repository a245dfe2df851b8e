/** What the two models are trained on, and how much each prompt counts. */
import { findCandidates } from "../../src/knowledge/memory/detect/candidates.ts";
import { cuesOf } from "../../src/knowledge/memory/detect/cues.ts";
import { CHECK, CONDUCT, GIT, LAYOUT, STYLE, TOOL } from "../../src/knowledge/memory/detect/lexicon.ts";
import { craftName, damping, piecesOf, termsOf, wordsOf } from "../../src/knowledge/memory/detect/notice.ts";
import { anyOf } from "../../src/knowledge/memory/detect/patterns.ts";
import { typedSentences } from "../../src/knowledge/memory/detect/prose.ts";
import type { Row } from "./data.ts";
import { BIAS, commonNames, type Example, fit } from "./fit.ts";

export type Weights = Map<string, number>;

/** Fits a model to the rows that pass the filter. */
export type Trainer = (isIncluded: (row: Row) => boolean) => Weights;

const NEGLIGIBLE = 0.05;

function isWritten({ source }: Row): boolean {
  return source === "synthetic" || source === "hint";
}

function rowWeight(row: Row): number {
  if (isWritten(row)) return row.durable ? 0.6 : 0.4;
  if (row.durable) return row.unsure ? 3 : 4.5;
  return row.unsure ? 0.3 : row.source === "extra" ? 0.5 : 1;
}

function toExample(row: Row, passages: Example["passages"]): Example & { row: Row } {
  return { row, passages, positive: row.durable, weight: rowWeight(row) };
}

function pruned(weights: Weights): Weights {
  return new Map([...weights].filter(([, weight]) => Math.abs(weight) >= NEGLIGIBLE));
}

/** The noticer cannot afford the word lists' patterns, so its table lists the words that they match. */
function craftWords(rows: Row[]): Weights {
  const lists = [GIT, TOOL, CHECK, STYLE, LAYOUT, CONDUCT].join(", ");
  const isCraft = anyOf(lists, "^", "$");
  const words = [lists, ...rows.filter(isWritten).map(({ text }) => text)].flatMap(wordsOf);
  return new Map(words.filter((word) => isCraft.test(word)).map((word) => [craftName(word), 1]));
}

export function noticerTrainer(rows: Row[]): Trainer {
  const craft = craftWords(rows);
  const examples = rows.map((row) => {
    const pieces = typedSentences(row.text).flatMap(({ text }) => piecesOf(text));
    const terms = pieces.map((piece) => termsOf(piece, (name) => craft.get(name) ?? 0));
    return toExample(
      row,
      terms.map((names) => ({ names, scale: damping(names) })),
    );
  });
  return (isIncluded) => {
    const chosen = examples.filter(({ row }) => isIncluded(row));
    return new Map([
      ...craft,
      ...pruned(fit(chosen, commonNames(chosen), (name) => (/^[A-Z]/.test(name) ? 0.7 : 2.5))),
    ]);
  };
}

export function detectorTrainer(rows: Row[]): Trainer {
  const examples = rows.map((row) =>
    toExample(
      row,
      findCandidates(row.text).map((candidate) => ({ names: cuesOf(candidate), scale: 1 })),
    ),
  );
  // Words count only if the model-written prompts use them, which keeps out the jargon of any one repository.
  const vocabulary = [
    ...commonNames(examples).filter((name) => !name.startsWith("=") && name !== BIAS),
    ...commonNames(examples.filter(({ row }) => isWritten(row))).filter((name) => name.startsWith("=")),
  ];
  // Words and surroundings say more about one author's habits than about rules.
  const penaltyOf = (name: string): number => (/^(?:=|near|long|list)/.test(name) ? 6 : 3.5);
  return (isIncluded) =>
    pruned(
      fit(
        examples.filter(({ row }) => isIncluded(row)),
        vocabulary,
        penaltyOf,
      ),
    );
}
