/** A name and its value, in any common syntax: code, config files, flags, markup and prose. */

import { type Found, isSecret, type Joint } from "./judge.ts";
import { PASSWORD, strengthOf } from "./names.ts";
import { anyOf, REDACTED, type SecretRule } from "./rule.ts";
import { isPlaceholder } from "./values.ts";

const NAME_END = String.raw`(?:${PASSWORD}|secret|token|pass|pwd?|key|cred|auth|pat|sig|psk|salt)[\w.-]{0,30}(?![\w-])`;
const CLOSING = String.raw`(?:\\?["'\x60]\]?|\*\*)?`;
const TYPE = String.raw`(?:\??: ?[&A-Za-z][\w<>[\]|.' ]{0,30}?| string)(?= ?=)`;

/** Each way to join a name to its value. */
const JOINTS: Record<Joint, string> = {
  // `name: X` with `value: Y` after it, in YAML, JSON, XML or a property list
  pair: String.raw`${CLOSING}[\s,{]{1,40}\\?["']?(?:\w{0,9}value|default)\\?["']? {0,20}[:=] ?|</key>\s{0,40}<string>`,
  sign: String.raw`${CLOSING}(?:${TYPE}| for \S{1,80}(?= =))?[ \t]{0,80}(?:=>|[:?]?=(?!=)|:(?!:)|：|(?:\|\||\?\?)(?= ["']))(?:\*\*(?= ))?[ \t]{0,80}(?:[&!]\w{1,20} )?(?:(?:[|>][+-]?|\\)?\r?\n\s{0,80})?`,
  tag: String.raw`"?(?: [\w:]{1,20}="[^"\n]{0,80}"){0,3}>\s{0,40}(?:<!\[CDATA\[)?(?=[^<\n]{1,400}\s{0,40}</)`,
  argument: String.raw`(?:["'], ?|\()(?=["'])`,
  words: String.raw`${CLOSING}(?:(?: (?:for|of|on|to)(?: [\w@.'-]{1,40}){1,3}?)?(?: (?:is|was|ist|es|est)(?: now)?:?|:)| to|'s| [-–→]| {1,40}\|)?[ \t]{1,40}(?:\\\r?\n\s{0,40})?`,
};

/** Unquoted, a value may hold `&`, `;` or `,`, unless another `name=` or command follows. */
const VALUE = String.raw`(?:[bruN@](?=["']))?(?<quote>"""|'''|\\"|["'\x60“‘])(?<quoted>(?:\\[^\n]|[^\n\\]){0,4000}?)(?:\k<quote>|[”’])|["'\x60]?(?<bare>(?:(?!\\[nr"]|&&|[;&,][\w .-]{1,30}=|</)[^\s"'\x60]){1,4000})`;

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

const WHOLE_WORDS = ["token", "pass", "pwd", "pw", "key", "auth", "_pat", "sig", "creds", "psk", "salt", "senha"];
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

/** A pair whose keys are in another order: `value: …` and then `name: DB_PASSWORD`, in one list item or object. */
export const VALUE_FIRST_RULE: SecretRule = {
  isCued: (lower) => lower.includes("value") && ASSIGNMENT_RULE.isCued(lower),
  apply: (text) =>
    text.replace(
      /((?:- |\{\s{0,40})["']?value["']?: ?["']?)([^\s"',]{4,400})(?=["']?,?\s{1,40}["']?(?:name|key)["']?: ?["']?([\w.-]{1,80})|["'],["'](?:name|key)["']:["']([\w.-]{1,80}))/gi,
      (pair, before: string, value: string, spaced?: string, tight?: string) => {
        const usual = `name: ${spaced ?? tight}\nvalue: ${value}`;
        return withoutAssigned(usual) === usual ? pair : before + REDACTED;
      },
    ),
};

/** In a Kubernetes Secret every value under `data` is one, whatever its name. */
export const MANIFEST_RULE: SecretRule = {
  isCued: anyOf("kind: secret"),
  apply: (text) =>
    text.replace(/^( *)(?:stringData|data):\r?\n(?:\1 +\S.*\r?\n?){1,200}/gm, (data) =>
      data.replace(/^( +[\w.-]+: +["']?)([^\r\n"']+)/gm, (line, key: string, value: string) =>
        isPlaceholder(value) ? line : key + REDACTED,
      ),
    ),
};
