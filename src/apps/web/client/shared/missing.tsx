import { Trouble } from "./parts.tsx";
import type { Answer } from "./polling.ts";

/** Why an answer is missing: it failed, or has not come yet. */
export function Missing({ answer: { data, error } }: { answer: Answer<unknown> }) {
  if (data !== undefined) return null;
  return error ? <Trouble>{error.message}</Trouble> : <p class="muted loading">Loading…</p>;
}
