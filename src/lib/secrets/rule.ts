export const REDACTED = "[REDACTED]";

/** One kind of secret. Each must take time in proportion to the text, and leave its own output unchanged. */
export interface SecretRule {
  /** A test that needs no pattern, so that an ordinary block compiles none. `lower` is the text in lower case. */
  isCued(lower: string, text: string): boolean;
  apply(text: string): string;
}

export function anyOf(...cues: string[]): SecretRule["isCued"] {
  return (lower) => cues.some((cue) => lower.includes(cue));
}
