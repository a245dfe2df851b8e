import { redact } from "./redact.ts";
import { clip, oneLine } from "./text.ts";

/** Room for a secret that starts before the cut to be recognised whole. */
const SECRET_OVERHANG = 1000;

/** Outside text made fit to store: redacted, on one line, at most `max` characters. */
export function excerpt(text: string, max: number): string {
  return clip(oneLine(redact(text.slice(0, max * 2 + SECRET_OVERHANG))), max);
}
