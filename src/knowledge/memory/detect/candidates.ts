import { normalise } from "./framing.ts";
import { RECORD_VERB, RULEBOOK, STANDING, WORK_VERB } from "./lexicon.ts";
import { anyOf, either, lazy, pattern } from "./patterns.ts";
import { type Sentence, splitOutsideQuotes, typedSentences } from "./prose.ts";
import { uncapitalise, type Wording, wordRule } from "./wording.ts";

/** A passage that is phrased like a rule and stands alone. Whether it is one is the model's question. */
export interface Candidate extends Wording {
  /** The normalised words that the rule was cut from. */
  passage: string;
  sentence: Sentence;
  /** The normalised sentences on either side. */
  neighbours: string;
  /** A neighbour that calls it a rule, such as "add that to CLAUDE.md", or "". */
  announcement: string;
  /** The characters typed in the whole prompt. */
  promptLength: number;
}

const SENTENCES_AT_EACH_END = 40;
const LONGEST_SENTENCE = 500;

const OPENS_RULE = String.raw`(?:always|never)(?= (?!\w+(?:[^e]ed|[^su]s)\b|in |on |it\b)), remember, ${STANDING}`;

const patterns = lazy(() => ({
  /** Where a second rule starts inside a sentence. In "comments must be short and never cite issues" none does. */
  nextRule: pattern(
    [
      String.raw`(?:[,;]? (?:and|but|so)(?: also)?|[,;] also,?|;(?! always use)) (?=(?:please )?(?:${either(OPENS_RULE)})\b)` +
        String.raw`(?<!\b(?:should|must|is|are|will)\b[^,;]{0,80} (?:and|but) )`,
      // People leave out the full stop: "this is wrong you should never …".
      String.raw`(?: but)? (?=(?:we|you) (?:should|must) (?:always|never)\b)(?<=\b(?:wrong|fine|good|right|bad|broken|works)(?: but)? )`,
      String.raw` (?:so |and )?(?=please (?:always|never)\b|I (?:want|need) (?:you to|that you) (?:always|never)\b)`,
      String.raw` (?=\((?:always|never|remember)\b[^()]{5,150}\)\.?$)`,
      String.raw`[,;] (?:and|also,?) (?=(?:don't|do not)\b)`,
      String.raw`(?:,? and|,| [-–—])(?: also)?(?: please| let's)? (?=make sure (?:to|you|we)\b)(?<!^(?:when|if|before|after|once)[^,]{0,120}, )`,
      String.raw`, (?=(?:always|never) (?:${either(WORK_VERB)}|edit|force|add|delete|skip|touch)\b)(?<=^(?:always|never) (?!use)[^,]{8,150}, )`,
    ].join("|"),
    "gi",
  ),
  pointsBack: anyOf(
    String.raw`(?:${either(RECORD_VERB)}) (?:this|that(?! as a rule,? \w)|it)\b.{0,50}(?:${either(RULEBOOK)}),
      (?:update|add to|save to|save in|put in) (?:your |the |our )?@?(?:memory|${either(RULEBOOK)})(?= accordingly| so (?:that )?(?:you|this|it)| (?:with|to reflect) (?:this|that)),
      (?:keep|bear) (?:this|that) in mind, so (?:that )?you (?:don't forget|remember),
      (?:a|your) memory (?:about|of|for) (?:this|that),
      (?:it's|it is|that's|this is|(?:this|that) (?:should (?:be|go)|belongs)) (?:\w+ ){0,2}in (?:your |the |our )?@?(?:${either(RULEBOOK)}),
      remember (?:this|that|it)(?=[.!?]*$| for| in| going| from),
      (?:make|add|create) (?:a|an) (?:\w+ )?rule\b.{0,60}\b(?:this|for (?:it|that)),
      (?:you )?(?:do|remember) (?:this|that|so) (?:${either(STANDING)}|by default|(?:in )?every (?:time|session)|whenever),
      (?:that's|this is|that is) (?:the|our|my|a) (?:[\w-]+ )?(?:convention|policy|standard|rule|preference|philosophy)(?! (?:that|I|we|you|is|file)\b),
      that's (?:permanent|how (?:we|we'll|I want it|all)), treat (?:that|this) as (?:permanent|a rule),
      (?:that|this) (?:holds|applies|goes) (?:for|to) (?:all|every|any)\w*`,
  ),
  introducesRules: anyOf(`${RULEBOOK}, remember, conventions, preferences, ${STANDING}`),
  alternative:
    /^(?:(?:just |please |always |we |I(?:'d)? rather )?use \S+(?: \S+){0,3}(?: instead)?|instead,? .{3,80}|.{3,80} instead)[.!]?$/i,
}));

/** The possible rules in a prompt, in order. */
export function findCandidates(prompt: string): Candidate[] {
  const { nextRule, pointsBack, introducesRules, alternative } = patterns();
  const sentences = typedSentences(prompt).filter(({ text }) => text.length <= LONGEST_SENTENCE);
  const promptLength = sentences.reduce((sum, { text }) => sum + text.length, 0);
  sentences.splice(SENTENCES_AT_EACH_END, Math.max(0, sentences.length - 2 * SENTENCES_AT_EACH_END));
  const texts = sentences.map(({ text }) => normalise(text));
  const candidates: Candidate[] = [];

  for (let at = 0; at < sentences.length; at++) {
    let sentence = sentences[at];
    let text = texts[at];
    if (!sentence || !text) continue;
    const previous = texts[at - 1] ?? "";
    const following = sentences[at + 1];
    // "Don't use npm. Use pnpm instead." is one rule.
    const next = texts[at + 1] ?? "";
    if (
      following?.start === sentence.end + 1 &&
      /\b(?:don't|do not|never|stop) (?:us|like).*[.!]$/i.test(text) &&
      alternative.test(next)
    ) {
      text = `${text.replace(/[.!]{1,9}$/, "")}; ${uncapitalise(next)}`;
      sentence = { ...sentence, end: following.end };
      at++;
    }
    const after = texts[at + 1] ?? "";
    const intro = sentence.listIntro ?? (previous.endsWith(":") ? previous : "");
    const announcement =
      [text, after, texts[at + 2] ?? ""].find((remark) => pointsBack.test(remark)) ??
      (introducesRules.test(intro) ? intro : "");

    for (const [from, to] of splitOutsideQuotes(text, nextRule)) {
      const passage = text.slice(from, to).replace(/^\((.*)\)\.?$/, "$1");
      if (passage.endsWith(":") && introducesRules.test(passage)) continue;
      const wording = wordRule(
        passage,
        from > 0 ? text.slice(0, from).replace(/,? \w+ $/, "") : previous,
        announcement !== "",
      );
      if (wording)
        candidates.push({
          ...wording,
          passage,
          sentence,
          neighbours: `${previous} ${after}`,
          announcement,
          promptLength,
        });
    }
  }
  return candidates;
}
