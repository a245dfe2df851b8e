/** Memories as a list for CLAUDE.md or AGENTS.md, and back. Paths and pins are written as in the team's file. */
import { type ListItem, type MarkdownBlock, parseMarkdown } from "../../lib/markdown.ts";
import { meaningOf } from "../../lib/markdown-rules.ts";
import { withoutPrivate } from "../../lib/redact.ts";
import { oneLine, stripColour } from "../../lib/text.ts";
import { LANGUAGES } from "../../workspace/language.ts";
import { canonicalLanguage, cleanText, type Memory, SCOPES } from "../memory/memory.ts";
import { formatTeamRule, notesOf, withoutNotes } from "../team/rules-file.ts";
import type { RuleChoice } from "./decisions.ts";

const HEADING = /^rules for (.+)/;
/** A paragraph that gives an order. */
const ORDER = /(?:^|[.!:] )[*_]{0,2}(?:always|never|do not|don['’]t|you must|avoid)\b/i;
const EXCEPTION = /^\W{0,4}(?:until|unless|except|without|only (?:if|when))\b/i;

function headingOf({ scope, language }: Memory): string {
  return `Rules for ${{ universal: "every project", language, project: "this project" }[scope]}`;
}

export function toMarkdown(memories: Memory[]): string {
  const sorted = memories.toSorted((a, b) => SCOPES.indexOf(a.scope) - SCOPES.indexOf(b.scope));
  return [...Map.groupBy(sorted, headingOf)]
    .map(([heading, group]) => `## ${heading}\n\n${group.map((memory) => `${formatTeamRule(memory)}\n`).join("")}`)
    .join("\n");
}

/** Only the headings that `toMarkdown` writes set a scope. */
function scopeUnder(heading: string): RuleChoice | undefined {
  const named = canonicalLanguage(HEADING.exec(cleanText(heading).toLowerCase())?.[1] ?? "");
  if (named === "every project") return { scope: "universal" };
  if (named === "this project") return {};
  return LANGUAGES.includes(named) ? { language: named } : undefined;
}

/** The globs that an agent's rule file limits itself to. Cursor's are not valid YAML, so no YAML parser reads them. */
function frontMatterPaths(markdown: string): string[] {
  const settings = /^---[ \t]*\n([\w-]+:.{0,10000}?)\n---/s.exec(markdown)?.[1] ?? "";
  if (/^alwaysApply: *true/m.test(settings)) return [];
  const value = /^(?:paths|globs|applyTo):(.*(?:\n[ \t]*- .*)*)/m.exec(settings)?.[1] ?? "";
  const globs = value.replace(/^\s*\[|\]\s*$|^\s*- | #.*|["']/gm, "").match(/(?:\{[^{}]*\}|[^,\s])+/g) ?? [];
  return globs.filter((glob) => glob !== "**" && glob !== "**/*");
}

/** The items that are not whole without something else: a code block inside, or an "Unless …" after their list. */
function incompleteItems(blocks: MarkdownBlock[]): Map<ListItem, string> {
  const endings = new Map<ListItem, string>();
  let list: ListItem[] = [];
  for (const { kind, item, text } of blocks) {
    if (item) {
      list.push(item);
      if (kind === "code") endings.set(item, "");
      continue;
    }
    if (kind === "paragraph" && EXCEPTION.test(text)) for (const each of list) endings.set(each, ` (${oneLine(text)})`);
    list = [];
  }
  return endings;
}

export interface ListedRule extends RuleChoice {
  text: string;
  line: number;
  doubtful: boolean;
}

/** Every list item of the prose, and the paragraphs that seem to hold a rule too. */
export function fromMarkdown(
  markdown: string,
  name: string,
): { rules: ListedRule[]; left_out: { line: number; reason: string }[] } {
  // As pasted from a terminal or a web page.
  const typed = stripColour(markdown).replaceAll("\0", "").replaceAll("\u00a0", " ");
  const { items, blocks } = parseMarkdown(withoutPrivate(typed), name);
  const filePaths = frontMatterPaths(markdown);
  const endings = incompleteItems(blocks);
  const clean = (text: string): string => (scopeUnder(text) ? "" : withoutNotes(text));
  const rules = items.flatMap((item) => {
    const meaning = meaningOf(item, clean);
    const { paths, pinned } = notesOf(item);
    const scope = item.headings.map(scopeUnder).findLast(Boolean);
    if (!meaning) return [];
    const [text, doubtful] = [meaning.text + (endings.get(item) ?? ""), meaning.doubtful || endings.has(item)];
    return { ...scope, text, doubtful, paths: paths.length > 0 ? paths : filePaths, pinned, line: item.line };
  });
  const introducesList = (index: number): boolean =>
    blocks[index + 1]?.item !== undefined && /:\W{0,2}$/.test(blocks[index]?.text ?? "");
  const orders = blocks.filter(
    ({ kind, item, text }, index) => kind === "paragraph" && !item && ORDER.test(text) && !introducesList(index),
  );
  return { rules, left_out: orders.map(({ line }) => ({ line, reason: "it gives an order, but is no list item." })) };
}
