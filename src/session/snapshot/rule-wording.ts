/** Finds the clauses of a prompt that limit how the work may be done, and reads from their wording how long they hold. */
import { splitPaste } from "./pasted.ts";
import { sentencesOf } from "./sentences.ts";

const MIN_CLAUSE_LENGTH = 6;
const MAX_CLAUSE_LENGTH = 240;

/** What may stand before a command for it to be one: the clause's start, or a word that leads into it. */
const LEAD_IN =
  /(?:^\W{0,2}|[,:;(–—-] ?|\b(?:and|but|so|also|just|please|pls|then|though|let'?s|btw|oh|ok|okay|no|(?:you|we) (?:should|must)|(?:sure|that) you) )$/i;

/** Those named `…Command` count only after a lead-in. */
const CUES = {
  firmCommand:
    /\b(?:never(?! ?mind| [a-z]{1,20}(?:[^asu\W]s|[^e]ed)\b)|(?:do not|don['’]?t)(?! (?:know|think|see|understand|remember|worry|have|get|mind|care|believe|seem|like|need|really|even|actually|currently|already|bother|hesitate|yet worry|show up|exist|work\b))|under no circumstances)\b/gi,
  firm: /\b(?:must(?: not|n['’]t| never| stay| remain| keep)|(?:is|are) (?:off[- ]limits|forbidden|not allowed|frozen)|whatever you do|hands off)\b|^(?:important|constraint|rule)\b[^:]{0,12}:/i,
  foreign:
    /\b(?:ab jetzt|ab sofort|a partir de ahora|désormais|niemals|auf keinen fall|fass .{1,60} nicht an|(?:ändere|benutze|verwende) .{0,60}(?:nicht|keine?)|keine neuen|nicht (?:anfassen|ändern|committen|pushen)|nunca|no (?:toques|uses|cambies|hagas|modifiques)|ne (?:touche|modifie|change|fai[st])e?[sz]? (?:pas|jamais)|n['’]utilisez? (?:pas|jamais)|não (?:mexa|altere|use|faça)|non (?:toccare|usare|modificare))\b|не (?:трогай|меняй|используй|коммить)|никогда не|(?<!要)不要|禁止|しないで|触らないで|使わないで|하지 ?마/i,
  plainCommand:
    /\b(?:always|avoid|stop \w+ing|only (?:use|touch|change|edit|modify|run|in|fix|add|commit)|stick (?:to|with)|stay (?:on|in|within|out of)|use .{1,40} for (?:all|every\w*)|let['’]?s not|no (?:new|more|extra|breaking|additional|external|manual)|leave .{1,60} (?:alone|untouched|unchanged|as is|as it is)|keep(?= (?!going|in mind|on\b|working|trying|getting|seeing|it[,.]|them\W*$))|use .{1,60}(?:,? not|instead of|rather than|only)|prefer|remember(?= to| that|:))\b/gi,
  plain:
    /\b(?:from now on|going forward|must(?! (?:be (?:a|an|some\w*)|have (?:been|\w+ed))\b)|(?:should|shall)(?: not|n['’]t| only) (?:use|touch|change|modify|add|depend|break)|we (?:never|always|only) (?:use|import|add|commit|push|write|run)|you should(?: not|n['’]t)|next time,|(?:i|we) (?:do not|don['’]?t) want|(?:has|have|needs?) to (?:stay|remain))\b/i,
  softCommand: /\b(?:make sure|be sure|ensure|i(?:['’]d)? prefer|be careful|no need to)\b/gi,
  soft: /\bwithout (?:touching|changing|modifying|adding|breaking|using|editing|asking)\b|\bno more than\b/i,
};

const OPENS_AS_BAN = /^\W{0,2}(?:(?:important|note|please|also)\b\W{1,4})?(?:never|do not|don['’]?t)\b/i;
const OPENS_AS_RULE =
  /^(?:(?:no|ok|okay|also|and|but|oh|btw|please|actually|important|note|remember|one more thing|by the way)\b[,:!. ]*){0,3}(?:never|always|do not|don['’]?t|avoid|from now on|going forward|remember|stick (?:to|with)|only use|use .{1,60}(?:,? not|instead of|rather than)\b|leave .{1,60} (?:alone|untouched)|niemals|nunca|никогда|不要)/i;
/** A report of what happens: "it runs without asking". */
const DESCRIBES = /^(?:it|this|that|they|the|there|we (?:got|had|\w+ed)|i (?:got|had|\w+ed))\b/i;

const FOR_GOOD =
  /\b(?:never|always|ever|from now on|going forward|in (?:the )?future|next time|in this (?:repo|project|codebase|session)|every time|whenever|under no circumstances)\b/i;
/** It speaks of the thing at hand, or of this one time. */
const FOR_THIS_TASK =
  /\b(?:do not|don['’]?t|keep|avoid|leave|use|want) (?:\w+ )?(?:it|this|that|these|those|them)\b(?! (?:file|folder|directory|module|package|branch))|\b(?:let['’]?s|here|this time|for this (?:one|task|change|fix|step)|forget|any ?more)\b|^(?:can|could) we\b/i;
/** Wordings that guard something, wherever in a sentence they stand. */
const GUARDS =
  /\b(?:must (?:not|stay|remain|keep)|mustn['’]t|(?:has|have|needs?) to (?:stay|remain)|off[- ]limits|forbidden|not allowed|frozen|hands off|whatever you do|prefer|you should(?: not|n['’]t)|(?:do not|don['’]?t|without|should(?: not|n['’]t)) (?:touch|chang|modif|edit|break|commit|push|merg|deploy|delet|us[ei])\w*|leave .{1,60} (?:alone|untouched|unchanged)|(?:i|we) (?:do not|don['’]?t) want (?:you|any|to)|keep .{1,60}(?:unchanged|compatib|intact|stable api|the same|as (?:it )?is|under \d|below \d|short|small|minimal|in sync|green|passing)|keep the (?:public|existing|current) )/i;
const STATES_A_RULE =
  /^\W{0,2}(?:(?:also|and|but|please)\W+)?(?:no (?:new|more|extra|breaking|additional|external|manual)|(?:you|we|(?:all|every|each|any) [\w ]{1,30}) must|stay |use .{1,40} for (?:all|every)|only |stop \w+ing|important|constraint|rule)/i;
/** "Don't write any code yet": it holds while the work is being planned. */
const HOLDS_OFF =
  /\b(?:do not|don['’]?t) (?:(?:write|change|touch|edit|modify) (?:any |the )?(?:code|files)\W*(?:$|yet|for now|just|,)|(?:implement|code|start \w+)(?: it| anything)? yet|(?:do|fix|change|edit|modify|implement) anything(?! (?:else|in|under|outside|that))|make (?:any )?(?:code )?(?:changes|edits)(?! (?:to|in|outside)))/i;
/** What a change would bring about: "that would be faster and avoid a copy". */
const PREDICTS = /\b(?:would|will) \w+ .*\band $/i;

function commands(pattern: RegExp, clause: string): boolean {
  const leadsIn = (before: string): boolean => LEAD_IN.test(before) && !PREDICTS.test(before);
  return [...clause.matchAll(pattern)].some(({ index }) => leadsIn(clause.slice(0, index)));
}

/** 3 for a prohibition, 2 for a rule, 1 for a preference, 0 for anything else. */
export function constraintWeight(clause: string): number {
  if (/[?？]$/.test(clause) && !/^(?:can|could|would|will) (?:you|we)\b/i.test(clause)) return 0;
  if (CUES.firm.test(clause) || CUES.foreign.test(clause) || commands(CUES.firmCommand, clause)) return 3;
  if (CUES.plain.test(clause) || commands(CUES.plainCommand, clause)) return 2;
  if (/\bwhether\b/i.test(clause)) return 0;
  return commands(CUES.softCommand, clause) || (CUES.soft.test(clause) && !DESCRIBES.test(clause)) ? 1 : 0;
}

export function opensAsRule(sentence: string): boolean {
  return OPENS_AS_RULE.test(sentence);
}

/** The clauses of a prompt that limit how the work may be done, verbatim. */
export function constraintsIn(text: string): string[] {
  const { before, pasted, after } = splitPaste(text);
  // A review is full of "never" and "instead of" that describe code. Only an outright prohibition there is a rule.
  const forbidden = sentencesOf(pasted).filter((sentence) => OPENS_AS_BAN.test(sentence));
  return [...sentencesOf(before), ...forbidden, ...sentencesOf(after)]
    .flatMap((sentence) => (sentence.length <= MAX_CLAUSE_LENGTH ? sentence : sentence.split(/,\s+| [-–—] /)))
    .filter((clause) => clause.length <= MAX_CLAUSE_LENGTH && clause.length >= MIN_CLAUSE_LENGTH)
    .filter((clause) => !/:$|^[@(]/.test(clause) && constraintWeight(clause) > 0);
}

export function holdsForGood(clause: string): boolean {
  return FOR_GOOD.test(clause);
}

export function holdsOffEdits(clause: string): boolean {
  return HOLDS_OFF.test(clause);
}

/** Most clauses say how to do one task. Only one that is worded as a rule, and not of the thing at hand, outlasts it. */
export function endsWithItsTask(clause: string): boolean {
  if (holdsForGood(clause)) return false;
  if (FOR_THIS_TASK.test(clause) || holdsOffEdits(clause)) return true;
  const rule = withoutItsTask(clause);
  return !(OPENS_AS_RULE.test(rule) || STATES_A_RULE.test(rule) || GUARDS.test(rule) || CUES.foreign.test(rule));
}

/** Of "Speed up the importer, but don't commit yet", the part that outlasts the task. */
export function withoutItsTask(clause: string): string {
  const [, task = "", rule = ""] = /^(.{12,}?)(?:,? but|, and| [–—-]) (.+)$/.exec(clause) ?? [];
  const standsAlone = OPENS_AS_RULE.test(rule) && !/\b(?:it|them|there)\b/i.test(rule);
  return standsAlone && constraintWeight(task) === 0 && !/\b(?:if|when|unless)\b/i.test(task) ? rule : clause;
}
