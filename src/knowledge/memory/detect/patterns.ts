import { literals } from "./literals.ts";

/** Puts off building a table until its first use, so that importing the detector costs a hook nothing. */
export function lazy<T>(build: () => T): () => T {
  let value: T | undefined;
  return () => {
    value ??= build();
    return value;
  };
}

const compiled = lazy(() => new Map(literals().map((literal) => [String(literal), literal])));

/** Every pattern that has been put together so far, as a literal's text. `literals.ts` is written from these. */
export const assembled = lazy(() => new Set<string>());

/**
 * Gives the equal literal where there is one: a binary has its machine code, and would have to compile any other.
 * That saves a hook that reads prompts 7 ms, a third of its time.
 */
export function pattern(source: string, flags: string): RegExp {
  const built = new RegExp(source, flags);
  // The transpiler escapes all that is not ASCII in a literal.
  const literal = String(built).replace(
    /[^ -~]/g,
    (char) => `\\u${char.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}`,
  );
  assembled().add(literal);
  return compiled().get(literal) ?? built;
}

/** A case-blind pattern that matches any of the comma-separated alternatives as whole words. */
export function anyOf(alternatives: string, before = "\\b", after = "\\b"): RegExp {
  return pattern(`${before}(?:${either(alternatives)})${after}`, "i");
}

/** "a, b c" gives "a|b c". A comma that whitespace does not follow stays a comma. */
export function either(alternatives: string): string {
  return alternatives.trim().replace(/,\s+/g, "|");
}
