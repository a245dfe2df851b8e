export const REDACTED = "[REDACTED]";

/** One kind of secret. Each must take time in proportion to the text, and leave its own output unchanged. */
export interface SecretRule {
  /** A test of the lower-cased text that needs no pattern, so that an ordinary block compiles none. */
  isCued(lower: string): boolean;
  apply(text: string): string;
}

export function anyOf(...cues: string[]): SecretRule["isCued"] {
  return (lower) => cues.some((cue) => lower.includes(cue));
}
