/** Shortens what an agent or a person wrote, keeping the parts that carry the meaning. */
import { redact, withoutPrivate } from "../../lib/redact.ts";
import { clip, oneLine } from "../../lib/text.ts";

/** Room for a secret that straddles a cut to be recognised whole. */
const OVERHANG = 1000;

/** A text's start and end, where its point and its conclusion stand. */
export function bothEnds(text: string, max: number): string {
  if (text.length <= max) return text;
  const end = text.slice(-Math.floor(max / 3));
  return `${clip(text, max - end.length)} ${end.slice(end.indexOf(" ") + 1)}`.toWellFormed();
}

export function redactedStart(text: string, max: number): string {
  return redact(text.slice(0, max + OVERHANG)).slice(0, max);
}

/** Redacted, and cut in the middle where it is much longer than `max`. */
export function redactedEnds(text: string, max: number): string {
  const half = max + OVERHANG;
  if (text.length <= 2 * half) return redact(text);
  const keyless = withoutPrivate(text);
  if (keyless.length <= 2 * half) return redact(keyless);
  return `${redactedStart(keyless, max)}\n${redact(keyless.slice(-half)).slice(-max)}`;
}

/** An agent's Markdown as one redacted line, without the marks that only cost tokens there. */
export function plainProse(markdown: string, max: number): string {
  const bare = redactedEnds(markdown, max).replace(
    /\*\*(?=[^\s/*])|(?<=[^\s/*])\*\*|^#{1,6} |^[-|: ]{3,}$|\]\([^\s)]{1,300}\)/gm,
    (mark) => (mark.startsWith("]") ? "]" : ""),
  );
  return oneLine(bare);
}

/** A report from its first heading on: what comes before is only "I now have what I need". */
export function withoutPreamble(report: string): string {
  const heading = report.slice(0, 400).indexOf("\n#");
  return heading === -1 ? report : report.slice(heading + 1);
}
