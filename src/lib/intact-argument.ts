/** Windows PowerShell 5.1 hands a program its arguments without escaping them, so some must travel in another form. */
const PREFIX = "percent-encoded:";

/** A double quote would be lost, and a last backslash would swallow the closing one. */
export function encodeArgument(word: string): string {
  return /"|\\$/.test(word) ? PREFIX + word.replace(/["%]|\\$/g, encodeURIComponent) : word;
}

export function decodeArgument(word: string): string {
  return word.startsWith(PREFIX) ? word.slice(PREFIX.length).replace(/%(?:22|25|5C)/g, decodeURIComponent) : word;
}
