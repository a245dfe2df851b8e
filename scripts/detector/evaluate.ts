// Scores the shipped models on labelled prompts, and prints no prompt. Usage: bun scripts/detector/evaluate.ts FILE
import { detectCorrections } from "../../src/knowledge/memory/detect/index.ts";
import { mayHoldRule } from "../../src/knowledge/memory/detect/notice.ts";
import { labelledRows } from "./data.ts";

const file = process.argv[2];
if (!file) throw new Error("Name a file of labelled prompts as the first argument.");
const verdicts = labelledRows(file).map((row) => ({
  ...row,
  noticed: mayHoldRule(row.text),
  proposed: detectCorrections(row.text).length > 0,
}));

function summary(chosen: typeof verdicts): Record<string, string> {
  const rules = chosen.filter(({ durable }) => durable);
  const others = chosen.filter(({ durable }) => !durable);
  const count = (among: typeof verdicts, what: "noticed" | "proposed"): number =>
    among.filter((row) => row[what]).length;
  const [right, wrong] = [count(rules, "proposed"), count(others, "proposed")];
  return {
    "rules noticed": `${count(rules, "noticed")} of ${rules.length}`,
    "others noticed": `${count(others, "noticed")} of ${others.length}`,
    "rules proposed": `${right} of ${rules.length}`,
    "others proposed": `${wrong} of ${others.length}`,
    F1: ((2 * right) / (right + wrong + rules.length)).toFixed(2),
  };
}

console.table({
  all: summary(verdicts),
  "sure labels": summary(verdicts.filter(({ unsure }) => !unsure)),
  "drawn at random": summary(verdicts.filter(({ random }) => random)),
});
