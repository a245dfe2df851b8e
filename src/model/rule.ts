import { fingerprint } from "../lib/text.ts";

/** Any one rule fits in any block that tells rules. */
export const MAX_RULE_BYTES = 800;

/** `memory`: the user approved it. `team`: a list item of `.tidemark/rules.md`. `marker`: repeated with every prompt. */
export type RuleOrigin = "memory" | "team" | "marker";

/** A rule, wherever it is kept. Its search terms come from its text, and only the index holds them. */
export interface Rule {
  /** The same on every machine: a memory's `uid`, or a digest of a repository rule's words. */
  id: string;
  origin: RuleOrigin;
  text: string;
  /** Globs. With any, it is told when the agent touches a matching file, and not at the start. */
  paths: string[];
  /** It is always told. */
  pinned: boolean;
  /** A memory's short id in the CLI. */
  number?: number;
  /** Set for a memory that holds in one language. */
  language?: string;
}

export function repositoryRuleId(origin: RuleOrigin, text: string): string {
  return `${origin}-${digestOf(text)}`;
}

export const DIGEST_LENGTH = 8;

/** Names a wording without holding it. */
export function digestOf(wording: string): string {
  return fingerprint(wording).slice(0, DIGEST_LENGTH);
}

const MAX_PATHS_LENGTH = 60;

/** The rule as the agent reads it, with the limits of where it holds. */
export function wordingOf({ text, paths, language }: Pick<Rule, "text" | "paths" | "language">): string {
  const globs = paths.join(", ");
  const where = globs.length > MAX_PATHS_LENGTH ? `${globs.slice(0, MAX_PATHS_LENGTH)}…` : globs;
  return `${language ? `${language}: ` : ""}${text}${where && ` (for ${where})`}`;
}
