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

export function withoutLinkTargets(markdown: string): string {
  return markdown.replace(/\]\( ?[^\s)]{1,300}\)/g, "]");
}

const MARKS = /\*\*(?=[^\s/*])|(?<=[^\s/*])\*\*|^[-|: ]{3,}$/gm;
/** Words that only announce what follows them. */
const LEAD_IN =
  /(?:^#{1,6} (?:Summary|Overview)(?: of (?:the )?changes)?:?|\bHere(?:['’]s| is) (?:(?:a|the) (?:\w+ )?summary\b[^\n.:]{0,60}|what (?:I|was) \w+):) ?\n(?=\s{0,9}\S)/gim;
/** A listing is matched too, so that its comments are not taken for headings. */
const HEADING = /^```.*?^```|^#{1,6} ([^\n]{1,200})/gms;

/** Without its line break, only a colon shows where a heading ends. */
function asLabel(whole: string, heading: string | undefined): string {
  return heading === undefined ? whole : heading.replace(/(?<![\s.:!?])\s?$/, ":");
}

/** Not `pathWithin`, which would tidy the path: in prose, its last slash and the punctuation after it must stay. */
function withRelativePaths(text: string, cwd: string): string {
  return text.replace(/(?<![^\s`"'([])(?:\/|[A-Z]:\\)[^\s`]+/g, (path) =>
    path.startsWith(cwd) && /^[\\/][\w.]/.test(path.slice(cwd.length)) ? path.slice(cwd.length + 1) : path,
  );
}

/** An agent's Markdown as one redacted line, without what only costs tokens there. Paths in `cwd` become relative. */
export function plainProse(markdown: string, max: number, cwd?: string | null): string {
  const bare = withoutLinkTargets(redactedEnds(markdown, max)).replace(MARKS, "").replace(LEAD_IN, "\n");
  const line = oneLine(bare.replace(HEADING, asLabel));
  return cwd ? withRelativePaths(line, cwd) : line;
}

const CONCLUDES = /^#{1,6} .{0,60}\b(?:summary|overview|verdict|conclusions?|answer|root cause|recommendations?)\b/im;
/** A line without words, a heading, or a label that ends in a colon. */
const LEADS_UP = /^\W*$|^#|^[^.]*$(?<=:\**)/;

/**
 * A report from its conclusion or else its first heading on, since what comes before is only "I now have what I need".
 * It ends before any listing, and before the lines that lead up to that. Empty if it has nothing else.
 */
export function gistOf(report: string): string {
  const start = CONCLUDES.exec(report.slice(0, 20_000))?.index ?? report.slice(0, 400).indexOf("\n#") + 1;
  const gist = report.slice(start).replace(/^#+ \w+\n/, "");
  const listing = gist.search(/\n(?:```|\|)/);
  if (listing <= 0) return gist;
  const lines = gist.slice(0, listing).split("\n");
  return lines.slice(0, lines.findLastIndex((line) => !LEADS_UP.test(line)) + 1).join("\n");
}
