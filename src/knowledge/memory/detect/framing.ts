// Strips the words around a rule: what introduces it, and the chatter before and after it.
import { RECORD_VERB, RULEBOOK, STANDING, TOLD } from "./lexicon.ts";
import { anyOf, either, lazy, pattern } from "./patterns.ts";
import { maskQuotes } from "./prose.ts";
import { EVERY_PROJECT } from "./scope.ts";
import { topicAsOrder } from "./topic.ts";

const SAYS =
  "says?, said, saying, specif(?:y|ies|ying), stat(?:es?|ing), mentions?, suggests?, tells? you, knows?(?= to), requir(?:es?|ing), remind(?:s|ing)? you";
const INTERJECTION = `no+, nope, nah, yes, yeah, yep, ok(?:ay)?, oh, wait, well, right, good, great, nice, cool,
  perfect, thanks, sorry, again, once again, also, dude, man, bro, hey, no (?:no|man|wait), note, important, reminder,
  rule, remember(?: this)?, fyi, one (?:more )?thing(?: though)?, memori[sz]e,
  we(?:'ve| have)? (?:talked about|discussed) this`;
const THIS_PROJECT = "(?:this|our) (?:repo|repository|project|codebase|code base|monorepo)";
/** `Add "never push to main" to …` */
const DICTATED = /\b(?:add|put|write|save) ["“]([^"”]{8,200})["”] (?:to|in|into) (.{1,40})/i;

const patterns = lazy(() => ({
  rulebook: anyOf(RULEBOOK),
  /** Whatever comes up to the end of one of these only introduces the rule. */
  frames: [
    pattern(
      String.raw`(?:${either(RULEBOOK)})\b.{0,50}?\b(?:${either(SAYS)}|makes? sure|ensures?|so(?=(?: that)? you))\b(?: that| to|:)? (?:you (?=always|never|don't|do not))?`,
      "i",
    ),
    pattern(
      String.raw`\b(?:${either(RECORD_VERB)})\b.{0,40}?(?:${either(RULEBOOK)})\b(?:[^,]{0,30}?(?: that|:| to(?= (?:always|never|not|only|use|avoid|prefer|run|keep|check|ask)\b))) `,
      "i",
    ),
    pattern(
      String.raw`\b(?:${either(SAYS)}|hint|note|written|agreed) in (?:\S+ )?@?(?:${either(RULEBOOK)}),? (?:that|to) `,
      "i",
    ),
    /\b(?:add|make|create|write) (?:a|an|another) (?:\w+ )?rule to (?!record|document|capture|the\b)/i,
    /\bskill\b.{0,100}? that (?:makes sure|ensures),? (?:that )?/i,
    /\b(?:make (?:it|that|this)|need) (?:a|the|our) (?:rule|habit|policy|convention)(?: to| that|:) /i,
    /^(?:\w+,? )?(?:(?:save|add|commit) (?:this |that )?to (?:your )?memory|(?:memori[sz]e|remember) (?:this|that)|permanently): /i,
    /\bremember for (?:the )?(?:next times?|future),? (?:to|that) /i,
    /\b(?:make a note(?: (?:for|to) yourself)?|(?:note|write|record|document)(?: it)? (?:down|somewhere|for future \w+)(?: somewhere[^,]{0,40}?)?) that /i,
    /\byou(?: keep forgetting| (?:always|constantly) forget) to /i,
    pattern(
      String.raw`\b(?:${either(TOLD)})(?: \w+ times| before| already| earlier)?[,:]? (?!do i|have i)(?:to |that )?`,
      "i",
    ),
    pattern(String.raw`(?:^|, |\b(?:that|and|but|so|also) |^note )(?:${either(STANDING)})[,:]? (?=\S+ \S)`, "i"),
  ],
  leadIn: anyOf(
    String.raw`(?:${either(INTERJECTION)})(?:[,:!.]+| ?[-–—]+),
      no(?= (?:no|use|don't|do not|never|always|we|you|i|just|please)\b), hm+, u+h+m*, um+, ugh, wtf, btw, ok(?:ay)?, yeah,
      yes, nope, nah, and, but, so, also, plus, then, just, please, pls, actually, basically, seriously, honestly,
      similarly, moreover, additionally, however, let's(?= (?:always|never|stop|not|stick|standardi[sz]e)\b), [-–—]+, hey,
      (?:can|could|shouldn't) (?:we|you)(?= (?:always|never|stop)\b), (?:aren't|weren't) (?:we|you) (?:supposed to|told),
      (?:didn't we|I thought we|we|let's) (?:agreed?|sa(?:y|id))(?: that| to)?, I thought(?= we (?:always|never)\b),
      isn't (?:our|the) (?:convention|standard|rule|policy) (?:to|that), (?:it'?s|it is|is) important (?:to|that you),
      be careful to, you(?: are|'re)(?= never to\b),
      i think, i mean, by the way, (?:can|could|would|will) you(?: try to)?, mention that,
      note to self, (?:remember|memori[sz]e|note|keep in mind|write down)(?: that| to|,)?(?= \S+ \S), don't forget(?: to| that),
      make sure (?:to|that you|you), ensure (?:that )?you(?! are), I would say, be sure to, try to,
      i(?: want| need|'d like| would like| expect) (?:you to|that you), kindly, general(?:ly)? speaking,
      you(?: should| must| need to| have to| are supposed to|'re supposed to| are to)(?! be\b| have\b| not\b),
      (?:our|the|my) (?:policy|convention|rule|preference)(?: here)? is (?:that|to),
      (?:as per|per|according to) \S+(?: guidelines| rules)?, in general, generally, ${STANDING},
      (?:in|for) ${THIS_PROJECT}, ${EVERY_PROJECT}`,
    "^",
    "[,:]? ",
  ),
  tail: anyOf(
    String.raw`please, pls, thanks, thank you, (?<!\b(?:my|an|is|it's) )ok(?:ay)?, (?<=, )please remember, though, tbh, btw, man, dude, bro, again, (?<=\w{4} )like, :\),
      ${STANDING}, (?:in|for) ${THIS_PROJECT}, ${EVERY_PROJECT},
      (?:as (?:is )?(?:per|specified|described|stated|documented)(?: by| in)?|according to|see) (?:@\S+|\S+\.mdc?),
      @\S+\.mdc, (?:and )?(?:then )?continue, (?:and |so )?(?:please )?remember (?:this|that|it)`,
    "(?:,? |,)",
    "$",
  ),
}));

/** Evens out the spellings that the patterns would otherwise each have to know. */
export function normalise(text: string): string {
  return text
    .replace(/[’‘]/g, "'")
    .replace(/\*\*(?=\w)|(?<=[\w.:!])\*\*|\[Image #\d+\]/g, "")
    .replace(/\b(do|does|did|should|must|is|are|ca|wo)nt\b/gi, "$1n't")
    .replace(/\b(?:alwasy|alwyas|allways|alwys|alway)\b/gi, "always")
    .replace(/\b(?:nver|nevr|neevr)\b/gi, "never")
    .replace(/\bagian\b/gi, "again")
    .replace(/\b(that|there)s\b/gi, "$1's")
    .replace(/\byoure\b/gi, "you're")
    .replace(/(?<=^| )u(?= [a-z])/g, "you")
    .replace(/\blets(?= \w)(?! (?:you|us|me|the)\b)/gi, "let's")
    .replace(/(?<=^|\s)i(?=[ '])/g, "I")
    .replace(/\s+/g, " ")
    .replace(/^(?:- )+/, "")
    .trim()
    .replace(/^\((.*)\)\.?$/, "$1");
}

function stripRepeatedly(text: string, pattern: RegExp): string {
  let rest = text;
  // The cap keeps "please please please …" linear.
  for (let round = 0; round < 8 && pattern.test(rest); round++) rest = rest.replace(pattern, "");
  return rest;
}

/** "Ok, also, please never …" gives "never …", and "you shouldn't …" gives "Don't …". */
export function withoutLeadIn(text: string): string {
  return stripRepeatedly(text, patterns().leadIn)
    .replace(
      /^(?:not to|you (?:shouldn't|mustn't|should not|must not|are not allowed to)(?! be\b| have\b)|you're not allowed to|I don't (?:ever )?want you to) /i,
      "Don't ",
    )
    .replace(/^(?:under no circumstances|at no point),?(?: (?:should|must|may) (?:you|we))? /i, "Never ")
    .replace(/^you always (?:need|have) to /i, "Always ")
    .replace(/^I(?:'d| would) (?:prefer|rather)(?: if| that)? you (?:didn't|don't|not) /i, "Don't ")
    .replace(/^(always|never) to /i, "$1 ")
    .replace(/^(when [^,]{3,60}?) to (?=(?:first )?(?:always|never) )/i, "$1, ")
    .replace(
      /^not (?=(?:use|run|edit|change|add|commit|push|touch|modify|write|create|make|do|delete|put)\b)/i,
      "Don't ",
    );
}

/** Drops closing punctuation and trailers such as "please" or "from now on". */
export function tidy(clause: string): string {
  return stripRepeatedly(clause.replace(/[\s.,;:!?…]{1,12}$/, ""), patterns().tail).replace(/[\s,;:-]{1,4}$/, "");
}

/** What follows "add to CLAUDE.md that", "I told you to" and the like. */
export function afterFrames(text: string): string {
  const dictated = DICTATED.exec(text);
  if (dictated?.[1] && patterns().rulebook.test(dictated[2] ?? "")) return dictated[1];
  const named = patterns().rulebook.exec(text);
  const order = named && !text.endsWith("?") ? topicAsOrder(text.slice(named.index)) : undefined;
  if (order) return order;
  let rest = text.replace(/^.{0,20}\b(?:add|make|create|write) a rule against /i, "Avoid ");
  for (const frame of patterns().frames) {
    const match = frame.exec(maskQuotes(rest));
    if (match) rest = rest.slice(match.index + match[0].length);
  }
  return rest;
}
