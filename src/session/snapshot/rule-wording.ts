/** Finds the clauses of a prompt that limit how the work may be done, and reads from their wording how long they hold. */
import { splitPaste } from "./pasted.ts";
import { sentencesOf } from "./sentences.ts";

const MIN_CLAUSE_LENGTH = 6;
const MAX_CLAUSE_LENGTH = 240;

/** What may stand before a command for it to be one: the clause's start, or a word that leads into it. */
const LEAD_IN =
  /(?:^\W{0,2}|[,:;(–—-] ?|\b(?:and|but|so|also|just|please|pls|then|though|you|we|let'?s|btw|oh|should|ok|okay|no) )$/i;

/** Those named `…Command` count only after a lead-in. */
const CUES = {
  firmCommand:
    /\b(?:never(?! ?mind| [a-z]{1,20}(?:[^asu\W]s|[^e]ed)\b)|(?:do not|don['’]?t)(?! (?:know|think|see|understand|remember|worry|have|get|mind|care|believe|seem|like|need|really|even|actually|currently|already|bother|hesitate|show up|exist|work\b))|under no circumstances)\b/gi,
  firm: /\b(?:must(?: not|n['’]t| never| stay| remain| keep)|(?:is|are) (?:off[- ]limits|forbidden|not allowed|frozen)|whatever you do|hands off)\b|^(?:important|constraint|rule)\b[^:]{0,12}:|\b(?:niemals|auf keinen fall|nicht (?:anfassen|ändern|committen|pushen)|nunca|no (?:toques|uses|cambies|hagas|modifiques)|ne (?:touche|modifie|change|fai[st])e?[sz]? (?:pas|jamais)|n['’]utilisez? (?:pas|jamais)|não (?:mexa|altere|use|faça)|non (?:toccare|usare|modificare))\b|не (?:трогай|меняй|используй|коммить)|никогда не|(?<!要)不要|禁止|しないで|触らないで|使わないで|하지 ?마/i,
  plainCommand:
    /\b(?:always|avoid|stop \w+ing|only (?:use|touch|change|edit|modify|run|in|fix|add|commit)|stick (?:to|with)|let['’]?s not|no (?:new|more|extra|breaking|additional|external|manual)|leave .{1,60} (?:alone|untouched|unchanged|as is|as it is)|keep(?= (?!going|on\b|working|trying|getting|seeing|it[,.]|them\W*$))|use .{1,60}(?:,? not|instead of|rather than|only)|prefer|remember(?= to| that|:))\b/gi,
  plain:
    /\b(?:from now on|going forward|must(?! (?:be (?:a|an|some\w*)|have (?:been|\w+ed))\b)|(?:should|shall)(?: not|n['’]t| never| only| always) (?:be|use|touch|change|modify|add|have|depend|break)|(?:i|we) (?:do not|don['’]?t) want|(?:has|have|needs?) to (?:stay|remain)|ab jetzt|ab sofort|a partir de ahora|désormais)\b/i,
  softCommand: /\b(?:make sure|be sure|ensure|i(?:['’]d)? prefer|be careful|no need to)\b/gi,
  soft: /\bwithout (?:touching|changing|modifying|adding|breaking|using|editing|asking)\b|\bno more than\b/i,
};

const OPENS_AS_BAN = /^\W{0,2}(?:(?:important|note|please|also)\b\W{1,4})?(?:never|do not|don['’]?t)\b/i;
const OPENS_AS_RULE =
  /^(?:(?:no|ok|okay|also|and|but|oh|btw|please|actually|important|note|remember|one more thing|by the way)\b[,:!. ]*){0,3}(?:never|always|do not|don['’]?t|avoid|from now on|going forward|remember|stick (?:to|with)|only use|use .{1,60}(?:,? not|instead of|rather than)\b|leave .{1,60} (?:alone|untouched)|niemals|nunca|никогда|不要)/i;
/** A report of what happens: "it runs without asking". */
const DESCRIBES = /^(?:it|this|that|they|the|there|we (?:got|had|\w+ed)|i (?:got|had|\w+ed))\b/i;

const FOR_GOOD =
  /\b(?:never|always|ever|from now on|going forward|in (?:the )?future|in this (?:repo|project|codebase|session)|every time|whenever|under no circumstances)\b/i;
/** It speaks of the thing at hand, or of this one time. */
const FOR_THIS_TASK =
  /\b(?:do not|don['’]?t|keep|avoid|leave|use|want) (?:\w+ )?(?:it|this|that|these|those|them)\b(?! (?:file|folder|directory|module|package|branch))|\b(?:let['’]?s not|here|this time|for this (?:one|task|change|fix|step)|(?:just|only) (?:explain|tell|answer|plan|investigate|look|review))\b|^(?:can|could) we\b/i;
const KEEPS_FOR_GOOD =
  /\b(?:unchanged|compatib|intact|the same|as (?:it )?is|under|below|short|small|minimal|in sync|green|passing|api|public|comm(?:it|ent)s)/i;

function commandAt(pattern: RegExp, clause: string): number | undefined {
  return [...clause.matchAll(pattern)].find(({ index }) => LEAD_IN.test(clause.slice(0, index)))?.index;
}

/** 3 for a prohibition, 2 for a rule, 1 for a preference, 0 for anything else. */
export function constraintWeight(clause: string): number {
  if (/[?？]$/.test(clause) && !/^(?:can|could|would|will) (?:you|we)\b/i.test(clause)) return 0;
  if (CUES.firm.test(clause) || commandAt(CUES.firmCommand, clause) !== undefined) return 3;
  if (CUES.plain.test(clause) || commandAt(CUES.plainCommand, clause) !== undefined) return 2;
  if (/\bwhether\b/i.test(clause)) return 0;
  return commandAt(CUES.softCommand, clause) !== undefined || (CUES.soft.test(clause) && !DESCRIBES.test(clause))
    ? 1
    : 0;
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
    .filter((clause) => !clause.endsWith(":") && constraintWeight(clause) > 0);
}

export function holdsForGood(clause: string): boolean {
  return FOR_GOOD.test(clause);
}

/** Whether it says how to do one task, and means nothing once that is done. */
export function endsWithItsTask(clause: string): boolean {
  if (holdsForGood(clause)) return false;
  const weight = constraintWeight(clause);
  if (weight === 1) return !/\bprefer\b/i.test(clause);
  return FOR_THIS_TASK.test(clause) || (weight === 2 && /\bkeep\b/i.test(clause) && !KEEPS_FOR_GOOD.test(clause));
}

/** Of "Speed up the importer, but don't commit yet", the part that outlasts the task. */
export function withoutItsTask(clause: string): string {
  const [, task = "", rule = ""] = /^(.{12,}?)(?:,? but|, and| [–—-]) (.+)$/.exec(clause) ?? [];
  const standsAlone = OPENS_AS_RULE.test(rule) && !/\b(?:it|them|there)\b/i.test(rule);
  return standsAlone && constraintWeight(task) === 0 && !/\b(?:if|when|unless)\b/i.test(task) ? rule : clause;
}
