/** Reads from a prompt's wording what it means for the task under way. */
import { opensAsRule } from "./rule-wording.ts";
import { sentencesOf } from "./sentences.ts";
import { contentWords, isSteering, READ_LENGTH, saysGoOn } from "./steering.ts";

/**
 * - `task` asks for something of its own.
 * - `question` may or may not turn into work.
 * - `aside` asks about the work under way: "why is that so slow?"
 * - `steering` belongs to that work: "go on", a correction, a rule, "run the tests".
 */
export type Intent = "task" | "question" | "aside" | "steering";

/** Up to this many words of content, a prompt of each kind brings no task with it. */
const MAX_WORDS = { goOn: 4, remark: 5, chore: 5, aside: 6, answer: 8, retry: 8, correction: 12, question: 40 };

const FILLER =
  /^(?:(?:hm+|oh|ah|ok|okay|and|but|so|well|sorry|yes|yeah|btw|now|also|just|please|then|wait|question|quick question|by the way)\b[,.:! ]*){1,3}/i;
const REMARK = /^(?:that|it|this|they|i (?!(?:also |just |really |still )?(?:want|need|would)))\b/i;
const TROUBLE = /\b(?:fail|broke|error|crash|bug|wrong|should|would be|need|doesn|isn|not work)/i;
const CORRECTION =
  /^(?:no(?=\W*$|[,.!:]| (?:i|you|we|that|this|it|the|just|use|do|don|not|no|wait|revert)\b)|nope|wrong|not (?:that|this|like|there|quite|what)|(?:that|this|it)(?:['’]s| is| was) (?:still )?(?:not|wrong|incorrect)|you(?:['’]ve|['’]re| have| are)? (?:just |still )?(?:\w+(?<!ne)ed|\w+ing|forgot|broke|did|didn['’]?t|haven['’]?t)|i (?:said|meant?|told|asked|didn['’]?t)|(?:undo|revert) (?:that|this|it|those)|nein|falsch|das (?:ist|war) falsch|non|não|nee|nie|hayır|нет|ні|не так|неправильно|아니\S{0,2})(?:[\s,.!:]|$)|^(?:不对|不對|不是|错了|錯了|違う|違います|いいえ|そうじゃな)/i;
const CHANGE_OF_PLAN =
  /\b(?:forget (?:it|that|this|about)|never ?mind|scrap|scratch that|drop (?:it|that)|new task|change of plan|let['’]?s)\b|\binstead\b(?! of)/i;
const NEEDS_FEW_WORDS = /^(?:fix|finish|start|(?:implement|execute) .{0,12}plan)\b|\b(?:pr|issue) #?\d/i;
/** A number this long is no option's. */
const STARTS_A_TICKET =
  /(?<!(?:continue(?: to)?|keep|n['’]?t|not) )\b(?:work(?:ing)? on|look into|investigate|start|tackle|pick up|implement|fix)(?: the)?(?: (?:issue|task|ticket|bug|pr))? #?\d{3,}\b(?![.,]\d)/i;
const OPENS_AS_ANSWER =
  /^(?:yes|yeah|yep|yup|no|nope|sure|i think|i['’]d|the (?:first|second|last|latter|former)|option|[a-d]\)|\d)/i;
const NAMES_WORK =
  /\b(?:add|fix|make(?! sense)|write|create|build|implement|update|change|move|rename|remove|delete|refactor|document|review|check|test|look|also|let['’]?s|can (?:you|we))\b/i;
const OPENS_AS_STATEMENT = /^\W*(?:(?:i|you|this|that|it|the|there|fyi|let me know|no need)\b|\d{2,} )/i;
const STATES_A_WISH = /\b(?:want|like|needs?(?<!no need)|should|must|ha(?:s|ve) to|please|instead|too|as well)\b/i;
/** "Push notifications fail" orders no push. */
const OPENS_WITH_A_NOUN =
  /^\w+ (?!(?:if|when|once|what|it|that|this)\b)\w+ (?:is|are|fails?|should|must|do(?:es)?n)\b/i;
const CHORE =
  /^(?:(?:can|could) you )?(?:(?:re-?)?run (?:`|it\b|(?:all |the )*(?:tests?|lint|build|checks?)\b)|commit|push|rebase|(?:create|open|make) (?:an? |the )?(?:draft )?(?:pr|pull request)\b|use (?:an? )?sub-?agents?)/i;
const LEADS_ON = /\b(?:then|after that|afterwards)\b|[.!] (?=(?:can|could) (?:you|we)\b)/i;
/** "Try again with a smaller batch" gives a hint for the same task. "Retry failed uploads" is a task. */
const RETRY =
  /^(?:(?:can|could) you |let['’]?s )?(?:(?:try|do|run) (?:it |that |this )?(?:again|once more|one more time)|retry(?: it| that| this)?)(?:[,.:;]| -| (?:with|without|using|but|this time|now)\b)(?!.*\balso\b)/i;
const ENDS_AS_QUESTION = /[?？؟]\W{0,3}$|[吗呢か]。?$/;
const OPENS_AS_QUESTION =
  /^(?:why|what|where|which|who|how|did|does|is (?:it|this|that|there)|are (?:you|we|there))\b/i;
const ASKS_TO_BE_TOLD =
  /^(?:(?:can|could) you )?(?:please )?(?:explain|(?:tell|show|remind) me|give me (?:an? |the )?(?:quick |short )?(?:summary|overview|list|status))\b/i;
const APPROVES = /\b(?:all good|looks good|sounds good|lgtm|go ahead)\W*$/i;
const POLITE_REQUEST =
  /\b(?:(?:can|could|would|will) (?:you|we)|please|let['’]?s|kannst du|könntest du|können wir|puedes|podrías|peux-tu|pourrais-tu|pouvez-vous|você pode|puoi)\b|можешь|можете|帮我|幫我|もらえ|くれ/i;
const POINTS_AT_WORK = /\b(?:that|this|it|you|those|these|das|du|eso|ça|isso)\b|это|这|那|それ|これ/i;
const BY_THE_WAY =
  /^\W{0,3}(?:btw|by the way|quick question|side question|out of curiosity|just curious|unrelated|übrigens|por cierto|au fait|кстати|顺便|ちなみに|ところで)/i;

export function intentOf(prompt: string): Intent {
  const sentences = sentencesOf(prompt);
  const isRule = (index: number): boolean => opensAsRule(sentences[index] ?? "");
  // "Never force-push. Add a commit instead." is one rule.
  const asking = sentences.filter(
    (sentence, index) => !isRule(index) && !(isRule(index - 1) && /\binstead\W*$/i.test(sentence)),
  );
  const whole = asking.join(" ");
  const asked = whole.replace(FILLER, "");
  if (STARTS_A_TICKET.test(asked.slice(0, 200)) && !ENDS_AS_QUESTION.test(asked)) return "task";
  const words = contentWords(asked);
  if (words < (NEEDS_FEW_WORDS.test(asked) ? 1 : 2)) {
    const isQuestion = words > 0 && isQuestionOnly(asking, asked);
    return isQuestion ? "aside" : "steering";
  }
  if (words <= MAX_WORDS.question && isQuestionOnly(asking, asked)) {
    const isAboutWork = words <= MAX_WORDS.aside && POINTS_AT_WORK.test(asked.replace(/^\w+ you /, ""));
    return isAboutWork || BY_THE_WAY.test(whole) ? "aside" : "question";
  }
  const corrects =
    words <= MAX_WORDS.correction &&
    asking.slice(0, 2).some((sentence) => CORRECTION.test(sentence.replace(FILLER, "")));
  const steers =
    (corrects && !CHANGE_OF_PLAN.test(asked)) ||
    (words <= MAX_WORDS.question && APPROVES.test(asked) && !NAMES_WORK.test(asked)) ||
    (saysGoOn(asked) && words <= goOnLimit(asked) && !OPENS_WITH_A_NOUN.test(asked)) ||
    (words <= MAX_WORDS.retry && RETRY.test(asked) && !OPENS_WITH_A_NOUN.test(asked)) ||
    (words <= MAX_WORDS.chore && CHORE.test(asked) && !OPENS_WITH_A_NOUN.test(asked)) ||
    (words <= MAX_WORDS.remark && REMARK.test(asked) && !TROUBLE.test(asked));
  return steers && (corrects || !leadsToTask(asked)) ? "steering" : "task";
}

/** In "commit, then look for dead code" the work is what comes second. */
function leadsToTask(asked: string): boolean {
  const [, ...later] = asked.slice(0, READ_LENGTH).split(LEADS_ON);
  return later.some((part) => contentWords(part) > 2 && intentOf(part.trim()) === "task");
}

/** "Continue with the refunds feature" names its work sooner than "go on until the tests pass" does. */
function goOnLimit(asked: string): number {
  if (/\bwhere (?:we|you) (?:left|stopped)/i.test(asked)) return MAX_WORDS.correction;
  return /^\w+ with\b/i.test(asked) ? MAX_WORDS.goOn / 2 : MAX_WORDS.goOn;
}

function isQuestionOnly(sentences: string[], asked: string): boolean {
  if (sentences.length === 1 && ASKS_TO_BE_TOLD.test(asked)) return true;
  const asks = ENDS_AS_QUESTION.test(asked) || (sentences.length === 1 && OPENS_AS_QUESTION.test(asked));
  return asks && (!POLITE_REQUEST.test(asked) || BY_THE_WAY.test(sentences[0] ?? ""));
}

/** Whether, typed while the agent works, it only adds to that work: "this is why I wanted a log", or pasted code. */
export function isInterjection(text: string): boolean {
  return OPENS_AS_STATEMENT.test(text.replace(FILLER, "")) && !STATES_A_WISH.test(text.slice(0, 200));
}

/** Whether, after a question of the agent's, it reads as the answer and nothing more: "yeah, the simplest approach". */
export function answersQuestion(text: string): boolean {
  const isShort = contentWords(text) <= MAX_WORDS.answer && !ENDS_AS_QUESTION.test(text);
  return isShort && OPENS_AS_ANSWER.test(text) && !NAMES_WORK.test(text);
}

/** "Yes", "option 2" and "skip 5 and do the rest" point at something that the agent said. */
export function refersBack(text: string): boolean {
  return (
    isSteering(text) ||
    /^(?:yes|yeah|yep|ok|okay|sure)\b|\b(?:option|both|the rest|those|these|them|(?:first|second|third|last) one)\b/i.test(
      text,
    )
  );
}
