import { stem } from "../stance.ts";
import type { Candidate } from "./candidates.ts";
import * as words from "./lexicon.ts";
import { anyOf, either, lazy } from "./patterns.ts";
import { maskQuotes } from "./prose.ts";
import { EVERY_PROJECT } from "./scope.ts";

type Cues = Record<string, RegExp>;

const EXPLICIT = ["standing", "told", "remember", "wideScope"];
const FIRM_FORMS = ["absolute", "weAbsolute", "weMust", "habit", "useContrast", "stop"];
const GENERAL = ["always", "everywhere", "recurring", "quantified", "proviso", "atMoment", "yourWork", "allNew"];

const tables = lazy(
  (): Record<"form" | "craft" | "product" | "rule" | "passage" | "context", Cues> => ({
    /** How the rule is phrased. Only the first that matches counts. */
    form: {
      absolute: /(?:^|[,;] |^when.{3,60} )(?:always|never|(?:don't|do not) ever) (?!mind|seen|been|heard|\w+[^e]ed\b)/i,
      weAbsolute:
        /\b(?:we|I) (?:(?:should|must|want to|need to) (?:always|never)|(?:always|never) (?!get|got|see|end|had|asked|\w+[^e]ed\b))/i,
      modalAbsolute: /\b(?:should|must|to) (?:\w+ )?(?:always|never)\b/i,
      useContrast: /^(?:use|prefer|run) .*\b(?:not|instead|rather than|over)\b|^(?:don't|do not) use .*\buse\b/i,
      habit:
        /\b(?:we (?:\w+ly |only )?(?:use|follow|keep|put|write|name|prefer|avoid)|(?:repo|project|codebase|team) uses|we're on|we only \w+|we (?:don't|do not) (?!need|want|have|know|see|get|care|really|actually|currently|even|seem|show)\w+)\b/i,
      taste:
        /^(?:prefer|favou?r)\b|\bI(?:'d| would)? (?:\w+ly )?(?:prefer|rather|hate|value|don't like)\b|\bprefer(?:red|ence)\b/i,
      stop: /^(?:stop|quit) \w+ing\b/i,
      ban: /^(?:don't|do not|avoid|refrain|stay (?:out|away))\b/i,
      noThing: /^no (?!need)/i,
      use: /^(?:use|follow|stick)\b/i,
      agentMoment:
        /^(?:when(?:ever)?|if|before|after|(?:every|each|any) ?time) (?:you\b|\w+ing\b|I (?:say|ask)|every|each|in doubt)/i,
      otherMoment: /^(?:when(?:ever)?|if|before|after|once|(?:every|each|any) ?time)\b/i,
      banned: /\b(?:off[- ]limits|a no-go|not allowed|(?:is|are) (?:banned|forbidden|discouraged|bad|a code smell))\b/i,
      permission: /^(?:you (?:can|may) always|you have my permission|you don't (?:have|need) to ask|feel free)/i,
      rightWay: /^the (?:\w+ )?(?:way|command) (?:to|we)\b|\b(?:convention|policy|our (?:style|standard))\b/i,
      youShould: /^you (?:should|must|shouldn't)\b/i,
      weMust: /^we (?:must|should not|shouldn't|can(?:'t|not) ever)/i,
      weShould: /^(?:we|I) (?:should|must|need|have to|want)/i,
      dontWant: /\b(?:we|I) (?:\w+ly )?(?:don't|do not) want\b/i,
      theShould: /^the .*\b(?:should|must)/i,
      kindShould: /\b(?:should(?:n't)?|must|belongs?|go(?:es)? in|needs?|ha(?:ve|s) to|lives?)\b/i,
      passive:
        /^(?!the |it |there )(?:\S+ ){1,3}(?:are|gets?) (?:\w+ly )?(?:\w+ed|run|done|kept|written|built) (?:by|with|in|as|from|through|via)\b/i,
      weDo: /^(?:we|our \w+|the (?:repo|project|codebase|team)) (?!\w+ed\b|are|were|ha[dsv]|can|could|will|did|got|just|also|now|still)/i,
      imperative: anyOf(`${words.WORK_VERB}, only`, "^"),
      other: /^/,
    },
    /** Rules are about how the work is done … */
    craft: {
      git: anyOf(words.GIT),
      tool: anyOf(words.TOOL),
      check: anyOf(words.CHECK),
      style: anyOf(words.STYLE),
      layout: anyOf(words.LAYOUT),
      conduct: anyOf(words.CONDUCT),
    },
    /** … and requirements about what is being built. */
    product: { interface: anyOf(words.INTERFACE), runtime: anyOf(words.RUNTIME) },
    rule: {
      always: /\b(?:always|never|ever)\b/i,
      everywhere: anyOf(
        "everywhere, anywhere, wherever, whenever, where (?:possible|we can|you can), (?:as much as|if) possible, in all \\w+, for (?:all|any|every)\\w*, at all times",
      ),
      recurring: anyOf(
        "(?:every|each|any) ?time, (?:before|after|for|on|with) (?:every|each|any), periodically, regularly",
      ),
      quantified: /^(?:all|every|each|any|new) /i,
      atMoment: /\b(?:before|after|when|prior to) (?:\w+ing|you)\b/i,
      proviso: /\b(?:without (?:\w+ing|my|permission)|unless|only (?:\w+ ){0,3}(?:when|if))\b/i,
      contrast: /, (?:not|never) |\b(?:instead of|rather than)\b/i,
      yourWork:
        /\w (?<!\b(?:can|could|would|will|did|do|if|when|before|after|that|why) )you (?:ever )?(?:write|create|add|make|leave|touch|change)\b/i,
      allNew: /\b(?:(?:all|every|any)(?: the)? (?:new|future|upcoming)|anything (?:with|that|you|\w+er than))\b/i,
      isAlways: /\b(?:is|are) (?:always|never) (?:to be|\w+ed|written|done|kept)\b/i,
      must: /\bmust\b/i,
      barePlural:
        /(?:^|\b(?:use|add|write|create|edit|in|for|no|keep|put|make|avoid|using|adding|commit|like|prefer|want) )(?!the |a |an |my |all )(?:[\w-]+ )?[a-z]{2,}[^su\W]s\b(?<!\b(?:always|this|its|does|has|was))/i,
      kindSubject:
        /^(?!the |an? |my |it |we |you |I )(?:[\w-]+ ){0,2}(?:\w+[^su\W]s|code|\w+thing|documentation) (?:should|must|are|need|require|go|goes|gets?|live|belong|follow|stay|start|end|have to)/i,
      eachOne: /\b(?:every|each|per|any new|all new)\b/i,
      ours: /\b(?:our|we)\b/i,
      yours: /\b(?:you|your|yourself|me|my)\b/i,
      command: /^(?:\w+'?t? ){1,3}(?:`|--?\w)/,
      bareName:
        /\b(?:use|using|uses|run|with) (?!the |an? |my |our |your )[\w@`"./-]+(?:$|[,;]| (?:not|instead|rather|for|here)\b)/i,
      definite: /\bthe (?!\w+ (?:code|style)\b)/i,
      twoDefinites: /\bthe\b.*\bthe\b/i,
      indefinite: /^(?:\w+'?t? ){1,2}an? /i,
      number: /(?<![\w.-])#?\d+\b/,
      reference: /https?:|@\S|\w\.(?:tsx?|jsx?|go|py|rs|json)\b|\b[a-z]+[A-Z]\w+|\b[A-Z][a-z]+[A-Z]/,
      pronoun: /\b(?:it|them|they)\b/i,
      past: anyOf("was, were, did(?:n't)?, had, got, been, (?:I|you|we|it) (?:just |already )?\\w+[^e]ed"),
      report: anyOf(
        "is, isn't, doesn't, can't, won't, seems?, looks?, works?, fails?, failing, still, getting, see, know, think, understand",
      ),
      chore: anyOf(
        "fix, remove, delete, rename, implement, review, explain, investigate, revert, look, find, show me, try, move, continue, worry, bother, plan",
      ),
      guardsPlace:
        /^(?:never|don't|do not) (?:edit|modify|change|touch)\b.*(?:\b(?:generated|vendored|by hand)\b|\b(?:under|inside) \S+\/)/i,
      needless: /\b(?:no|don't|do not) need\b/i,
      just: /\bjust\b/i,
      sequence: /\b(?:then|and (?:commit|push|fix|run|open|update|tell))\b/i,
      handsOff:
        /\b(?:anything(?! (?:in|under|inside)\b)|any (?:code|changes|files|edits)|(?:edit|modify|change|write|make|touch) (?:files|code|changes|edits)(?:$|[,;]| or\b))/i,
    },
    passage: {
      // In "add a test so that it can't break in future", the future is only a purpose.
      standing: anyOf(`${words.STANDING}, (?:any|all|in|for) future \\w+s`, "(?<!\\b(?:so|might|may|could)\\b.*)\\b"),
      told: anyOf(`${words.TOLD}, you keep, once again, ^again, (?:never|ever|don't|do not|forgot) .{1,60} again,
        we(?:'ve| have)? (?:talked about|discussed) this, (?:second|third|fourth) time you`),
      remember: /(?:^|[,:] |please |and |also )remember\b(?! (?:the|me|when|what|how)\b)/i,
      agreed: /\b(?:we (?:agreed?|said)|let's (?:agree|standardi[sz]e)|supposed to|habit|important)\b/i,
      rulebook: anyOf(words.RULEBOOK),
      norm: anyOf(
        "conventions?, policy, (?:our|the|team) standard, preferred, in general, generally, usually, typically, best practices?, like (?:we do|the rest|everywhere)",
      ),
      wideScope: anyOf(
        `${EVERY_PROJECT}, (?:this|our) (?:repo|project|codebase|machine|team), ^(?:in|for) (?:${either(words.LANGUAGES)})`,
      ),
      inOurRepo: anyOf(`(?:in|for|on) (?:this|our) (?:${either(words.PROJECT_NOUN)})`),
      forGood: anyOf("for good, permanent(?:ly)?, now or later, now and whenever, ever again, by default, throughout"),
      toAgent:
        /\byou(?: should(?:n't)?| must| need to| have to|'re (?:not|supposed)| are (?:not|supposed|to))\b|\bwant you\b/i,
      refusal: /^(?:no|nope|nah)\b[,.! ]/i,
      makeSure: /\b(?:make sure|ensure)\b/i,
      forNow: anyOf(words.FOR_NOW),
      deictic: anyOf(
        String.raw`this(?! (?:${either(words.PROJECT_NOUN)})), these, those, (?<!use \S+ )here(?! on| out)`,
      ),
      hedge: anyOf("maybe, perhaps, probably, might, could, i think, i guess, not sure, wonder"),
      proposal: /\b(?:let's|can we|can you|go ahead)\b/i,
      question: /\?$/,
    },
    context: {
      nearRulebook: anyOf(words.RULEBOOK),
      nearStanding: anyOf(`${words.STANDING}, ${words.TOLD}, ^(?:always|ever|never)(?=[.!]| again)`),
      nearForNow: anyOf("for now, yet, this time"),
      nearInquiry: anyOf("review, read-only, investigate, explain, analy[sz]e, report, findings, plan, research"),
      nearInterface: anyOf(words.INTERFACE),
      nearReproach: anyOf("why (?:are|did|do) (?:you|we), you (?:just|keep|forgot|used), wtf, wth, ^(?:no|nope|nah)"),
    },
  }),
);

function matching(table: Cues, text: string): string[] {
  return Object.keys(table).filter((name) => table[name]?.test(text));
}

/** The names of the cues that hold for a candidate. Single words start with "=", the opening word with "=^". */
export function cuesOf(candidate: Candidate): string[] {
  const { form, craft, product, rule, passage, context } = tables();
  const core = maskQuotes(candidate.core);
  const shape = Object.keys(form).find((name) => form[name]?.test(core));
  const crafts = matching(craft, candidate.core);
  const products = matching(product, core);
  const subject = crafts.length > products.length ? "craft" : products.length > 0 ? "product" : "unknown";
  const tokens = core.toLowerCase().match(/[a-z][a-z']*/g) ?? [];
  const said = [...matching(rule, core), ...matching(passage, maskQuotes(candidate.passage))];
  const flags = {
    firm: FIRM_FORMS.includes(shape ?? ""),
    // Pooled, so that a rare cue gets the weight that its kind has earned.
    explicit: candidate.framed || candidate.announcement !== "" || said.some((name) => EXPLICIT.includes(name)),
    general: said.some((name) => GENERAL.includes(name)),
    framed: candidate.framed,
    undirected: !candidate.directed,
    borrowed: candidate.borrowed,
    announced: candidate.announcement !== "",
    listItem: candidate.sentence.listIntro !== undefined,
    twoCrafts: crafts.length > 1,
    shortRule: tokens.length <= 3,
    longRule: tokens.length > 18,
    longPrompt: candidate.promptLength > 250,
  };
  return [
    "BIAS",
    `form:${shape}`,
    `about:${subject}`,
    `${shape}:${subject}`,
    ...crafts,
    ...products,
    ...said,
    ...matching(context, candidate.neighbours),
    ...Object.entries(flags).flatMap(([name, holds]) => (holds ? [name] : [])),
    `=^${stem(tokens[0] ?? "")}`,
    ...new Set(tokens.map((token) => `=${stem(token)}`)),
  ];
}
