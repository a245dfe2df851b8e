/** A name and its value, in any common syntax: code, config files, flags, markup and prose. */
import { PASSWORD, type Strength, strengthOf } from "./names.ts";
import { anyOf, REDACTED, type SecretRule } from "./rule.ts";
import { isPlaceholder, isWordy, looksRandom, wordsOf } from "./values.ts";

const NAME_END = String.raw`(?:${PASSWORD}|secret|token|pass|pwd?|key|cred|auth|pat|sig)[\w.-]{0,30}(?![\w-])`;
const CLOSING = String.raw`(?:\\?["'\x60]\]?|\*\*)?`;
const TYPE = String.raw`(?:\??: ?[&A-Za-z][\w<>[\]|.' ]{0,30}?| string)(?= ?=)`;

/** Each way to join a name to its value. */
const JOINTS = {
  // `name: X` with `value: Y` after it, in YAML, JSON, XML or a property list
  pair: String.raw`${CLOSING}[\s,]{1,40}\\?["']?\w{0,9}value\\?["']? ?[:=] ?|</key>\s{0,40}<string>`,
  sign: String.raw`${CLOSING}(?:${TYPE})?[ \t]{0,80}(?:=>|[:?]?=(?!=)|:(?!:)|：)(?:\*\*(?= ))?[ \t]{0,80}(?:(?:[|>][+-]?|\\)?\r?\n\s{0,80})?`,
  tag: String.raw`(?: [\w:]{1,20}="[^"\n]{0,80}"){0,3}>\s{0,40}(?:<!\[CDATA\[)?(?=[^<\n]{1,400}\s{0,40}</)`,
  argument: String.raw`(?:["'], ?|\()(?=["'])`,
  words: String.raw`${CLOSING}(?:(?: (?:for|of|on|to)(?: [\w@.'-]{1,40}){1,3}?)?(?: (?:is|was|ist|es|est)(?: now)?:?|:)| to| {1,40}\|)?[ \t]{1,40}(?:\\\r?\n\s{0,40})?`,
};
type Joint = keyof typeof JOINTS;

/** Unquoted, a value may hold `&`, `;` or `,`, unless another `name=` or command follows. */
const VALUE = String.raw`(?:[bru@](?=["']))?(?<quote>"""|'''|\\"|["'\x60“‘])(?<quoted>(?:\\[^\n]|[^\n\\]){0,4000}?)(?:\k<quote>|[”’])|["'\x60]?(?<bare>(?:(?!\\[nr"]|&&|[;&,][\w .-]{1,30}=|</)[^\s"'\x60]){1,4000})`;

interface Found {
  name: string;
  joint: Joint;
  /** What joins them, as written. */
  between: string;
  value: string;
  quote: string;
  /** A little of the text on either side. */
  before: string;
  after: string;
}

/** `getToken()`, `args[1]`, `Option<String>`, `&config.token`. */
function isExpression(value: string): boolean {
  const head = /^[&*!@:]?([A-Za-z_][\w.:?>-]*)(?:[([<{]|!?$)/.exec(value);
  const isPlain = head?.[0] === head?.[1] && !/\.|::|->/.test(value);
  const parts = (head?.[1] ?? "").replace(/64|256|\d\b/g, "").split(/[.:?>-]+/);
  if (head && !isPlain) return !/\d/.test(parts.join("")) && parts.some(isWordy);
  return /^[[({]/.test(value) && !looksRandom(value);
}

/** A plain word after a name is a secret only where it stands as in a config file. */
function isSecretWord({ name, between, value, quote, before, after }: Found, strength: Strength): boolean {
  const isAlone = wordsOf(name).length === 1 || name.includes(" ");
  const namesIt = /pass(?:word|wd)|secret|token|key|credential/i.test(value);
  const isVariable = !/[a-z]/.test(name) && !name.includes(" ");
  if (quote) {
    const isLabel = namesIt && /^[A-Z_]+$|^[A-Z].* |^password$/.test(value);
    return !isLabel && !(isAlone && /token|credentials$/i.test(name) && !isVariable && value.length < 16);
  }
  if (between === "=" && isVariable) return true;
  if (value.toLowerCase() === wordsOf(name).at(-1)) return false;
  if (/^[,;)]/.test(after) && !before.endsWith(";")) return false;
  if (/[A-Z_.]/.test(value) && (namesIt || /^[A-Z][a-z]+[A-Z]|\./.test(value))) return false;
  if (between === "=" || name.startsWith("-")) return between === "=" || strength === "password";
  const endsThere = /^[ \t]*(?:$|\r?\n|\\n|#)|^ [\w-]+: /.test(after);
  if (strength !== "password")
    return endsThere && !isAlone && !name.includes(" ") && between.includes(":") && /^[a-z-]{8,}$/.test(value);
  return (
    (endsThere || /^ and /.test(after) || !isAlone) && !/(?:ed|ing|ion|invalid|incorrect|empty|wrong)$/.test(value)
  );
}

/** With only a space or a verb between them, the value itself has to show what it is. */
function isSecretInProse({ name, value, quote, before, after }: Found, strength: Strength): boolean {
  if (strength !== "password")
    return (
      value.length >= 8 &&
      looksRandom(value) &&
      (strength === "secret" || (value.length >= 32 && !/^[0-9a-f-]+$/.test(value)))
    );
  // SQL, and .netrc
  if (quote === "'" && (name.endsWith("PASSWORD") || /^;/.test(after) || /with \w*$/i.test(before))) return true;
  if (/\b(?:login|machine) \S+\s+$/.test(before) && /\bmachine |^\s|\n/.test(before)) return true;
  const isTerm = /^(?:sha|md|argon|pbkdf|base|utf|aes|oauth)-?\d|^[\d.:/-]+$|^\d+-?[a-z]+$/i.test(value);
  return value.length >= 6 && !isTerm && !isWordy(value) && /\d|[!@#$%^&*]\w/.test(value) && !value.includes(" ");
}

function isSecret(found: Found, strength: Strength): boolean {
  const { name, joint, between, value, quote, before, after } = found;
  if (value.startsWith(" ") || isPlaceholder(value, quote) || (!quote && isExpression(value))) return false;
  if (joint === "words" && !name.startsWith("-")) return isSecretInProse(found, strength);
  if (joint === "argument")
    return (
      (between === "(" || /\(\s?["']$/.test(before)) &&
      (looksRandom(value) || (strength === "password" && !isWordy(value) && /^\w+$|\d/.test(value) && /\d/.test(value)))
    );
  if (strength === "maybe")
    return value.length >= 12 && !value.includes(" ") && looksRandom(value) && !value.includes(":");
  // On the next line there may as well be the next key, or the next sentence.
  if (joint === "sign" && between.includes("\n"))
    return quote
      ? !after.startsWith(":")
      : /^[ \t]*(?:$|\r?\n)/.test(after) &&
          !isWordy(value) &&
          !/^[\w.-]+(?:=[^=]|=?$(?<=[A-Z_]{4}=))|^[#-]|:$/.test(value);
  if (joint === "words" && value.startsWith("-")) return false;
  if (!isWordy(value))
    return /[\p{L}\d]/u.test(value) && (strength === "password" || !/ .* |^[\d.,]{1,9}[kKM%]?$/.test(value));
  return joint === "pair" || joint === "tag" || isSecretWord(found, strength);
}

/** The whole name that ends at `end`. "API key" is one name too. */
function nameBefore(text: string, start: number, end: number): string {
  const lead = text.slice(Math.max(0, start - 60), start);
  const from =
    /(?:\b(?:api|access|secret|private|auth|license|signing|encryption|master) )?(?:(?<!\\)[\w.-])*$/i.exec(
      lead,
    )?.[0] ?? "";
  return from + text.slice(start, end);
}

function withoutAssigned(text: string): string {
  const joints = Object.entries(JOINTS).map(([joint, source]) => `(?<${joint}>${source})`);
  const names = new RegExp(`(?<name>${NAME_END})(?:${joints.join("|")})`, "gi");
  const values = new RegExp(VALUE, "y");
  let [kept, from] = ["", 0];
  for (let match = names.exec(text); match; match = names.exec(text)) {
    const nameEnd = match.index + (match.groups?.name?.length ?? 0);
    const name = nameBefore(text, match.index, nameEnd);
    const strength = name.endsWith(".") ? undefined : strengthOf(name);
    values.lastIndex = names.lastIndex;
    const read = strength && values.exec(text);
    // What was taken for a joint may hold the next name.
    names.lastIndex = nameEnd;
    if (!strength || !read) continue;
    const { quote = "", quoted, bare = "" } = read.groups ?? {};
    const value = quoted ?? bare.slice(0, bare.length - (/[.,;:)\]}>]{0,8}$/.exec(bare.slice(-8))?.[0].length ?? 0));
    const start = read.index + read[0].length - (quoted === undefined ? bare.length : quoted.length + quote.length);
    const end = start + value.length;
    const found: Found = {
      name,
      joint: (Object.keys(JOINTS) as Joint[]).find((joint) => match?.groups?.[joint] !== undefined) ?? "words",
      between: text.slice(nameEnd, read.index),
      value,
      quote,
      before: text.slice(Math.max(0, nameEnd - name.length - 80), nameEnd - name.length),
      after: text.slice(end + quote.length, end + 40),
    };
    if (isSecret(found, strength)) {
      kept += text.slice(from, start) + REDACTED;
      from = end;
    }
    // A long value is read once, which keeps the time linear.
    if (from === end || (value.length > 200 && !quote)) names.lastIndex = end;
  }
  return kept + text.slice(from);
}

/** "tokens", "passes" and "author" are everyday words in a block. */
function endsAWord(lower: string, word: string): boolean {
  for (let at = lower.indexOf(word); at !== -1; at = lower.indexOf(word, at + 1)) {
    const next = lower[at + word.length] ?? "";
    if (next < "a" || next > "z" || lower.startsWith("value", at + word.length)) return true;
  }
  return false;
}

const WHOLE_WORDS = ["token", "pass", "pwd", "pw", "key", "auth", "_pat", "sig", "creds", "senha"];
const hasPart = anyOf(
  "secret",
  "passw",
  "passphrase",
  "passcode",
  "credential",
  "signature=",
  "de passe",
  "contraseña",
  "пароль",
  "密码",
  "パスワード",
  "비밀번호",
);

export const ASSIGNMENT_RULE: SecretRule = {
  isCued: (lower) => hasPart(lower) || WHOLE_WORDS.some((word) => endsAWord(lower, word)),
  apply: withoutAssigned,
};
