/** Turns a list item into a rule that means the same without the headings, lead-in and items above it. */
import type { ListItem } from "./markdown.ts";
import { clip } from "./text.ts";

export interface Meaning {
  text: string;
  /** A person should read it before it is followed. */
  doubtful: boolean;
}

const MAX_LABEL_LENGTH = 200;
/** An item this short, such as "Formatting", says nothing without its heading. */
const MAX_FRAGMENT_WORDS = 4;

const VERB =
  /^(?:add|allow|alter|amend|apply|ask|assume|break|build|bump|bypass|call|cast|catch|change|check|claim|comment|commit|copy|create|define|delete|deploy|disable|document|drop|duplicate|edit|enable|expose|fix|follow|force[- ]push|forget|format|generate|guess|hard-?code|ignore|implement|import|include|install|introduce|invent|keep|leave|log|make|merge|mix|mock|modify|move|mutate|name|open|overwrite|pass|place|print|publish|push|put|read|rebase|refactor|rely|remove|rename|replace|return|rewrite|run|send|set|share|skip|start|store|suppress|swallow|test|throw|touch|try|update|upgrade|use|verify|wrap|write) (?![-–—:(])/i;
const ORDER = /\b(?:always|never|must|should|shall|prefer|avoid|only|no|not|don't)\b/i;
const NEGATIVE_START = /^(?:you )?(?:never|don'?t|do not|must not|should not|avoid|no|not|stop|forbidden)\b(?!-)/i;
const NEGATIVE_CLAIM = /\b(?:(?:must|should|may|shall) ?(?:not|never|n't)|(?:is|are) (?:never|not allowed|forbidden))/i;
const ADVICE = /\b(?:instead|rather than|prefer|always)\b|^(?:bad|good|wrong|correct|problem|fix|solution)$/i;

/** Words that a bare "Never" or "Always" may be wrapped in: "Things that you must never do". */
const WRAPPING =
  /(?<!-)\b(?:what|things?|that|you|we|i|claude|agents?|the|ai|assistant|to|any|of|following|these|this|them|it|are|is|please|absolutely|strictly|ever|critical|important|hard|rules?|list|actions?|operations?|practices|patterns|common|will|shall|must|should)\b/g;
const FORBIDS =
  /^(?:never|(?:do |may )?not|don'?t'?s?|(?:must|should)n't|forbidden|prohibited|banned|disallowed|not allowed|no-?gos?)(?: do)?$/;
const DISCOURAGES = /^(?:avoid(?: doing)?|anti-?patterns?(?: avoid)?)$/;
const PERMITS = /^(?:do'?s?|always(?: do)?|required)$/;
const BOTH = /\b(?:do'?s?|always)(?: and | ?[&/,] ?| or | vs\.? )(?:don'?t|do not|never)|\bdon'?t'?s? (?:and|&) do/i;
const ENDS_BAN =
  /\b(?:instead|exceptions?|allowed|permitted|preferred|recommended|good|correct|ok|fine|alternatives?)\b/i;
const BAN_MARK = /^(?:❌|🚫|⛔|✗|✘|🛑)\ufe0f?\s*/u;
const PERMIT_MARK = /^(?:✅|✔|✓)\ufe0f?\s*/u;

/** What follows may be the opposite of an order, or no order at all. */
const WARNS =
  /\b(?:never|not|no|don'?t'?s?|avoid\w*|forbid\w*|prohibit\w*|ban(?:s|ned)?|disallow\w*|discourag\w*|off.limits|anti-?patterns?|mistakes?|pitfalls?|bad|wrong|incorrect|smells?|red flags?|unacceptable|violations?|dangerous|deprecated|obsolete|outdated|retired|rejected|old rules|out of scope|non-goals?|roadmap|todo|backlog|ideas|nie(?:mals)?|nicht|verbot\w*|vermeiden|jamais|pas|interdit\w*|[eé]?vit[ae]r|nunca|proh?ibid\w*|vietato|mai|nooit)\b|никогда|запре|нельзя|(?:^| )не |禁|不要|不得|避免|いけない|しない|금지|하지 ?마/i;
/** What follows holds only then, or only there. */
const NARROWS =
  /^(?:when|whenever|before|after|if|unless|while|during|in|on|for|only|ask|with|without)\b|\b(?:first|only|approval|permission|confirm\w*|optional|checklist|front-?end|back-?end|python|typescript|javascript|rust|go|java|kotlin|swift|ruby|php|sql|css|ios|android|windows|macos|linux|production|staging)\b|\w\/(?!\w)|\b(?:src|apps?|packages?|lib|tests?)\/|`|[^\p{Script=Latin}\P{L}]/iu;
/** Says no more than "here are rules". */
const EMPTY_WORDS =
  /\b(?:rules?|guidelines?|conventions?|instructions?|standards?|principles?|practices|preferences|notes?|style|guide|boundaries|general|key|core|best|important|critical|code|coding|development|project|team|memory|claude|agents?|gemini|md|ai|please|always|follow|remember|here|are|some|these|this|the|our|my|following|for|all|and|you|must|should|in|when|working|repo|repository|codebase)\b|\P{L}/giu;

type Ban = "Never" | "Avoid";

/** Without emphasis, numbering, pictures at its start and the closing colon. */
function plain(text: string): string {
  return text
    .replace(/`[^`]*`|\*\*|(?<!\w)__|__(?!\w)/g, (match) => (match.startsWith("`") ? match : ""))
    .replace(/^([*_])([^*_]+)\1(:?)$/, "$2$3")
    .replace(/^(?:[\p{Extended_Pictographic}✗✘✓\s]|\ufe0f|\d{1,3}[.)] )+/u, "")
    .replace(/[\s:：]{1,9}$/, "")
    .replaceAll("’", "'");
}

/** What a heading or lead-in does to the items below, if it is no more than a "Never" or an "Always". */
function bareOrder(written: string): Ban | "none" | undefined {
  const label = plain(written).toLowerCase();
  if (BOTH.test(label)) return "none";
  const words =
    label
      .replace(WRAPPING, " ")
      .match(/[\p{L}'-]+/gu)
      ?.join(" ") ?? "";
  if (FORBIDS.test(words)) return "Never";
  if (DISCOURAGES.test(words) || (words === "" && BAN_MARK.test(written))) return "Avoid";
  return PERMITS.test(words) || (words === "" && PERMIT_MARK.test(written)) ? "none" : undefined;
}

const saysNothing = (label: string): boolean => label.replace(EMPTY_WORDS, "") === "";
const endsInColon = (text: string): boolean => /[:：][*_]{0,2}$/.test(text);
const isFragment = (text: string): boolean =>
  (text.match(/[\p{L}\p{N}]\S*/gu)?.length ?? 0) <= MAX_FRAGMENT_WORDS && !VERB.test(text) && !ORDER.test(text);

/** An item such as "Git" or "Never touch these:" is there only for those inside it. */
function isLabel(text: string): boolean {
  return endsInColon(text) || bareOrder(text) !== undefined || isFragment(plain(text));
}

/** Of a paragraph before a list, the part that speaks of the list. */
function introduction(paragraph: string): string | undefined {
  const last = paragraph.split(/(?<=[.!?]) (?=\p{Lu}|\*)/u).at(-1) ?? "";
  if (endsInColon(paragraph)) return last.split(" ").length <= 2 ? paragraph : last;
  const isTitle = /^\W{0,4}\*\*[^*]+\*\*$/.test(paragraph) || bareOrder(last) !== undefined;
  return isTitle || /\b(?:following|below|these)\b/i.test(last) ? last : undefined;
}

function banned(ban: Ban, written: string): Meaning {
  const text = plain(written);
  const [clause = ""] = text.replace(/`[^`]*`/g, "code").split(/[.;:(—–→]| - /);
  const isVerb = VERB.test(text);
  if (NEGATIVE_START.test(text) || (!isVerb && NEGATIVE_CLAIM.test(clause))) return { text, doubtful: false };
  const isThing = !/^[a-z]/i.test(text) || /^\w+ing\b/.test(text);
  const opening = isVerb
    ? { Never: "Never", Avoid: "Do not" }[ban]
    : isThing
      ? { Never: "No", Avoid: "Avoid" }[ban]
      : ban;
  const rest = text.replace(/^[A-Z](?=[a-z-]+\b)/, (letter) => letter.toLowerCase());
  // A list of bans often holds advice too: "Use pnpm instead". So does "Errors are logged once".
  const doubtful = ADVICE.test(clause.trim()) || (!isVerb && /\b(?:is|are|must|should)\b/.test(clause));
  return { text: `${opening} ${rest}`, doubtful };
}

interface Context {
  /** What goes in front of the item, the outermost first. */
  labels: string[];
  ban?: Ban;
  doubtful: boolean;
}

/** Takes in one heading, lead-in or outer item. A heading that only names a topic is left out. */
function descend(context: Context, written: string, isHeading: boolean): void {
  const order = bareOrder(written);
  const label = clip(plain(written), MAX_LABEL_LENGTH).replace(/\.$/, "");
  if (order) context.ban = order === "none" ? undefined : order;
  if (order || saysNothing(label)) return;
  const ban = BAN_MARK.test(written) ? (context.ban ?? "Avoid") : context.ban;
  if (ban && (VERB.test(label) || NEGATIVE_START.test(label) || (!isHeading && !isLabel(written)))) {
    // The ban is about this line, and what is inside it gives the details.
    const { text, doubtful } = banned(ban, label);
    context.labels.push(text);
    context.doubtful ||= doubtful;
    context.ban = undefined;
    return;
  }
  const endsBan = ban !== undefined && (ENDS_BAN.test(label) || PERMIT_MARK.test(written)) && !WARNS.test(label);
  context.ban = endsBan ? undefined : ban;
  // "Never touch these:" is clear once it stands before each item. "Common mistakes" is not.
  const warns = !context.ban && WARNS.test(label) && (isHeading || (isLabel(written) && !ORDER.test(label)));
  context.doubtful ||= warns || endsBan;
  if (!isHeading || warns || endsBan || NARROWS.test(label)) context.labels.push(label);
}

/**
 * Under "## Never", "Commit to main" is "Never commit to main". Under "Before a release:", "Tag it" is
 * "Before a release: Tag it". Undefined for an item that is no rule. `clean` is applied to every text that is read.
 */
export function meaningOf(item: ListItem, clean = (text: string): string => text): Meaning | undefined {
  const read = (text: string): string => clean(text).replace(/^\[[ xX]\] /, "");
  const own = read(item.text);
  const isLink = /^\[[^\]]*\]\(#[^)]*\)$/.test(own);
  if (own === "" || isLink || item.quoted || (item.children.length > 0 && isLabel(own))) return undefined;

  const context: Context = { labels: [], doubtful: endsInColon(own) || own.startsWith("~~") };
  const headings = item.headings.map(read);
  const outer: string[] = [];
  for (let parent = item.parent; parent; parent = parent.parent) outer.unshift(read(parent.text));
  for (const heading of headings) descend(context, heading, true);
  for (const text of [introduction(read(item.leadIn ?? "")) ?? [], outer].flat()) descend(context, text, false);

  const ban = PERMIT_MARK.test(own) ? undefined : (context.ban ?? (BAN_MARK.test(own) ? "Avoid" : undefined));
  const { text, doubtful } = ban ? banned(ban, own) : { text: own, doubtful: false };
  const topic = plain(headings.at(-1) ?? "");
  const needsTopic = !ban && context.labels.length === 0 && isFragment(plain(own)) && !bareOrder(topic);
  const labels = needsTopic && !saysNothing(topic) ? [clip(topic, MAX_LABEL_LENGTH)] : context.labels;
  return { text: [...labels, text].join(": "), doubtful: doubtful || context.doubtful };
}
