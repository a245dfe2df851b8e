/** How strongly a name says that its value is a secret. */
import { wordsOf } from "./values.ts";

/**
 * - `password`: people choose it, so it may be a plain word.
 * - `secret`: it is one, unless it reads as code or prose.
 * - `maybe`: it is one only if it looks random.
 */
export type Strength = "password" | "secret" | "maybe";

/** In other languages too. */
export const PASSWORD = "pass(?:wor[dt]|wd|phrase|code)|mot de passe|contraseña|senha|пароль|密码|パスワード|비밀번호";

/** Last words that leave a name's meaning as it is: `SECRET_KEY_BASE`, `client-key-data`, `TOKEN_PROD`. */
const QUALIFIER =
  /^(?:value|data|base|b|v|hex|string|str|text|plain|raw|hash|prod|production|dev|staging|live|old|new|confirm\w*)$/;

/** Last words of a name for something about a secret: `token_url`, `secretName`. */
const ABOUT =
  /^(?:file|path|dir|ur[il]|endpoint|name|ref|arn|ids?|type|kind|prefix|version|sha|digest|header|field|index)$/;

const SECRET_KEY =
  /^(?:api|access|secret|private|auth|signing|encryption|master|license|account|client|app|subscription|admin|shared|role)$/;

/** Keys and tokens of data, which open nothing. */
const HARMLESS =
  /^(?:primary|foreign|public|pub|sort|partition|cache|idempotency|storage|query|object|host|page|next|continuation|eos|bos|pad|unk|cancellation)$/;

export function strengthOf(name: string): Strength | undefined {
  if (new RegExp(`(?:${PASSWORD})\\d*$`, "i").test(name)) return "password";
  const words = wordsOf(name);
  while (words.length > 1 && QUALIFIER.test(words.at(-1) ?? "")) words.pop();
  const [last = "", before = ""] = words.toReversed();
  const isCompound = before !== "" && !name.includes(" ");
  if (/pass(?:word|wd|phrase)$|^(?:ssh|require|store|key)pass$/.test(last)) return "password";
  if (last === "pass" && /^(?:first|second|single|one|last|render|final|all|should|must)$/.test(before))
    return undefined;
  if (/^(?:pass|pwd|pw)$/.test(last))
    return isCompound || name === "Pwd" ? "password" : name === "PASS" ? "maybe" : "secret";
  if (HARMLESS.test(before) && /^(?:key|token)$/.test(last)) return undefined;
  if (/(?:secret|token|credentials?|(?:api|access|secret|auth|private)key)$|^(?:creds|psk)$/.test(last))
    return "secret";
  if (last === "key" && SECRET_KEY.test(before)) return "secret";
  if (/_(?:KEY|PAT|AUTH)$|(?:^|:)_auth$|secret[_-]?id$/i.test(name) && !/[a-z]_(?:key|pat|auth)$/.test(name))
    return "secret";
  if (/^(?:key|auth|pat|sig|signature|salt)$/.test(last)) return "maybe";
  return !ABOUT.test(last) && words.some((word) => /^(?:password|secret|token|apikey)$/.test(word))
    ? "maybe"
    : undefined;
}
