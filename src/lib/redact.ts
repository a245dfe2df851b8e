import { ASSIGNMENT_RULE, MANIFEST_RULE, VALUE_FIRST_RULE } from "./secrets/assignments.ts";
import { COMMAND_RULES } from "./secrets/commands.ts";
import { PRIVATE_RULES } from "./secrets/private.ts";
import { REDACTED, type SecretRule } from "./secrets/rule.ts";
import { TOKEN_RULES } from "./secrets/tokens.ts";
import { WEB_RULES } from "./secrets/web.ts";

export { REDACTED };

/** Raised when the rules improve, so that what was stored under older ones is redacted again. */
export const REDACTION_VERSION = 3;

const RULES: SecretRule[] = [
  ...PRIVATE_RULES,
  ...TOKEN_RULES,
  ...WEB_RULES,
  ...COMMAND_RULES,
  MANIFEST_RULE,
  VALUE_FIRST_RULE,
  ASSIGNMENT_RULE,
];

let extraPatterns: RegExp[] = [];

/** Adds the user's own `redaction.patterns` for the rest of this process. */
export function useExtraSecretPatterns(sources: readonly string[]): void {
  extraPatterns = sources.map((source) => new RegExp(source, "g"));
}

function cuedBy(whole: string, rules: SecretRule[]): (text: string) => string {
  const lower = whole.toLowerCase();
  const cued = rules.filter(({ isCued }) => isCued(lower));
  return (text) => cued.reduce((clean, { apply }) => apply(clean), text);
}

/** For text that is about to be cut or split: nothing inside a `<private>` span or a private key shows what it is. */
export function withoutPrivate(text: string): string {
  return cuedBy(text, PRIVATE_RULES)(text);
}

/** A `redact` for any part of `whole`. The cues are looked for once, which is what makes a block of many items cheap. */
export function redactorFor(whole: string): (text: string) => string {
  const builtIn = cuedBy(whole, RULES);
  return (text) =>
    extraPatterns.reduce((clean, pattern) => clean.replace(pattern, (match) => match && REDACTED), builtIn(text));
}

/**
 * Replaces credentials of the common kinds, and `<private>` spans. Hashes, ids and paths stay.
 * Redact before shortening: a secret that is cut in two no longer looks like one.
 */
export function redact(text: string): string {
  return redactorFor(text)(text);
}
