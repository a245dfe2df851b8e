/** Finds `<!-- L2-REINJECT: rank=1, content="..." -->` markers in a rule file. */
import type { Markdown } from "../../lib/markdown.ts";
import { type Rule, repositoryRuleId } from "../../model/rule.ts";

export const MARKER_TAG = "L2-REINJECT";
const MAX_MARKER_LENGTH = 4000;
const OPENING_QUOTES = "\"'“„";
const CLOSING_QUOTES = "\"'”“";

export interface Marker extends Rule {
  /** Lower ranks are told first. */
  rank: number;
}

/** Each marker with its line; one that cannot be read is undefined. The bare tag in prose, and code, are no markers. */
export function* markersIn(text: string, { blocks }: Markdown): Generator<{ marker?: Marker; line: number }> {
  const fences = blocks.filter(({ kind, fenced }) => kind === "code" && fenced);
  let [line, lineEnd, fence] = [0, -1, 0];
  for (let at = text.indexOf(MARKER_TAG); at !== -1; at = text.indexOf(MARKER_TAG, at + MARKER_TAG.length)) {
    for (; lineEnd < at; line++) lineEnd = (text.indexOf("\n", lineEnd + 1) + 1 || Infinity) - 1;
    while ((fences[fence]?.lastLine ?? Infinity) < line) fence++;
    const before = text.slice(Math.max(0, at - 40), at).trimEnd();
    if ((fences[fence]?.line ?? Infinity) <= line || !before.endsWith("<!--") || before.endsWith("`<!--")) continue;
    const rest = text.slice(at + MARKER_TAG.length, at + MAX_MARKER_LENGTH);
    yield { line, marker: rest.includes("-->") ? parseFields(rest.slice(0, rest.indexOf("-->"))) : undefined };
  }
}

/** What follows `name =`. */
function valueAfter(fields: string, name: string): string | undefined {
  const at = fields.indexOf(name);
  const rest = at === -1 ? "" : fields.slice(at + name.length).trimStart();
  return rest.startsWith("=") ? rest.slice(1).trimStart() : undefined;
}

function parseFields(fields: string): Marker | undefined {
  const quoted = valueAfter(fields, "content");
  const closer = quoted ? CLOSING_QUOTES[OPENING_QUOTES.indexOf(quoted.charAt(0))] : undefined;
  const end = quoted && closer ? quoted.lastIndexOf(closer) : 0;
  if (!quoted || end < 1) return undefined;
  const outside = fields.slice(0, fields.length - quoted.length) + quoted.slice(end + 1);
  const rank = Number.parseFloat(valueAfter(outside, "rank")?.replace('"', "") ?? "");
  const text = quoted.slice(1, end).trim();
  if (!Number.isFinite(rank) || text === "") return undefined;
  return { id: repositoryRuleId("marker", text), origin: "marker", text, paths: [], pinned: true, rank };
}
