/** The one door to the Markdown parser. It is slow to load, so a hook reaches this file only through `await import()`. */
import MarkdownIt from "markdown-it";
import { UserError } from "./errors.ts";
import { oneLine } from "./text.ts";

export const MAX_MARKDOWN_LINES = 50_000;
/** Real files take about two steps a line. Some runs of unfinished quotes take as many as they have lines. */
const STEPS_PER_LINE = 40;

export interface MarkdownBlock {
  kind: "heading" | "paragraph" | "code" | "html" | "row";
  /** As written, with inline marks such as backticks, and without list or quote marks. A row's cells are joined by `|`. */
  text: string;
  /** Its first and last line, from 1. */
  line: number;
  lastLine: number;
  /** The headings above it, the outermost first. */
  headings: string[];
  quoted: boolean;
  /** For code: it stands between fences, and is not merely indented. */
  fenced: boolean;
  /** The innermost list item that holds it. */
  item?: ListItem;
}

export interface ListItem {
  /** Its own paragraphs on one line, without the lists and code that it holds. */
  text: string;
  line: number;
  /** The last line of all that it holds, which may be a blank one. */
  lastLine: number;
  headings: string[];
  quoted: boolean;
  /** The paragraph just before its outermost list, such as "Don't:". */
  leadIn?: string;
  parent?: ListItem;
  children: ListItem[];
}

export interface Markdown {
  /** Both in the order of the text. */
  blocks: MarkdownBlock[];
  items: ListItem[];
}

type Token = ReturnType<InstanceType<typeof MarkdownIt>["parse"]>[number];

/** Front matter holds settings. Its first line tells it from a rule across the page. */
function withoutFrontMatter(lines: string[]): string[] {
  const hasSettings = lines[0]?.trimEnd() === "---" && /^[\w-]+:/.test(lines[1] ?? "");
  const end = hasSettings ? lines.findIndex((line, index) => index > 0 && line.trimEnd() === "---") : -1;
  return lines.map((line, index) => (index <= end ? "" : line));
}

function tokensOf(text: string, name: string): Token[] {
  const lines = text.split(/\r\n?|\n/, MAX_MARKDOWN_LINES + 1);
  if (lines.length > MAX_MARKDOWN_LINES)
    throw new UserError(`${name}: over the limit of ${MAX_MARKDOWN_LINES} lines. Shorten or split the file.`);
  const parser = new MarkdownIt("commonmark").enable("table");
  parser.core.ruler.disable(["inline", "text_join"]);
  let steps = (lines.length + 100) * STEPS_PER_LINE;
  const countStep = (): boolean => {
    if (--steps > 0) return false;
    throw new UserError(`${name}: its quotes and lists are too tangled to read. Simplify them.`);
  };
  parser.block.ruler.before("table", "steps", countStep, { alt: ["paragraph", "reference", "blockquote", "list"] });
  // A word processor's bullets are list marks too.
  const source = withoutFrontMatter(lines).map((line) => line.replace(/^([ \t]*)(?:•\s|[-*+]\u00a0)/, "$1- "));
  return parser.parse(source.join("\n"), {});
}

/** Reads CommonMark with tables, in time that is linear in the text. `name` is the file's, for an error past a limit. */
export function parseMarkdown(text: string, name: string): Markdown {
  const tokens = tokensOf(text, name);
  const { blocks, items }: Markdown = { blocks: [], items: [] };
  let outline: { level: string; text: string }[] = [];
  let headings: string[] = [];
  let quotes = 0;
  let item: ListItem | undefined;
  let leadIn: string | undefined;
  for (const [index, { type, tag, map, content }] of tokens.entries()) {
    const place = { line: (map?.[0] ?? 0) + 1, lastLine: map?.[1] ?? 0, headings, quoted: quotes > 0 };
    const add = (kind: MarkdownBlock["kind"], text: string): void =>
      void blocks.push({ kind, text, ...place, fenced: type === "fence", item });
    const inline = tokens[index + 1]?.content ?? "";
    switch (type) {
      case "heading_open":
        outline = [...outline.filter(({ level }) => level < tag), { level: tag, text: oneLine(inline) }];
        headings = outline.map((heading) => heading.text);
        add("heading", inline);
        break;
      case "paragraph_open":
        add("paragraph", inline);
        if (item) item.text += (item.text && " ") + oneLine(inline);
        break;
      case "fence":
      case "code_block":
        add("code", content);
        break;
      case "html_block":
        add("html", content);
        break;
      case "tr_open":
        add("row", "");
        break;
      case "th_open":
      case "td_open":
        (blocks.at(-1) as MarkdownBlock).text += `${inline} | `;
        break;
      case "blockquote_open":
      case "blockquote_close":
        quotes += type === "blockquote_open" ? 1 : -1;
        break;
      case "bullet_list_open":
      case "ordered_list_open": {
        const before = blocks.at(-1);
        // Another bullet sign starts a new list for the parser, but not for a reader.
        if (!item && !before?.item) leadIn = before?.kind === "paragraph" ? oneLine(before.text) : undefined;
        break;
      }
      case "list_item_open":
        item = { text: "", ...place, leadIn, parent: item, children: [] };
        item.parent?.children.push(item);
        items.push(item);
        break;
      case "list_item_close":
        item = item?.parent;
        break;
    }
  }
  return { blocks, items };
}

function outsideCode(text: string, change: (prose: string) => string): string {
  return text
    .split(/(`[^`]*`)/)
    .map((part, index) => (index % 2 === 0 ? change(part) : part))
    .join("");
}

/** One line of text as a list item's. Outside code, `<` could open a tag or a comment and `@` makes an agent read a file. */
export function escapeMarkdown(text: string): string {
  return outsideCode(text, (prose) => prose.replace(/[\\<]|(?<!\S)@/g, "\\$&"))
    .replace(/^(?:[>[]|#+(?= |$)|[-+*](?= |$)|[-_*](?=[-_* ]+$)|~~~|```)/, "\\$&")
    .replace(/^(\d+)([.)](?: |$))/, "$1\\$2");
}

/** Undoes `escapeMarkdown`. Other backslashes stay, as in a Windows path or a regular expression. */
export function unescapeMarkdown(text: string): string {
  const opened = text.replace(/^\\([-+*_>[#~`])/, "$1").replace(/^(\d+)\\([.)])/, "$1$2");
  return outsideCode(opened, (prose) => prose.replace(/\\([\\<@])/g, "$1"));
}
