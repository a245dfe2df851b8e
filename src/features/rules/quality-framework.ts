import { plural } from "../../lib/text.ts";
import type { Block, Item, Section } from "../../model/blocks/block.ts";
import { detectStack } from "../../workspace/language.ts";
import type { Feature } from "../feature.ts";

/** Text replaces a section, `false` leaves it out. */
type Passage = string | false | null;

export interface QualityOptions {
  threshold?: number;
  minIterations?: number;
  usesUv?: boolean;
  /** Short, and with no codes, as in the `quiet` profile. */
  plain?: boolean;
  gate?: Passage;
  principles?: Passage;
  strategies?: Passage;
  criticality?: Passage;
}

const THRESHOLD = 0.92;
const ROUNDS = 3;

const STRATEGIES = [
  ["S-014 LLM-as-Judge", "score by rubric"],
  ["S-007 Constitutional AI", "check each principle and rule"],
  ["S-010 Self-Refine", "review your work before showing it"],
  ["S-003 Steelman", "state the idea at its best"],
  ["S-002 Devil's Advocate", "argue against it"],
  ["S-013 Inversion", "ask what would make it fail"],
  ["S-004 Pre-Mortem", "suppose the plan failed; say why"],
  ["S-012 FMEA", "list a design's failure modes"],
  ["S-011 Chain-of-Verification (CoVe)", "verify claims"],
  ["S-001 Red Team", "attack security-sensitive work"],
] as const;

type Sections = Record<"gate" | "principles" | "strategies" | "criticality", (string | Item)[]>;

function codedSections({ threshold = THRESHOLD, minIterations = ROUNDS }: QualityOptions): Sections {
  return {
    gate: [
      `A deliverable passes at a score of ${threshold} or more, judged per dimension (S-014).`,
      "Judges have a leniency bias: mark strictly, only excellent work passes.",
      `Run at least ${minIterations} creator-critic-revision rounds.`,
      "Steelman (S-003) comes before Devil's Advocate (S-002).",
    ],
    principles: [
      "These cannot be overridden.",
      "P-003: one level of subagents; a worker starts none.",
      "P-020: the user decides; get consent before anything destructive.",
      "P-022: never mislead about your actions, abilities or confidence.",
    ],
    strategies: STRATEGIES.map(([name, use]) => ({ text: `${name}: ${use}`, brief: name })),
    criticality: [
      "C1 routine (reversible, under 3 files, no outside dependency): self-check.",
      "C2 standard (undone in a day, 3-10 files): a critic.",
      "C3 significant (slower to undo, over 10 files, or an API change): deep review.",
      "C4 critical (irreversible, architecture or governance): tournament review.",
      "Auto-escalation: edits in docs/governance/, .context/rules/ or .claude/rules/ are at least C3.",
    ],
  };
}

function plainSections({ threshold = THRESHOLD, minIterations = ROUNDS }: QualityOptions): Sections {
  return {
    gate: [
      `Review your work strictly before you hand it over. Revise a major deliverable ${plural(minIterations, "time")} or more, until you would score it ${threshold} out of 1.`,
    ],
    principles: [
      "The user decides: ask before anything destructive.",
      "Never mislead about what you did or how sure you are.",
      "A subagent starts no subagents.",
    ],
    strategies: ["Ask what would make your solution fail, and verify your claims."],
    criticality: ["The harder a change is to undo, the deeper its review."],
  };
}

function section(tag: string, passage: Passage | undefined, builtIn: (string | Item)[]): Section[] {
  if (passage === false) return [];
  const texts = passage ? passage.split("\n").filter((line) => line.trim() !== "") : builtIn;
  // Ranked by line, so that a long section of a team's own cannot push out the others whole.
  return [{ tag, items: texts.map((text, rank) => ({ ...(typeof text === "string" ? { text } : text), rank })) }];
}

/** The `<quality-framework>` block. Pure: the same options give the same block. */
export function qualityFrameworkBlock(options: QualityOptions = {}): Block {
  const builtIn = options.plain ? plainSections(options) : codedSections(options);
  const uv = options.usesUv ? ["Python goes through uv (uv run, uv add), never bare python or pip."] : [];
  return {
    tag: "quality-framework",
    version: "1.0",
    budget: 500,
    reason: "the session started",
    sections: [
      ...section("quality-gate", options.gate, builtIn.gate),
      ...section("constitutional-principles", options.principles, [...builtIn.principles, ...uv]),
      ...section("adversarial-strategies", options.strategies, builtIn.strategies),
      ...section("decision-criticality", options.criticality, builtIn.criticality),
    ],
  };
}

export const qualityFramework: Feature = {
  name: "quality-framework",
  run({ workspace }) {
    const { config } = workspace;
    if (!config["quality.enabled"]) return undefined;
    const block = qualityFrameworkBlock({
      threshold: config["quality.threshold"],
      minIterations: config["quality.min_iterations"],
      plain: config.profile === "quiet",
      usesUv: detectStack(workspace).usesUv,
      gate: config["quality.gate"],
      principles: config["quality.principles"],
      strategies: config["quality.strategies"],
      criticality: config["quality.criticality"],
    });
    return { block };
  },
};
