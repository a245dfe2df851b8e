/** Kinds of sentence that look like a rule and are none, whatever the model makes of their words. */
import { WORK_VERB } from "./lexicon.ts";
import { anyOf, either, lazy } from "./patterns.ts";
import { maskQuotes } from "./prose.ts";

const HELPER = `sub-? ?agents?, agents?, workers?, teammates?, skills?, mcps?, plugins?, ultrathink, plan mode,
  ask ?user ?questions?, web ?search, opus, sonnet, haiku`;
const PRODUCT = `app, application, tool, product, cli, bot, service, server, site, page, system, platform, extension,
  plugin, game, installer, dashboard, ui, users?, customers?, visitors?, players?`;

const patterns = lazy(() => ({
  /** Reports, questions without their mark, and scraps. */
  noOrder: anyOf(
    String.raw`you(?:'re| are) (?!not|never|always)\w+ing, you keep \w+ing,
      you(?:'ll|'ve| will| would| didn't| did| forgot| have(?! my permission)| know| \w+[^e]ed),
      (?:do|does|did|don't|is|are|should|can) (?:we|you|I|there), did, does, why, what, how, where, about,
      .{0,80}\b(?:doesn't|didn't|isn't|not) work(?:ing)?(?=$| since| because), never (?:mind|seen|heard),
      (?:no|nothing) .{1,40} (?:found|so far|were \w+), I'm (?!not a fan), I am, maybe, perhaps,
      (?:don't|do not) (?:edit|modify|change|write|make|touch) (?:any )?(?:files|code|changes|edits|anything)$,
      nothing(?! (?:gets|goes|should)), seems, looks, again, whoa, wait why, use case, use when, with, \w+[^s]s the, I (?:only |just )?(?:made|did|was|had|\w+[^e]ed),
      we don't (?:have|know|see|get), instead of [^,]+$, I (?:want|need) to (?:add|create|talk|build|see|test),
      you (?:always|never(?! need| have to)|don't(?! need| have to| get to)|do not|made|wrote|ran|broke|put),
      we (?:always|never) (?:get|got|see|end|reach|had),
      (?:(?:you|we|I|do|don't|not|never|always|should|be|so|no|use|stop|more|ever|make|sure)\b ?)+$, not,
      don't (?:know|think|care|see|worry|bother(?! with)),
      (?:always|never) (?:[a-z]+[^su]s|[a-z]+ing|used)(?<!bring), (?:every|each|any) ?time I (?!say|ask|tell|give|paste|mention),
      stop words, I always (?:forget|get),
      (?:is|are|was|were) (?:every|each|all|the|it|any), (?:could|would|will) (?:we|I),
      [^,;]{1,60} might (?:not )?be, .*\blines? \d+, (?:I|we) (?:already|just) (?:\w+ed|made|did|ran|wrote|had|got), I (?:guess|thought|can't see|can't find), even though`,
    "^",
  ),
  /** Says how to go about the task in hand. */
  steering: anyOf(
    String.raw`^(?:use|prefer|spawn|launch|run|ask|have|try) (?:\S+ ){0,3}(?:${either(HELPER)}),
      ^use (?:\S+ ){1,4}to (?:find|fix|check|see|look|read|get|review|explore|research|investigate|identify|figure|work out|debug|analy[sz]e|implement|verify),
      ^(?:tell|show|give) me (?:what|about|the|how|why|which), ^(?:start|continue|proceed|implement|address|review|scan|figure out|help me),
      ^keep (?:going|working), ^(?:don't|do not) stop, for me$, when you(?: are|'re) done,
      ^(?:I|we) (?:also |really |just )?(?:want|need) to (?!use|keep|avoid|make sure|ensure|follow|be)\w+`,
  ),
  /** Says what the thing being built does, or has to do. */
  description: anyOf(
    String.raw`(?:the|our|my) (?:\w+ )?(?:${either(PRODUCT)}) (?:should|must|always|never|only|is|are|has|can|will|lets|does),
      (?:users?|customers?|visitors?|players?) (?:should|must|always|never|can)`,
    "^",
  ),
  lasting: anyOf(
    String.raw`always, never, whenever, (?:every|each|any) ?time, by default, everywhere, for (?:all|any), only,
      (?:before|after|when) (?:\w+ing|every|each|any)`,
  ),
  /** Opens with a condition … */
  condition: /^(?:when(?:ever)?|if|unless|while|once|before|after)\b/i,
  /** … and goes on to what is to be done then. */
  consequence: anyOf(
    `[\\w)"][,;:] \\w+, (?<=\\S+ \\S+ )(?:${either(WORK_VERB)}|always|never|don't|should|must|please|add|update)`,
    "",
  ),
}));

const APPROVAL =
  /^(?:(?:yes|yep|ok(?:ay)?|sure|please)[,.! ]+)*(?:(?:I|we|the user|user) (?:hereby |have |has )?(?:approve[sd]?|accept(?:s|ed)?|confirm(?:s|ed)?|agrees?)|approved?|remember)(?: (?:of |to |with )?(?:it|that|this|them|(?:the|this|that|your) (?:proposed )?(?:rules?|memory|proposal|wording)))?[.!]*$/i;
const LOOSE_END =
  /\b(?:the|an|and|or|but|so|because|if|(?<!\bdo(?:ing)? )that|which|than|you get|through|via|into|such as|e\.g|is|are|should|must)$/i;

/** "I approve it" answers a proposal, and is none itself. */
export function isApproval(text: string): boolean {
  return APPROVAL.test(text.trim());
}

/** Cut off, or cut out of the middle of a quotation or a bracket. */
function isGarbled(rule: string): boolean {
  const { condition, consequence } = patterns();
  const masked = maskQuotes(rule);
  const unquoted = masked.replace(/"_+"/g, "_").replace(/\([^()]*\)/g, "");
  return (
    /[`"“”()]|\.\.|\S\s*(?:->|=>|:\|)/.test(unquoted.replace(/\/\.\.\.|\.\.\//g, "")) ||
    LOOSE_END.test(masked.replace(/\bas is$/, "")) ||
    (condition.test(masked) && !consequence.test(masked))
  );
}

/** `calledRule`: the user has said outright that it is to last. */
export function isRejected(rule: string, calledRule: boolean): boolean {
  const { noOrder, steering, description, lasting } = patterns();
  if (noOrder.test(rule) || isApproval(rule) || isGarbled(rule)) return true;
  return !calledRule && (description.test(rule) || (steering.test(rule) && !lasting.test(rule)));
}
