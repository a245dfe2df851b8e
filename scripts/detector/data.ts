import { readFileSync } from "node:fs";
import { join } from "node:path";
import extraLabels from "./extra-labels.json";

export interface Row {
  text: string;
  /** Who owns the repository that it was typed in. */
  owner: string;
  /** "extra" rows come from unlabelled.jsonl, and hold no rule unless extra-labels.json lists them as one. */
  source: "labelled" | "extra" | "synthetic" | "hint";
  durable: boolean;
  unsure: boolean;
  /** Drawn at random, not by cue words. */
  random: boolean;
}

interface Prompt {
  id: string;
  text: string;
  repo: string;
  label?: string;
  unsure?: boolean;
  stratum?: string;
}

function readLines(file: string): string[] {
  return readFileSync(file, "utf8")
    .split("\n")
    .filter((line) => line && !line.startsWith("#"));
}

function toRow({ text, repo, label, unsure = false, stratum }: Omit<Prompt, "id">, source: Row["source"]): Row {
  const owner = repo.split("/")[0] ?? "";
  return { text, owner, source, durable: label === "durable", unsure, random: stratum === "random" };
}

function readPrompts(file: string): Prompt[] {
  return readLines(file).map((line) => JSON.parse(line));
}

export function labelledRows(file: string): Row[] {
  return readPrompts(file).map((prompt) => toRow(prompt, "labelled"));
}

function writtenRows(name: string, label: string, source: Row["source"]): Row[] {
  return readLines(join(import.meta.dirname, name)).map((line) =>
    toRow({ text: line.replaceAll(" ¶ ", "\n"), repo: "", label }, source),
  );
}

/** Reads labelled.jsonl and unlabelled.jsonl from the folder, and the model-written prompts. */
export function trainingRows(folder: string): Row[] {
  const durable = new Set(extraLabels.durable.split(" "));
  const unsure = new Set(extraLabels.unsure.split(" "));
  return [
    ...labelledRows(join(folder, "labelled.jsonl")),
    ...readPrompts(join(folder, "unlabelled.jsonl")).map((prompt) =>
      durable.has(prompt.id) || unsure.has(prompt.id)
        ? toRow({ ...prompt, label: "durable", unsure: unsure.has(prompt.id) }, "extra")
        : toRow(prompt, "extra"),
    ),
    ...writtenRows("rules.txt", "durable", "synthetic"),
    ...writtenRows("others.txt", "none", "synthetic"),
    ...writtenRows("hints.txt", "durable", "hint"),
  ];
}
