import { readFileSync } from "node:fs";
import { join } from "node:path";
import { findCandidates } from "../../src/knowledge/memory/detect/candidates.ts";
import { featuresOf } from "../../src/knowledge/memory/detect/features.ts";
import extraLabels from "./extra-labels.json";

export interface Row {
  id: string;
  text: string;
  repo: string;
  /** "extra" rows come from unlabelled.jsonl, and hold no rule unless extra-labels.json lists them as one. */
  source: "labelled" | "extra" | "synthetic";
  durable: boolean;
  unsure: boolean;
  random: boolean;
  /** The features of each candidate in the prompt. */
  candidates: string[][];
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

function toRow({ id, text, repo, label, unsure = false, stratum }: Prompt, source: Row["source"]): Row {
  const candidates = findCandidates(text).map(featuresOf);
  return { id, text, repo, source, durable: label === "durable", unsure, random: stratum === "random", candidates };
}

export function synthetic(name: string, label: string): Row[] {
  return readLines(join(import.meta.dirname, name)).map((line, at) =>
    toRow({ id: `${name}:${at}`, text: line.replaceAll(" ¶ ", "\n"), repo: "", label }, "synthetic"),
  );
}

/** Reads labelled.jsonl and unlabelled.jsonl from the folder named on the command line, and the synthetic prompts. */
export function loadRows(folder: string | undefined): Row[] {
  if (!folder) throw new Error("Name the folder that holds labelled.jsonl and unlabelled.jsonl as the first argument.");
  const prompts = (name: string): Prompt[] => readLines(join(folder, name)).map((line) => JSON.parse(line));
  const durable = new Set(extraLabels.durable.split(" "));
  const unsure = new Set(extraLabels.unsure.split(" "));
  return [
    ...prompts("labelled.jsonl").map((prompt) => toRow(prompt, "labelled")),
    ...prompts("unlabelled.jsonl").map((prompt) =>
      durable.has(prompt.id) || unsure.has(prompt.id)
        ? toRow({ ...prompt, label: "durable", unsure: unsure.has(prompt.id) }, "extra")
        : toRow(prompt, "extra"),
    ),
    ...synthetic("rules.txt", "durable"),
    ...synthetic("others.txt", "none"),
  ];
}
