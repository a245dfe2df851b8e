/** Tells a secret from what else stands in its place: a word, a variable, a path, an expression. */
import { REDACTED } from "./rule.ts";

/** `apiKey`, `API_KEY` and `api.key` are all "api" and "key". */
export function wordsOf(name: string): string[] {
  return (name.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+/g) ?? []).map((word) => word.toLowerCase());
}

/** Made of pronounceable words, as prose and identifiers are. */
export function isWordy(value: string): boolean {
  if (!/^[\p{L} _.,:?'-]+$/u.test(value)) return false;
  const words = wordsOf(value);
  const isOdd = (word: string): boolean => word.length > 16 || /[^aeiouy]{6}/.test(word);
  return !words.some(isOdd) && (words.length < 3 || words.join("").length >= words.length * 3);
}

/** Holds a stretch that a generator made, and not a person. */
export function looksRandom(value: string): boolean {
  return (value.match(/[A-Za-z0-9+/]{10,}/g) ?? []).some((run) => {
    const hasDigitInside = /[A-Za-z]\d+[A-Za-z]+\d|\d[A-Za-z]+\d+[A-Za-z]/.test(run.slice(0, 200));
    return (hasDigitInside && !run.includes("/")) || (/[A-Za-z]/.test(run) && !isWordy(run.replace(/[\d+/]+/g, " ")));
  });
}

const STAND_IN =
  /^(?:\$[({]|\$\d$|\$[A-Z_][A-Z0-9_]*(?![\w!#$%&*@])|\$env:|[#%]\{|\{\{|\{[A-Za-z_.[\]'"()]*\d?\}?$|<[^<>]*>$|<[a-z_-]+$|%(?:\w+%|\(\w+\)s|[sdv])$|[*•x.…_-]+$|your[ _-]|(?:process\.env|import\.meta|os\.environ|env|secrets|vars?)[.[]|op:\/\/|arn:)/;

const KEYWORD =
  /^(?:true|false|null|none|nil|void|undefined|string|str|number|int|bool|boolean|required|optional|yes|no|on|off|\d{1,5})\W*$/i;

const PATH =
  /^(?:~|\.{0,2})(?:\/[a-z._][\w.@-]*|\/Users)+\/?$|^[a-z]+:\/\/|^[\w./-]+\.(?:[jt]sx?|py|rb|go|rs|md|json|ya?ml|toml|txt|pem|sh)(?::\d+)*$/;

/** Stands for a secret, or is plainly something else. In single quotes a `$` is only a character. */
export function isPlaceholder(value: string, quote = ""): boolean {
  if (value.length < 4 || value.startsWith(REDACTED.slice(0, -1))) return true;
  const start = value.slice(0, 200);
  const isVariable = quote !== "'" && /^\$[A-Za-z_][\w>-]*$/.test(start) && isWordy(start.replace(/[$>]|\d$/g, ""));
  return isVariable || STAND_IN.test(start) || KEYWORD.test(start) || (PATH.test(start) && !looksRandom(start));
}

/** A shell word, in quotes or not. */
export const SHELL_WORD = String.raw`(?:"[^"]{1,4000}"|'[^']{1,4000}'|["']?[^\s"'\x60]+)`;

/** For a word whose place already shows that it is a secret. */
export function withoutWord(word: string): string {
  const [, quote = "", value = word] = /^(["'])(.*)\1$/s.exec(word) ?? [];
  return isPlaceholder(value, quote) ? word : quote + REDACTED + quote;
}
