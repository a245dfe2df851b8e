/** What the index and a query have to agree on. */

const MAX_TERMS = 12;
const MAX_QUERY_LENGTH = 1000;

/** Scripts that are written without spaces between words. */
const UNSPACED = /[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]/g;

/** Letters, digits and the characters outside ASCII that may be either. Slow Unicode classes stay off the query's path. */
const HAS_WORD = /[A-Za-z0-9\u00c0-\u1fff\u3040-\ud7ff\uf900-\uffdc]/;

const FILLER =
  " a about an and are as at be by did do does for from how i in is it of on or that the this to was we were what when where which why with you ";

export interface Term {
  /** As typed, in lower case. */
  text: string;
  /** For FTS5: one quoted string, so that nothing typed is ever syntax. */
  match: string;
}

/** Gives each character of an unspaced script a token of its own; a word in it is then found as a phrase. */
function spaced(text: string): string {
  return text.replace(UNSPACED, " $& ");
}

/** The text, then the parts of its identifiers, so that "timeout" finds `TimeoutError`. Removal needs the same result again. */
export function indexable(text: string): string {
  const identifiers = (text.match(/\w+/g) ?? []).filter((word) => /[a-z][A-Z]/.test(word));
  return `${spaced(text)} ${identifiers.join(" ").replace(/([a-z])([A-Z])/g, "$1 $2")}`;
}

/** Each word, or each run of words in double quotes, is one term. `migr*` finds every word that starts so. */
export function termsOf(query: string): Term[] {
  const cleaned = query.slice(0, MAX_QUERY_LENGTH).toWellFormed().replaceAll("\0", " ").toLowerCase();
  const typed = cleaned.split('"').flatMap((part, index) => (index % 2 === 1 ? part.trim() : part.split(/\s+/)));
  const words = [...new Set(typed)].filter((word) => HAS_WORD.test(word));
  const telling = words.filter((word) => !FILLER.includes(` ${word} `));
  return (telling.length > 0 ? telling : words).slice(0, MAX_TERMS).map((word) => ({
    text: word.replace(/^[('`*]{1,3}|[)'`*?!.,:;]{1,3}$/g, ""),
    match: `"${spaced(word)}"${word.endsWith("*") ? "*" : ""}`,
  }));
}
