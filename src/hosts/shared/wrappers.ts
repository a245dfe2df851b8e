/** Programs that drive an agent put their own instructions into the user's message, in tags. Tags that people type stay. */

const OPENING = /<(system[-_](?:reminder|instruction|message|prompt|context|notification)s?|ide_[a-z_]{1,30})>/;

/** A part that is never closed runs to the end, unless it opens inside a line: then the user is speaking of the tag. */
export function withoutWrappers(text: string): string {
  if (!text.includes("<")) return text.trim();
  const opening = new RegExp(OPENING, "g");
  const unclosed = new Set<string>();
  let [own, from] = ["", 0];
  for (let found = opening.exec(text); found; found = opening.exec(text)) {
    const closing = `</${found[1]}>`;
    const end = unclosed.has(closing) ? -1 : text.indexOf(closing, found.index);
    if (end === -1) unclosed.add(closing);
    if (end === -1 && found.index > from && text[found.index - 1] !== "\n") continue;
    own += text.slice(from, found.index);
    from = opening.lastIndex = end === -1 ? text.length : end + closing.length;
  }
  return (own + text.slice(from)).trim();
}
