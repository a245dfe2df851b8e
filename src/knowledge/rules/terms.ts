/** Turns text into search terms. It runs on every prompt, so it uses no regular expression and no word list. */

const STEM_LENGTH = 6;
/** From here on, scripts are written without spaces between words. */
const FIRST_UNSPACED = 0x2e80;

type CharKind = "lower" | "upper" | "digit" | "unspaced" | "gap";

function kindOf(code: number): CharKind {
  if (code >= 97 && code <= 122) return "lower";
  if (code >= 65 && code <= 90) return "upper";
  if (code >= 48 && code <= 57) return "digit";
  if (code >= 0xc0 && code < 0x2000) return "lower";
  const isPunctuation = code >= 0x3000 && code < 0x3040;
  return code >= FIRST_UNSPACED && code < 0xd800 && !isPunctuation ? "unspaced" : "gap";
}

function without(word: string, ending: string, least: number): string {
  return word.length - ending.length >= least && word.endsWith(ending) ? word.slice(0, -ending.length) : word;
}

/** "logs", "logged" and "logging" give "log"; "duplicate" and "duplication" give "duplic". */
export function stem(word: string): string {
  if (word.length < 3) return word;
  let base = word.endsWith("ss") || word.endsWith("us") ? word : without(word, "s", 2);
  const singular = base;
  base = without(without(without(base, "ing", 3), "ed", 3), "ly", 4);
  if (base === singular) base = without(without(without(base, "ment", 4), "ion", 5), "er", 4);
  base = without(base, "e", 3);
  const last = base.at(-1);
  if (last === "y") base = `${base.slice(0, -1)}i`;
  else if (base.length > 3 && last === base.at(-2)) base = base.slice(0, -1);
  return base.slice(0, STEM_LENGTH);
}

/** In `HTTPStatus` the last capital starts a word, and in `APIs` it does not. */
function startsWord(text: string, at: number): boolean {
  return kindOf(text.charCodeAt(at + 1)) === "lower" && text[at + 1] !== "s";
}

/** In the text's order. Identifiers are split: `getHTTPStatus` and `get_http_status` give the same three. */
export function termsOf(text: string): string[] {
  const terms: string[] = [];
  let start = 0;
  let previous: CharKind = "gap";
  for (let at = 0; at <= text.length; at++) {
    const kind = at < text.length ? kindOf(text.charCodeAt(at)) : "gap";
    const startsPart = kind === "upper" && (previous !== "upper" || startsWord(text, at));
    if (kind === "gap" || kind === "unspaced" || startsPart) {
      if (at - start > 1) terms.push(stem(text.slice(start, at).toLowerCase()));
      start = startsPart ? at : at + 1;
    }
    if (kind === "unspaced" && previous === "unspaced") terms.push(text.slice(at - 1, at + 1));
    previous = kind;
  }
  return terms;
}
