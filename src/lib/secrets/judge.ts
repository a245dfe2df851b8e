/** Whether the value that was found beside a telling name is a secret, or else code or prose. */
import type { Strength } from "./names.ts";
import { isPlaceholder, isWordy, looksRandom, wordsOf } from "./values.ts";

export type Joint = "pair" | "sign" | "tag" | "argument" | "words";

export interface Found {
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
  if (strength === "maybe") return looksRandom(value) && value.length >= 16 && !/^[0-9a-f-]+$/.test(value);
  if (strength === "secret") {
    const isMixed = /[A-Z]/.test(value) && /[a-z]/.test(value) && /\d/.test(value) && !/[ /(]/.test(value);
    return value.length >= 8 && (looksRandom(value) || isMixed);
  }
  // SQL, and .netrc
  if (quote === "'" && (name.endsWith("PASSWORD") || /^;/.test(after) || /with \w*$/i.test(before))) return true;
  if (/\b(?:login|machine) \S+\s+$/.test(before) && /\bmachine |^\s|\n/.test(before)) return true;
  const isTerm = /^(?:sha|md|argon|pbkdf|base|utf|aes|oauth)-?\d|^[\d.:/-]+$|^\d+-?[a-z]+$/i.test(value);
  return value.length >= 6 && !isTerm && !isWordy(value) && /\d|[!@#$%^&*]\w/.test(value) && !value.includes(" ");
}

/** That line may as well hold the next key, a comment or a sentence. */
function isSecretOnNextLine({ value, quote, after }: Found): boolean {
  if (quote) return !after.startsWith(":");
  const isOtherEntry = /^[\w.-]+=[^=]|^[A-Z_]{4,}=$|^[#-]/.test(value);
  return /^[ \t]*(?:$|\r?\n)/.test(after) && !isWordy(value) && !isOtherEntry;
}

export function isSecret(found: Found, strength: Strength): boolean {
  const { name, joint, between, value, quote, before } = found;
  if (value.startsWith(" ") || isPlaceholder(value, quote) || (!quote && isExpression(value))) return false;
  if (joint === "words" && !name.startsWith("-")) return isSecretInProse(found, strength);
  if (joint === "tag" && !/<(?:\w+:)?$|(?:name|key|id)="$/i.test(before)) return false;
  if (joint === "argument") {
    const isInCall = between === "(" || /\(\s?["']$/.test(before);
    return isInCall && isSecretInProse(found, strength);
  }
  if (strength === "maybe")
    return value.length >= 12 && !value.includes(" ") && looksRandom(value) && !value.includes(":");
  if (joint === "sign" && between.includes("\n")) return isSecretOnNextLine(found);
  if (joint === "words" && value.startsWith("-")) return false;
  if (!isWordy(value))
    return /[\p{L}\d]/u.test(value) && (strength === "password" || !/ .* |^[\d.,]{1,9}[kKM%]?$/.test(value));
  return joint === "pair" || joint === "tag" || isSecretWord(found, strength);
}
