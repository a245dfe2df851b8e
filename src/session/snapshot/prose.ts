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

const CONCLUDES = /^#{1,6} .{0,60}\b(?:summary|overview|verdict|conclusions?|answer|root cause|recommendations?)\b/im;

/**
 * A report from its conclusion or else its first heading on, since what comes before is only "I now have what I need".
 * It ends before any listing.
 */
export function gistOf(report: string): string {
  const start = CONCLUDES.exec(report.slice(0, 20_000))?.index ?? report.slice(0, 400).indexOf("\n#") + 1;
  const gist = report.slice(start).replace(/^#+ \w+\n/, "");
  const listing = gist.search(/\n(?:#.*\s+)?(?:```|\|)/);
  return listing > 0 ? gist.slice(0, listing) : gist;
}
