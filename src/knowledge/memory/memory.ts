/** What a memory is. These field names are also those of `--json` and of an export. */
import { UserError } from "../../lib/errors.ts";
import { redact } from "../../lib/redact.ts";
import { countTokens, oneLine, stripColour } from "../../lib/text.ts";

/** Widest first. */
export const SCOPES = ["universal", "language", "project"] as const;
export type Scope = (typeof SCOPES)[number];

export const STATUSES = ["approved", "pending", "rejected", "replaced"] as const;
export type Status = (typeof STATUSES)[number];

/** Who worded it. An `agent`'s proposal is never approved without review. */
export const SOURCES = ["user", "detector", "agent", "import"] as const;
export type Source = (typeof SOURCES)[number];

/** Any one rule fits the smallest scope's budget. */
const MAX_RULE_TOKENS = 200;

export interface Placement {
  scope: Scope;
  /** Set only for the language scope. */
  language: string | null;
  /** The project that it came from, which for the project scope is where it holds. */
  project: string | null;
}

export interface Evidence {
  quote: string;
  time: string;
  host: string | null;
  session: string | null;
  /** An agent passed the words on; they were not read from a transcript. */
  reported: boolean;
}

export interface Memory extends Placement {
  /** The short number that commands take. It differs from one machine to the next. */
  id: number;
  /** The same on every machine, and through every edit. */
  uid: string;
  text: string;
  /** Always told. */
  pinned: boolean;
  /** Globs from the project's root. With any, it is told when the agent touches a matching file. */
  paths: string[];
  status: Status;
  confidence: number;
  source: Source;
  times_shown: number;
  times_repeated: number;
  created_at: string;
  approved_at: string | null;
  /** When the user last said it. */
  said_at: string;
  /** The rewording command has seen it. */
  reworded: boolean;
  evidence: Evidence[];
}

/** Equal for memories that hold in the same places: `universal`, `language:go`, `project:example.com/team/api`. */
export function scopeKey({ scope, language, project }: Placement): string {
  return scope === "universal" ? scope : `${scope}:${scope === "language" ? language : project}`;
}

export function isWider(a: Scope, b: Scope): boolean {
  return SCOPES.indexOf(a) < SCOPES.indexOf(b);
}

const LANGUAGE_SPELLINGS = new Map([
  ["c++", "cpp"],
  ["c#", "csharp"],
  ["golang", "go"],
  ["ts", "typescript"],
  ["js", "javascript"],
]);

/** The name that language detection uses. */
export function canonicalLanguage(name: string): string {
  const lower = name.trim().toLowerCase();
  return LANGUAGE_SPELLINGS.get(lower) ?? lower;
}

/** Redacted and on one line, with nothing that a terminal would obey or that would hide words from a reviewer. */
export function cleanText(text: string): string {
  const colourless = stripColour(text.toWellFormed());
  return oneLine(redact(colourless.replace(/[^\P{Cc}\s]|[\u202a-\u202e\u2066-\u2069\u{e0000}-\u{e007f}]/gu, "")));
}

export function ruleText(text: string): string {
  const rule = cleanText(text);
  if (rule === "") throw new UserError("the rule is empty. Give its text.");
  if (countTokens(rule) > MAX_RULE_TOKENS)
    throw new UserError(
      `a rule may have ${MAX_RULE_TOKENS * 4} bytes, and this has ${Buffer.byteLength(rule)}. Split it.`,
    );
  return rule;
}

/** Equal for texts that differ only in case or a final stop. */
export function plainForm(text: string): string {
  return (text.endsWith(".") || text.endsWith("!") ? text.slice(0, -1) : text).toLowerCase();
}
