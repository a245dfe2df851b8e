/** Memories as a list for CLAUDE.md or AGENTS.md, and back. */
import { LANGUAGES } from "../../workspace/language.ts";
import { canonicalLanguage, cleanText, type Memory, SCOPES } from "./memory.ts";
import type { ScopeChoice } from "./placement.ts";

const UNIVERSAL = "Rules for every project";
const LANGUAGE = "Rules for ";

function headingOf({ scope, language }: Memory): string {
  return scope === "universal" ? UNIVERSAL : `${LANGUAGE}${scope === "language" ? language : "this project"}`;
}

/** Outside code, `<` could open a tag or a comment and `@` makes an agent read a file. */
function escapeRule(text: string): string {
  return outsideCode(text, (prose) => prose.replace(/[\\<]|(?<!\S)@/g, "\\$&"));
}

function unescapeRule(text: string): string {
  return outsideCode(text, (prose) => prose.replace(/\\([\\<@])/g, "$1"));
}

function outsideCode(text: string, change: (prose: string) => string): string {
  return text
    .split(/(`[^`]*`)/)
    .map((part, index) => (index % 2 === 0 ? change(part) : part))
    .join("");
}

export function toMarkdown(memories: Memory[]): string {
  const sorted = memories.toSorted((a, b) => SCOPES.indexOf(a.scope) - SCOPES.indexOf(b.scope));
  return [...Map.groupBy(sorted, headingOf)]
    .map(([heading, group]) => `## ${heading}\n\n${group.map(({ text }) => `- ${escapeRule(text)}\n`).join("")}`)
    .join("\n");
}

function scopeUnder(heading: string): ScopeChoice {
  const lower = cleanText(heading).toLowerCase();
  if (lower === UNIVERSAL.toLowerCase()) return { scope: "universal" };
  const language = lower.startsWith(LANGUAGE.toLowerCase()) ? canonicalLanguage(lower.slice(LANGUAGE.length)) : "";
  return LANGUAGES.includes(language) ? { language } : {};
}

export interface ListedRule extends ScopeChoice {
  text: string;
  line: number;
}

/** Front matter holds settings, such as a list of globs. Its first line tells it from a rule across the page. */
function frontMatterLength(lines: string[]): number {
  return lines[0] === "---" && /^[\w-]+:/.test(lines[1] ?? "") ? lines.indexOf("---", 1) + 1 : 0;
}

/** The trimmed lines, with front matter, code blocks and comments left blank. */
function proseLines(markdown: string): string[] {
  const lines = markdown.split("\n").map((line) => line.trim());
  const start = frontMatterLength(lines);
  let closes: ((line: string) => boolean) | undefined;
  return lines.map((line, index) => {
    if (index < start) return "";
    const fence = /^(?:`{3,}(?=[^`]*$)|~{3,})/.exec(line)?.[0];
    if (closes) closes = closes(line) ? undefined : closes;
    else if (fence) closes = (later) => later.startsWith(fence) && /^(?:`+|~+)$/.test(later);
    else if (!line.startsWith("<!--")) return line;
    else if (!line.includes("-->")) closes = (later) => later.includes("-->");
    return "";
  });
}

/** Every list item of the prose. Only the headings that `toMarkdown` writes set a scope. */
export function fromMarkdown(markdown: string): ListedRule[] {
  const rules: ListedRule[] = [];
  let choice: ScopeChoice = {};
  let open: ListedRule | undefined;
  for (const [index, line] of proseLines(markdown).entries()) {
    const heading = /^#{1,6}\s(.*)/s.exec(line)?.[1];
    const item = /^(?:[-*+•]|\d{1,9}[.)])\s(.*)/s.exec(line)?.[1];
    if (heading !== undefined || /^[-*_\s]*$/.test(line)) {
      if (heading !== undefined) choice = scopeUnder(heading);
      open = undefined;
    } else if (item !== undefined) {
      open = { ...choice, text: unescapeRule(item.trim()), line: index + 1 };
      rules.push(open);
    } else if (open) open.text += ` ${unescapeRule(line)}`;
  }
  return rules;
}
