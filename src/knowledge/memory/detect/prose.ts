/** A sentence that the user typed, with its place in the prompt. */
export interface Sentence {
  text: string;
  start: number;
  end: number;
  /** For a list item, the line that introduces the list ("" when there is none). */
  listIntro?: string;
}

/** People type before or after what they paste, so only both ends of a long prompt are read. */
const LINES_AT_EACH_END = 40;
const LONGEST_LINE = 10_000;

const SUMMARY =
  /^\s*(?:This session is being continued from|Another language model started to solve|Caveat: The messages below|Base directory for this skill:|Your task is to create a detailed summary|# AGENTS\.md instructions|(?:Stop|\w{1,20}) hook feedback:|\[Request interrupted)/;
/** Its arguments steer that one command. */
const SLASH_COMMAND = /^\s{0,20}\/[a-z][\w:-]{0,80}(?:\s|$)/i;
const FENCE = /^(?:`{3,}(?!.*`)|~{3,}|"""$)/;
const OPENING_TAG = /^<([a-z][\w-]{0,60})(?:\s[^<>]{0,300})?>/i;
const BULLET = /^(?:[-*•]|\d{1,2}[.)]|[a-z]\))\s+(?:\[[ x]\]\s+)?/;
const OUTPUT =
  /^(?:[>$%#|+@❯⎿⏺●│┃╭╰├└✓✗✔✘⚠{}<](?:\s|$)|>|#{2,6} |\/[/*]|\[[^\]]{1,40}\]:? |\d{2,4}[-/:]\d\d[-/:]\d\d|at \S+ \(|\S{1,200}:\d+[:\s]|\d+\s*[|→]|(?:npm )?(?:ERROR|ERR!|WARN|WARNING|INFO|DEBUG|FAIL|PASS)\b|\w{0,30}(?:[Ee]rror|[Ww]arning|Exception|hint|fatal|remote|help)(?:\[\w+\])?:|"[\w-]+":)/;

interface Line {
  text: string;
  start: number;
}

/** The lines outside code fences; one that never closes runs to the end. The prompt hook cannot afford a Markdown parser. */
function* unfencedLines(prompt: string): Generator<Line> {
  let fence: string | undefined;
  for (let at = 0; at < prompt.length; ) {
    const newline = prompt.indexOf("\n", at);
    const end = newline < 0 ? prompt.length : newline;
    const raw = prompt.slice(at, end);
    const text = raw.trim();
    const start = at + raw.length - raw.trimStart().length;
    at = end + 1;
    if (fence) {
      if (text.startsWith(fence)) fence = undefined;
      continue;
    }
    fence = FENCE.exec(text.slice(0, 200))?.[0];
    if (!fence && text && !/^(?: {4}|\t)(?!\s{0,12}(?:[-*•]|\d\.) )/.test(raw)) yield { text, start };
  }
}

/** Blanks `<tag>…</tag>` blocks, keeping offsets. `Array<string>` in the middle of a line is not a block. */
function withoutBlocks(prompt: string): string {
  const pieces: string[] = [];
  const unclosed = new Set<string>();
  let kept = 0;
  for (let at = prompt.indexOf("<"); at >= 0; at = prompt.indexOf("<", Math.max(at + 1, kept))) {
    const name = OPENING_TAG.exec(prompt.slice(at, at + 370))?.[1];
    if (!name) continue;
    const opensLine = at === kept || prompt[at - 1] === "\n";
    // Each failed search reads to the end, so their number is capped.
    const searchable = !unclosed.has(name) && unclosed.size < 20;
    const close = searchable ? prompt.indexOf(`</${name}`, at) : -1;
    if (close < 0 && !(opensLine && /[-_]|^memories$/.test(name))) {
      if (searchable) unclosed.add(name);
      continue;
    }
    // A paste's closing tag repeats the id of its opening one.
    const end = (close >= 0 && prompt.indexOf(">", close) + 1) || prompt.length;
    pieces.push(prompt.slice(kept, at), `${" ".repeat(end - at - 1)}\n`);
    kept = end;
  }
  return pieces.join("") + prompt.slice(kept);
}

function isTyped({ text }: Line): boolean {
  if (text.length > LONGEST_LINE || OUTPUT.test(text.replace(/^\[Image #\d+\]/, ""))) return false;
  return !/^[{}]| [{}]$|\);$|\S {4,}\S/.test(text) && !/^["“].*["”]$/.test(text);
}

/** Splits at `pattern`, except inside backticks and double quotes. Yields offsets. */
export function* splitOutsideQuotes(text: string, pattern: RegExp): Generator<[start: number, end: number]> {
  let start = 0;
  for (const match of maskQuotes(text).matchAll(pattern)) {
    yield [start, match.index];
    start = match.index + match[0].length;
  }
  yield [start, text.length];
}

/** Hides quoted words behind underscores of the same length: they are mentioned, not said. */
export function maskQuotes(text: string): string {
  return text.replace(/`[^`]{1,300}`|"[^"]{1,300}"|“[^“”]{1,300}”/g, (quoted) => `"${"_".repeat(quoted.length - 2)}"`);
}

/** The sentences of a prompt, without pasted output, code, quotations, slash commands and host blocks. */
export function typedSentences(prompt: string): Sentence[] {
  if (SUMMARY.test(prompt.slice(0, 200)) || SLASH_COMMAND.test(prompt)) return [];
  const lines = [...unfencedLines(withoutBlocks(prompt))];
  lines.splice(LINES_AT_EACH_END, Math.max(0, lines.length - 2 * LINES_AT_EACH_END));

  const sentences: Sentence[] = [];
  let intro = "";
  for (const line of lines.filter(isTyped)) {
    const bullet = BULLET.exec(line.text)?.[0].length ?? 0;
    const body = line.text.slice(bullet);
    for (const [from, to] of splitOutsideQuotes(body, /(?<=[.!?…])(?<!\/\.\.\.|\b(?:e\.g|i\.e|etc|vs)\.)\s+/g)) {
      const text = body.slice(from, to);
      if (!/[a-z\u0370-\u1fff\u3040-\ud7af]/i.test(text)) continue;
      const start = line.start + bullet + from;
      sentences.push({ text, start, end: start + text.length, listIntro: bullet ? intro : undefined });
      if (!bullet) intro = text;
    }
  }
  return sentences;
}
