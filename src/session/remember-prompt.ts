/** Reads the two prompts that are commands to tidemark: `remember: TEXT`, and `remember` alone. */
import { fingerprint } from "../lib/text.ts";

/** Indented further, it is a quotation. */
const OPENING = /^(?:[ \t]{0,80}\r?\n){0,20} {0,3}remember(?:[ \t]?[:：]|[.!]?\s{0,80}$)/i;
const BULLET = /^(?:[-*•]|\d{1,2}[.)])\s+/;
const PASTE = /^(?:```|~~~|>|<(?!private>)[a-z][\w-]*[ >]|\[Pasted|[$#{] )/i;
const ONLY_POINTS = /^(?:this|that|it)?[\s.!:]*$/i;
/** A line that ends so was wrapped, not finished. */
const GOES_ON = /(?:[,;]|\b(?:and|or|but|not|the|an?|to|of|in|for|with|use|before|after|when|unless|always|never))$/i;
/** "… Now fix the build" is today's task. */
const NEXT_TASK = /(?<=[.!;])\s+(?:(?:and |ok,? |so )?now\b|(?:can|could) you\b|let's\b|go ahead\b).*/i;
const TEMPORARY =
  /\b(?:for now|right now|for the (?:moment|time being)|at the moment|this once|this time|today|tonight|this week|temporar(?:il)?y(?! (?:files?|director|folder|table|var))|(?:not|don't|do not)\b.{0,60}\byet|(?:for|in|during) this (?:one|pr|task|change|commit|session|chat|conversation|ticket|issue)|until (?:I say|further notice|tomorrow)|vorerst|erst ?mal|por ahora|por enquanto|pour l.instant|per ora)\b|пока что|[暂暫][时時]|とりあえず|今回は|일단/i;

/** Past this, the opening word may well belong to a pasted document. */
const TYPED_LINES = 12;
const TYPED_LENGTH = 2000;

export interface StatedRule {
  text: string;
  /** Why it has to be confirmed before it holds. */
  doubt?: "temporary" | "question" | "pasted";
}

export function opensWithRemember(prompt: string): boolean {
  return OPENING.test(prompt);
}

/** It accepts what was last shown. */
export function isBareRemember(prompt: string): boolean {
  const opening = OPENING.exec(prompt)?.[0];
  return opening !== undefined && prompt.slice(opening.length).trim() === "";
}

/** The first line, or each item of the list that it introduces, and what the prompt says after that. */
function readRules(lines: string[]): { texts: string[]; after: string[] } {
  const leadIn = lines[0]?.endsWith(":") && BULLET.test(lines[1] ?? "") ? lines[0] : undefined;
  const rest = leadIn ? lines.slice(1) : lines;
  const isList = BULLET.test(rest[0] ?? "");
  const texts: string[] = [];
  let taken = 0;
  for (const line of rest.slice(0, TYPED_LINES)) {
    const last = texts.at(-1);
    if (line === "") break;
    if (last === undefined || (isList && BULLET.test(line))) texts.push(line.replace(BULLET, ""));
    else if (GOES_ON.test(last) && !PASTE.test(line)) texts.push(`${texts.pop()} ${line}`);
    else break;
    taken++;
  }
  const tasks = leadIn ? [] : texts.flatMap((text) => NEXT_TASK.exec(text)?.[0] ?? []);
  return {
    texts: texts.map((text) => (leadIn ? `${leadIn} ${text}` : text.replace(NEXT_TASK, ""))),
    after: [...tasks, ...rest.slice(taken)],
  };
}

/** "remember: use pnpm\nNow fix the build" gives "use pnpm". Any other prompt gives none. */
export function statedRules(prompt: string): StatedRule[] {
  const opening = OPENING.exec(prompt)?.[0];
  if (opening === undefined) return [];
  const body = prompt.slice(opening.length).trim();
  const lines = body.slice(0, 2 * TYPED_LENGTH).split(/\r\n?|\n/);
  const isLong = lines.length > TYPED_LINES || body.length > TYPED_LENGTH;
  return readRules(lines.slice(0, TYPED_LINES).map((line) => line.trim()))
    .texts.filter((text) => !PASTE.test(text) && !ONLY_POINTS.test(text))
    .map((text) => {
      if (TEMPORARY.test(text.replaceAll("’", "'"))) return { text, doubt: "temporary" };
      if (text.endsWith("?")) return { text, doubt: "question" };
      return { text, doubt: isLong ? "pasted" : undefined };
    });
}

/** The prompt less the rules that it stores at once: "remember" alone, where it says nothing else. */
export function withoutStatedRules(prompt: string): string {
  const rules = statedRules(prompt);
  if (rules.length === 0 || rules.some(({ doubt }) => doubt)) return prompt;
  const lines = prompt
    .replace(OPENING, "")
    .trim()
    .split(/\r\n?|\n/);
  return (
    readRules(lines.map((line) => line.trim()))
      .after.join("\n")
      .trim() || "remember"
  );
}

/** The prompt hook files this with the rule, so that the same prompt is not counted again from the transcript. */
export function statedHash(session: string, { text }: StatedRule): string {
  return `stated:${fingerprint(`${session}\n${text}`)}`;
}
