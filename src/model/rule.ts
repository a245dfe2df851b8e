import { fingerprint } from "../lib/text.ts";

/** Any one rule fits in any block that tells rules. */
export const MAX_RULE_BYTES = 800;

/** `memory`: the user approved it. `team`: a list item of `.tidemark/rules.md`. `marker`: repeated with every prompt. */
export type RuleOrigin = "memory" | "team" | "marker";

/** A rule as the agent is told it, wherever it is kept. Its search terms are derived from its text by `termsOf`. */
export interface Rule {
  /** The same on every machine: a memory's `uid`, or a digest of a repository rule's words. */
  id: string;
  origin: RuleOrigin;
  text: string;
  /** Globs. With any, it is told when the agent touches a matching file, and not at the start. */
  paths: string[];
  /** It is always told. */
  pinned: boolean;
}

export function repositoryRuleId(origin: RuleOrigin, text: string): string {
  return `${origin}-${fingerprint(text).slice(0, 8)}`;
}
