import { anyOf, either, lazy, pattern } from "./patterns.ts";
import { maskQuotes } from "./prose.ts";

/** After these, "that" points at something; after a noun it opens a relative clause. */
const TAKES_OBJECT = String.raw`use, using, do, doing, of, for, in, on, to, with, like, about, from, at, into, want,
  need, keep, touch, edit, add, remove, delete, put, make, follow, not, and, but,
  (?:^|don't |never |always |not |to |should )(?!ensure|check|verify|say|assume)\w+`;

const patterns = lazy(() => ({
  pointer: anyOf(
    `this(?! machine), (?<!.{30})(?:these|those), (?:these|those)(?! are), (?:the|as|see) above,
      the (?:latter|former|other one|following), ^that, (?:${either(TAKES_OBJECT)}) that, that(?:'s|$| one| way),
      there$`,
  ),
  /** "Never do that" makes sense once the deed is put before it. */
  deed: /^(?:never|don't|do not|stop)(?: ever)? do(?:ing)? (?:that|this)$/i,
  pronoun: /^it\b|\b(?:it|its|them|they|their)\b(?! yourself| works| makes sense|'s done)/i,
  notANoun: pattern(
    String.raw`\b(?:${either(`always, never, ever, don't, do, not, no, we, I, you, shouldn't, should, must, can, only, just, want, need,
      like, to, make, sure, be, if, when, and, so, think, really, rather, prefer, let's, with, for, in, on, of, about`)})\b`,
    "gi",
  ),
}));

/** False when the clause points at something on the user's screen: "this", "those files", "that format". */
export function standsAlone(clause: string): boolean {
  const { pointer, deed } = patterns();
  return deed.test(clause) || !pointer.test(maskQuotes(clause));
}

/** Whether a pronoun comes before any noun that it could stand for. */
export function lacksAntecedent(text: string): boolean {
  const { pronoun, notANoun, deed } = patterns();
  const at = maskQuotes(text).search(pronoun);
  if (at < 0) return deed.test(text);
  const verbsAndNouns =
    text
      .slice(0, at)
      .replace(notANoun, "")
      .match(/[^\s,;']+/g) ?? [];
  return verbsAndNouns.length < 2;
}
