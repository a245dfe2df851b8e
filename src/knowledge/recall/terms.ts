/** What the index and a query have to agree on. */

import { formsOf, isStopWord } from "./english.ts";

export const MAX_QUERY_LENGTH = 10_000;

/** Scripts that are written without spaces between words. */
const UNSPACED = /[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]/g;

/** Letters, digits and the characters outside ASCII that may be either. Slow Unicode classes stay off the query's path. */
const HAS_WORD = /[A-Za-z0-9\u00c0-\u1fff\u3040-\ud7ff\uf900-\uffdc]/;

/** A path, a file's name, `snake_case`, `a::b`, `camelCase`, `TypeError`, `--flag`, `E0382` or `c++`. */
const LOOKS_LIKE_CODE =
  /\w\/[\w.-]+\/\w|\w\w\.[a-z]|\w(?:_|::)\w|^[a-z]{2,}[A-Z]|[a-z][A-Z][a-z]+[A-Z]|[a-z](?:Error|Exception)|^--\w|[A-Za-z]\d{3}|^\w(?:\+\+|#)$/;

export interface Term {
  /** As typed, in lower case. */
  text: string;
  /** For FTS5: only quoted strings, so that nothing typed is ever syntax. */
  match: string;
  /** A quoted phrase, a path or an identifier: passages that hold it come first. */
  exact: boolean;
  quoted: boolean;
}

/**
 * Gives each character of an unspaced script a token of its own; a word in it is then found as a phrase.
 * The tokenizer drops punctuation, so that of `c++` and `c#` is spelled out.
 */
function tokenizable(text: string): string {
  return text
    .replace(UNSPACED, " $& ")
    .replace(/\b([a-z])\+\+/gi, "$1plusplus ")
    .replace(/\b([a-z])#(?![a-z])/gi, "$1sharp ");
}

/**
 * The text, then the parts of its identifiers, so that "timeout" finds `TimeoutError`.
 * Removal needs the same result again, so a change here needs a migration.
 */
export function indexable(text: string): string {
  const identifiers = (text.match(/\w+/g) ?? []).filter((word) => /[a-z][A-Z]/.test(word));
  return `${tokenizable(text)} ${identifiers.join(" ").replace(/([a-z])([A-Z])/g, "$1 $2")}`;
}

function phrase(text: string): string {
  return `"${tokenizable(text).replaceAll('"', " ")}"`;
}

export function phraseTerm(words: string): Term {
  const text = words.toLowerCase().replace(/\s+/g, " ").trim();
  return { text, match: phrase(text), exact: true, quoted: true };
}

function wordTerm(typed: string): Term {
  const word = typed.replace(/^[(['`*]{1,3}|[)\]'`*?!.,:;]{1,4}$/g, "").replace(/'s$/i, "");
  const text = word.toLowerCase();
  const match = typed.endsWith("*") ? `${phrase(text)}*` : formsOf(text).map(phrase).join(" OR ");
  return { text, match, exact: LOOKS_LIKE_CODE.test(word), quoted: false };
}

/** Curly quotes become straight, and what SQLite cannot take goes. */
export function cleanQuery(query: string): string {
  return query.toWellFormed().replaceAll("\0", " ").replace(/[“”]/g, '"').replace(/[‘’]/g, "'");
}

/** Each word, or each run of words in double quotes, is one term. `migr*` finds every word that starts so. */
export function wordsOf(query: string): Term[] {
  const parts = cleanQuery(query).split('"');
  return parts
    .flatMap((part, index) =>
      index % 2 === 1 && index < parts.length - 1 ? phraseTerm(part) : part.split(/[\s,—]+/).map(wordTerm),
    )
    .filter(({ text }) => HAS_WORD.test(text));
}

export function isTelling({ text, quoted }: Term): boolean {
  return quoted || !isStopWord(text);
}

export function distinctTerms(terms: Term[]): Term[] {
  return [...new Map(terms.map((term) => [term.match, term])).values()];
}

/** The words of a query without its stop words, unless it has no others. */
export function termsOf(query: string): Term[] {
  const words = distinctTerms(wordsOf(query));
  return words.some(isTelling) ? words.filter(isTelling) : words;
}

/** What to look for when no passage holds `term`: a path without its line number, or the words of a compound. */
export function looserTerms({ text, exact, quoted }: Term): Term[] {
  if (exact && !quoted) return /:\d+$/.test(text) ? [phraseTerm(text.replace(/(?::\d+){1,2}$/, ""))] : [];
  return /[ /-]/.test(text) ? wordsOf(text.replace(/[/-]/g, " ")).filter(isTelling) : [];
}
