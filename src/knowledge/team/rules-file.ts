/** The format of `.tidemark/rules.md`: each list item is a rule, which may end in "(pinned)" or "(paths: GLOB, GLOB)". */
import { join } from "node:path";
import { escapeMarkdown, type ListItem, type Markdown, unescapeMarkdown } from "../../lib/markdown.ts";
import { MAX_RULE_BYTES, type Rule, repositoryRuleId } from "../../model/rule.ts";

export type RuleDraft = Pick<Rule, "text"> & Partial<Pick<Rule, "paths" | "pinned">>;

export interface TeamRule extends Rule {
  /** Where its list item starts and ends in the file, from 1. */
  line: number;
  lastLine: number;
}

export function teamRulesPath(root: string): string {
  return join(root, ".tidemark", "rules.md");
}

const NOTE = /\((?:(pinned)|(pinned[,;] ?)?paths? ?:((?:`[^`]*`|[^()`])*?)([,;] ?pinned)?)\)[.:]?$/i;
const GLOB = /`([^`]+)`|((?:\{[^{}]*\}|[^\s,;`"'“”])+)/g;

/** Takes the notes off the end of an item, a lead-in or a heading. */
function splitNotes(written: string): Required<RuleDraft> {
  const draft = { text: written, paths: [] as string[], pinned: false };
  if (written.length > 4 * MAX_RULE_BYTES) return draft;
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

function ruleOf(item: ListItem): TeamRule {
  const above: string[] = [];
  for (let parent = item.parent; parent; parent = parent.parent) above.unshift(parent.text);
  const own = splitNotes(item.text);
  const parts = [...[...item.headings, item.leadIn ?? "", ...above].map(splitNotes), own];
  const text = unescapeMarkdown(own.text);
  return {
    id: repositoryRuleId("team", text),
    origin: "team",
    text,
    paths: parts.findLast(({ paths }) => paths.length > 0)?.paths ?? [],
    pinned: parts.some(({ pinned }) => pinned),
    line: item.line,
    lastLine: item.lastLine,
  };
}

export function teamRulesIn({ items }: Markdown): TeamRule[] {
  return items
    .filter(({ quoted }) => !quoted)
    .map(ruleOf)
    .filter(({ text }) => text !== "");
}
