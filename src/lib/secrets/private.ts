/** Long stretches that show what they are only at their start: `<private>` spans and private keys. */
import { anyOf, REDACTED, type SecretRule } from "./rule.ts";

/** A span that is never closed runs to the end. A tag alone in backticks is only mentioned. */
function withoutSpans(text: string): string {
  let [kept, from, depth] = ["", 0, 0];
  for (const { 0: tag, index } of text.matchAll(/(?<!`)<\/?private>|<\/?private>(?!`)/gi)) {
    if (tag[1] !== "/" && depth++ === 0) kept += text.slice(from, index) + REDACTED;
    else if (tag[1] === "/" && depth > 0 && --depth === 0) from = index + tag.length;
  }
  return depth > 0 ? kept : kept + text.slice(from);
}

/** How much of the text after a key's header line is the key: nothing, where the line is only mentioned. */
function keyLength(rest: string): number {
  const start = rest.slice(0, 200);
  const hasBody =
    /^(?:\\[nr]|[^A-Za-z]){0,40}(?:(?:Proc-Type|Version|Comment):|[A-Za-z0-9+/]{16})|(?![0-9a-f]{40})[A-Za-z0-9+]{40}/.test(
      start,
    );
  const footer = /-----END [A-Z0-9 ]{0,50}-----/.exec(rest);
  const isShortKey = footer !== null && footer.index < 200 && /^\s*(?:\\n)?[\w+/=]{6,}\S*\s*-----END/.test(start);
  if (footer && (hasBody || isShortKey)) return footer.index + footer[0].length;
  let length = 0;
  if (hasBody)
    for (const line of rest.matchAll(/.{0,120}?[A-Za-z0-9+/=]{16,}(?:\s[\w+/=]+\s*$)?/gsy)) length += line[0].length;
  return length;
}

function withoutKeys(text: string): string {
  const parts = text.split(/(?=-----BEGIN )/).map((part) => {
    const header = /^-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----/.exec(part)?.[0];
    const length = header ? keyLength(part.slice(header.length)) : 0;
    return header && length > 0 ? REDACTED + part.slice(header.length + length) : part;
  });
  return parts.join("");
}

export const PRIVATE_RULES: SecretRule[] = [
  { isCued: anyOf("<private>"), apply: withoutSpans },
  { isCued: anyOf("private key"), apply: withoutKeys },
];
