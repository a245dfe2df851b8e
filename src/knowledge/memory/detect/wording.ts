import { afterFrames, tidy, withoutLeadIn } from "./framing.ts";
import { PROJECT_NOUN, RECORD_VERB, RULEBOOK, WORK_VERB } from "./lexicon.ts";
import { anyOf, either, lazy, pattern } from "./patterns.ts";
import { maskQuotes, splitOutsideQuotes } from "./prose.ts";
import { lacksAntecedent, standsAlone } from "./references.ts";
import { isRejected } from "./rejections.ts";

const LONGEST_RULE = 200;

const TO_AGENT = /\b(?:you (?:should|must|need to|have to)|(?:don't forget|make sure|be sure) to)\b/i;
/** Asks in form only: "can you always …?", "aren't we supposed to …?". */
const RHETORICAL =
  /^(?:\w+,? )?(?:(?:can|could|would|will) you|(?:can|could|shouldn't) (?:we|you) (?:always|never|stop)|(?:aren't|weren't) (?:we|you) (?:supposed|told)|didn't we (?:agree|say)|isn't (?:our|the) (?:convention|standard|rule|policy))\b|, (?:ok|okay|remember)\?$/i;
/** The statement in "we use bun, can you redo the install?". */
const BEFORE_QUESTION =
  /^(?!(?:\w+,? )?(?:if|when|why|what|how|where|which|is|are|do|does|did|can|could|should|would)\b)(.{10,300}?)(?:,| [-–—]) (?:so |and )?(?:(?:can|could|would) you|why)\b/i;
/** States a norm without giving an order: "releases are done by CI", "exported types need comments". */
const NORM =
  /\b(?:off[- ]limits|a no-go|discouraged|code smell)\b|^(?!the |it |there )(?:[\w-]+ ){0,2}\w+s (?:(?:are|get) (?:\w+ly )?(?:\w+ed|run|done|kept|written|built) (?:by|with|in|as|from|through|via)|need|require|follow)\b/i;

/** Gives no order, but speaks of a habit or of a whole kind, so the model gets to judge it. */
const GENERALISES =
  /^(?:we|our|the (?:repo|project|codebase|team|\w+ (?:way|command))|I (?:dislike|expect|usually|can't stand)|you (?:have my|don't (?:have|get) to)|\w+thing)\b|\b(?:every|each|per|wherever|anywhere|by default|by hand|myself|rather than|without \w+ing|unless|habit|this machine|in our|conventions?|standard|(?:all|any) new|you (?:write|create|add|make|leave))\b|\w, not \w|\w only$/i;

/** In "never edit those lock files" the nouns say enough without the pointing word. */
const NAMED_KIND =
  /\b(?:these|those)(?= (?!two|three|other|same|kinds?|sorts?|are|in|as|for|to|on|with)[a-z-]{3,20} [a-z]{2,20}s\b)(?<=\b(?:always|never) .{1,60})/gi;

const patterns = lazy(() => ({
  /** Opens a clause that tells someone how things are to be done. */
  directive: anyOf(
    String.raw`^(?:${either(WORK_VERB)}|don't|do not|no|only|not), always, never, should(?:n't)?, must(?:n't)?,
      ha(?:ve|s) to, (?:not )?allowed,
      (?:we|i)(?:'d| would)? (?:\w+ly |only |don't |do not )?(?:use|prefer|rather|like|hate|value|keep|follow|put|write|name|avoid|do|want|commit|squash),
      we don't, we do not, we only, future \w+s, we're (?:on|using), (?:repo|project|codebase|team) uses, belongs?,
      go(?:es)? (?:in|into|through|under|at), lives? (?:in|next|under), (?:all|every|each) .{1,40} needs?,
      (?:is|are) (?:the |our )?(?:\w+ )?preferred, preference, (?:conventions?|policy|standard) (?:\w+ )?(?:is|are),
      (?:our|team|project) (?:conventions?|policy|standards?), (?:is|are) (?:bad|banned|forbidden|required),
      you don't need, instead of, whenever, every ?time, everywhere, ever, (?:before|after) (?:every|each|any|\w+ing),
      we (?:usually|typically|generally|normally)`,
  ),
  condition: /^(?:when(?:ever)?|if|before|after|once|unless|while|in|for|on|to|by default|(?:every|each|any) ?time)\b/i,
  /** A later clause that moves on to today's task or to filing the rule. */
  digression: anyOf(
    String.raw`[-–—] (?:and|but),
      (?:and |so |but )?(?:now|please read|let's(?! not| stick| standardi)|can you|could you|go ahead|what|why|how|i'll(?! always)|see|right|no\?|yeah|ok),
      (?:and |so )?(?:please )?(?:${either(RECORD_VERB)})\b.{0,40}(?:${either(RULEBOOK)})`,
    "^",
  ),
  temporary: anyOf(
    "yet(?! another), for now, right now, this time, this once, for the moment, for this (?:one|task|session)",
  ),
  reason: /^(?:because|since|so that|so I)\b/i,
  /** "Apply the changes yourself, always" and "put it in lib, not in src" lose their point without the first clause. */
  needsPrevious: /^(?:not|never (?:in|from|on|with|by|to|\w+ly$)|instead|rather|whenever|every time)\b|^\w+$/i,
  reminder: /^(?:\w+,? |can you )?(?:please )?(?:remember|memori[sz]e|write down)\b(?! (?:the|me|when|what|how)\b)/i,
  /** The scope says this already. */
  inThisProject: / (?:in|for) this (?:repo|repository|project|codebase)(?=[,;])|(?<=\buse \S+) here\b/gi,
  thisProject: pattern(String.raw`\bthis(?= (?:${either(PROJECT_NOUN)})\b)`, "gi"),
}));

/** A rule as worded for the user's approval. */
export interface Wording {
  text: string;
  /** The clause that gives the order, without lead-in. */
  core: string;
  /** Whether it was introduced as a rule: "add to CLAUDE.md that …", "I told you to …", "from now on …". */
  framed: boolean;
  /** Whether earlier words had to be kept to explain a pronoun. */
  borrowed: boolean;
  /** Whether any clause is phrased as an order or a norm. */
  directed: boolean;
}

function clausesOf(text: string): string[] {
  const boundary =
    /(?<=[,;]) (?![^()]{0,80}\))|(?<=\w) (?=[-–—] |because |since |so that |so (?:I|we|you) |and then |(?:and|but|so) (?:\w+ ){1,3}(?:this|these|those)\b)/g;
  return [...splitOutsideQuotes(text, boundary)].map(([from, to]) => text.slice(from, to));
}

/** "Why do you keep adding comments? Stop it" means "stop adding comments". */
function withDeed(passage: string, previous: string): string {
  if (!/^(?:please |just )?(?:stop(?: it| doing (?:that|this))?|don't(?: do (?:that|this))?)[.!]*$/i.test(passage))
    return passage;
  const deed = /\b(?:you keep|why are you) (\w+ing [^.?!]+)/i.exec(previous)?.[1];
  return deed ? `stop ${deed}` : passage;
}

interface Location {
  /** The clause that gives the order. */
  order: number;
  /** The clause that the rule starts at. */
  first: number;
  directed: boolean;
}

function locateOrder(clauses: string[], bare: string[], isRule: boolean): Location | undefined {
  const { directive, condition, digression, reason, needsPrevious } = patterns();
  const fits = (clause: string): boolean => standsAlone(clause) && !digression.test(clause);
  let order = bare.findIndex((clause, at) => {
    const said = clauses[at] ?? "";
    const ordered = directive.test(maskQuotes(clause)) || NORM.test(clause) || TO_AGENT.test(said);
    return ordered && fits(clause) && !reason.test(said) && (at > 0 || clause.includes(" "));
  });
  const opening = bare[0] ?? "";
  const directed = order >= 0;
  if (!directed && !isRule && !condition.test(opening) && !GENERALISES.test(bare.join(", "))) return;
  if (!directed) order = 0;

  let first = order;
  if (condition.test(opening) || isRule) first = bare.slice(0, order).every(fits) ? 0 : order;
  if (first > 0 && (condition.test(bare[first - 1] ?? "") || needsPrevious.test(bare[first] ?? ""))) first--;
  return fits(bare[first] ?? "") ? { order, first, directed } : undefined;
}

/** The clauses from the first on, for as long as they stand alone, stay on the subject and fit. */
function takeClauses([first = "", ...rest]: string[]): string[] {
  const taken = [withoutLeadIn(first)];
  for (const clause of rest) {
    const tooLong = [...taken, clause].join(" ").length >= LONGEST_RULE;
    if (tooLong || !standsAlone(clause) || patterns().digression.test(clause)) break;
    taken.push(clause);
  }
  return taken;
}

/**
 * Cuts the rule out of a normalised passage, or gives nothing when no part of it stands alone. `previous` is the sentence
 * before it. `announced` says that a neighbour calls it a rule, so that it need not be phrased as an order.
 */
export function wordRule(passage: string, previous: string, announced: boolean): Wording | undefined {
  const { condition, inThisProject, thisProject, reminder } = patterns();
  const unframed = afterFrames(withDeed(passage, previous));
  const framed = unframed !== passage || reminder.test(passage);
  const asks = passage.endsWith("?") && !RHETORICAL.test(passage);
  if (asks && unframed === passage) {
    const statement = BEFORE_QUESTION.exec(passage)?.[1];
    return statement ? wordRule(statement, previous, announced) : undefined;
  }
  if (!framed && patterns().temporary.test(maskQuotes(passage))) return;

  const said = withoutLeadIn(tidy(unframed)).replace(inThisProject, "").replace(thisProject, "the");
  const clauses = clausesOf(said.replace(NAMED_KIND, "the"));
  const bare = clauses.map((clause) => tidy(withoutLeadIn(clause)));
  const isRule =
    framed ||
    announced ||
    TO_AGENT.test(passage) ||
    /\bin (?:this|our) (?:repo|project|codebase)\b|^(?:as per|according to) \S+\.md/i.test(passage);
  const location = locateOrder(clauses, bare, isRule && !asks);
  if (!location || (asks && !location.directed)) return;
  const { first, order, directed } = location;
  const taken = takeClauses(clauses.slice(first));
  const lostItsOrder = taken.length === 1 && clauses.length > first + 1 && condition.test(taken[0] ?? "");
  if (first + taken.length <= order || lostItsOrder) return;

  const core = tidy(taken.join(" "));
  if (isRejected(core, framed || announced)) return;
  let text = core;
  const borrowed = lacksAntecedent(core);
  if (borrowed) {
    const antecedent = bare[first - 1] ?? (previous.endsWith("?") ? "" : tidy(withoutLeadIn(previous)));
    if (antecedent.split(" ").length < 3 || !standsAlone(antecedent) || lacksAntecedent(antecedent)) return;
    if (/^it(?:'s| is)\b/i.test(core)) return;
    text = `${antecedent}; ${uncapitalise(core)}`;
  }
  if (text.length >= LONGEST_RULE || !text.includes(" ")) return;
  return { text: asSentence(text), core, framed, borrowed, directed };
}

export function uncapitalise(text: string): string {
  return text.replace(/^[A-Z](?=[a-z])/, (letter) => letter.toLowerCase());
}

function asSentence(text: string): string {
  // A path or an identifier keeps its case.
  const opensWithWord = /^[a-z']+[ ,]/.test(text);
  return `${opensWithWord ? text.charAt(0).toUpperCase() + text.slice(1) : text}.`;
}
