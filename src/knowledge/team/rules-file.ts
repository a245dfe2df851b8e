/** The format of `.tidemark/rules.md`: each list item is a rule, which may end in "(pinned)" or "(paths: GLOB, GLOB)". */
import { escapeMarkdown, type ListItem, type Markdown, unescapeMarkdown } from "../../lib/markdown.ts";
import { meaningOf } from "../../lib/markdown-rules.ts";
import { MAX_RULE_BYTES, type Rule, repositoryRuleId } from "../../model/rule.ts";

export type RuleDraft = Pick<Rule, "text"> & Partial<Pick<Rule, "paths" | "pinned">>;

export interface TeamRule extends Rule {
  /** Where its list item starts and ends in the file, from 1. */
  line: number;
  lastLine: number;
}

const NOTE = /\((?:(pinned)|(pinned[,;] ?)?paths? ?:((?:`[^`]*`|[^()`])*?)([,;] ?pinned)?)\)[.:]?$/i;
const COMMENT = /`[^`]*`|(?<!\\)<!--.*?-->/g;
const GLOB = /`([^`]+)`|((?:\{[^{}]*\}|[^\s,;`"'“”])+)/g;

/** Takes the notes off the end of an item, a lead-in or a heading. */
function splitNotes(written: string): Required<RuleDraft> {
  const draft = { text: written, paths: [] as string[], pinned: false };
  if (written.length > 4 * MAX_RULE_BYTES) return draft;
  draft.text = written.replace(COMMENT, (match) => (match.startsWith("`") ? match : "")).trim();
  for (let note = NOTE.exec(draft.text); note; note = NOTE.exec(draft.text)) {
    draft.text = draft.text.slice(0, note.index).trimEnd();
    draft.pinned ||= Boolean(note[1] ?? note[2] ?? note[4]);
    draft.paths.push(...[...(note[3] ?? "").matchAll(GLOB)].map(([, quoted, bare]) => quoted ?? bare ?? ""));
  }
  return draft;
}

export function formatTeamRule({ text, paths = [], pinned }: RuleDraft): string {
  const where = paths.length > 0 ? ` (paths: ${paths.map((path) => `\`${path}\``).join(", ")})` : "";
  return `- ${escapeMarkdown(text)}${where}${pinned ? " (pinned)" : ""}`;
}

/** An item's own notes and those above it. The innermost paths hold. */
export function notesOf(item: ListItem): Pick<Rule, "paths" | "pinned"> {
  const above: string[] = [];
  for (let parent = item.parent; parent; parent = parent.parent) above.unshift(parent.text);
  const parts = [...item.headings, item.leadIn ?? "", ...above, item.text].map(splitNotes);
  return {
    paths: parts.findLast(({ paths }) => paths.length > 0)?.paths ?? [],
    pinned: parts.some(({ pinned }) => pinned),
  };
}

/** The words of an item, a lead-in or a heading: unescaped, and with no notes or comments. */
export function withoutNotes(written: string): string {
  return unescapeMarkdown(splitNotes(written).text);
}

export function teamRulesIn({ items }: Markdown): TeamRule[] {
  return items.flatMap((item): TeamRule[] => {
    const text = meaningOf(item, withoutNotes)?.text;
    if (!text || text.startsWith("~~")) return [];
    const { line, lastLine } = item;
    return [{ id: repositoryRuleId("team", text), origin: "team", text, ...notesOf(item), line, lastLine }];
  });
}
