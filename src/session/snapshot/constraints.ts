/** Folds the user's constraints: each stands until the user lifts or replaces it, or until the task that it was about is over. */
import { memoised } from "../../lib/memoised.ts";
import { oneLine } from "../../lib/text.ts";
import { KEPT } from "./limits.ts";
import {
  constraintsIn,
  constraintWeight,
  endsWithItsTask,
  holdsForGood,
  holdsOffEdits,
  opensAsRule,
  withoutItsTask,
} from "./rule-wording.ts";
import { sentencesOf } from "./sentences.ts";
import { wordsOf } from "./steering.ts";
import type { Fold } from "./stored.ts";

/** A prompt this long, with headings, is a plan or a ticket: what it lays down is for its own task. */
const MIN_SPECIFICATION_LENGTH = 1200;
const MAX_LIFTING_SENTENCES = 12;

const grammar = memoised(
  () =>
    new Set(
      (
        "a an the any anything my our your this that these it them to of in on for with and or but not no never do don't dont yet now " +
        "please just also always only must should is are be we you i let's stay leave alone keep avoid instead rather than actually " +
        "file files folder directory module changes code new more noch nicht bitte todavía aún pas encore ne пока не"
      ).split(" "),
    ),
);
/** A ban on one of these is a ban on them all. */
const CHANGING = /^(?:touch|chang|edit|modif|updat|alter)/;

const IS_BAN = /\b(?:never|not|no|avoid|without|alone|off[- ]limits|frozen|nicht|pas)\b|n['’]?t\b|(?:^|\s)не\s/i;
const CONDITION = /\b(?:until|till|before|unless|without|while|because|since)\b.*/i;
const TEMPORARY = /\b(?:yet|for now|for the moment|right now|until|till|noch nicht|todavía|pas encore)\b|пока/i;
const PERMITS = /\b(?:(?:you|we) (?:can|may)|feel free|(?:ok|okay|fine|allowed|free) (?:to|now)|go ahead)\b/i;
const WITHDRAWS =
  /\b(?:no longer (?:appl|hold|need|frozen|off)|(?:forget|ignore|scrap|drop|lift)\b.{0,30}\b(?:i said|(?:my|that|the) (?:\w+ )?(?:ban|constraint|restriction)|(?:my|that) rule))/i;
const BEFORE_A_VERB =
  /[,:]|\b(?:ok|okay|now|please|yes|then|and|so|actually|let['’]?s|you|shall i|should i|me to|jetzt|bitte|ahora|maintenant)\b|теперь/i;

/** The words that say what a clause is about, cut so that "commit" meets "committing". */
function subjectOf(clause: string): string[] {
  const words = wordsOf(clause).filter((word) => word !== "" && !grammar().has(word));
  return words.map((word) =>
    CHANGING.test(word) ? "change" : word.replace(/(?<=...)(?:ing|ed|es|e|s)$/, "").slice(0, 6),
  );
}

/** "Forget what I said about the migrations." */
function withdraws(sentence: string, things: string[]): boolean {
  const said = subjectOf(sentence);
  const isAboutThem = things.filter((word) => said.includes(word)).length * 2 > things.length;
  return isAboutThem && WITHDRAWS.test(sentence) && !opensAsRule(sentence);
}

/** Whether `verb` is what some part of the sentence tells the agent to do. */
function orders(sentence: string, verb: string | undefined): boolean {
  return sentence.split(BEFORE_A_VERB).some((part) => subjectOf(wordsOf(part.trim())[0] ?? "")[0] === verb);
}

function lifts(sentence: string, constraint: string): boolean {
  const rule = withoutItsTask(constraint);
  const banned = subjectOf(rule.replace(CONDITION, ""));
  const things = banned.filter((word) => word !== "change");
  if (withdraws(sentence, things)) return true;
  if (banned.length === 0 || !IS_BAN.test(rule) || IS_BAN.test(sentence)) return false;
  const said = subjectOf(sentence);
  if (!banned.every((word) => said.includes(word))) return false;
  if (PERMITS.test(sentence)) return true;
  // An order to do it once does not end "never", or "not unless I ask".
  const isOpenToOrders = !holdsForGood(rule) && (TEMPORARY.test(rule) || !CONDITION.test(rule));
  return isOpenToOrders && !/^(?:did|have|why|when)\b/i.test(sentence) && orders(sentence, banned[0]);
}

/** Drops the constraints that these words lift: "now commit" after "don't commit yet". */
export function liftConstraints({ snapshot }: Fold, words: string): void {
  if (snapshot.constraints.length === 0) return;
  const sentences = sentencesOf(words).slice(0, MAX_LIFTING_SENTENCES);
  snapshot.constraints = snapshot.constraints.filter((known) => !sentences.some((sentence) => lifts(sentence, known)));
}

export function addConstraints(fold: Fold, prompt: string): void {
  const { snapshot } = fold;
  const isSpecification = prompt.length >= MIN_SPECIFICATION_LENGTH && /^#{1,4} /m.test(prompt);
  for (const clause of constraintsIn(prompt).map(oneLine)) {
    if (snapshot.constraints.some((known) => known.toLowerCase() === clause.toLowerCase())) continue;
    // "Use npm, not pnpm" replaces "Use pnpm, not npm".
    const subject = subjectOf(clause).sort().join();
    snapshot.constraints = snapshot.constraints.filter(
      (known) => subject === "" || subjectOf(known).sort().join() !== subject,
    );
    snapshot.constraints.push(clause);
    if (isSpecification && !holdsForGood(clause)) fold.specified = [...fold.specified, clause].slice(-KEPT.constraints);
    if (snapshot.constraints.length > KEPT.constraints) dropWeakest(snapshot.constraints);
  }
}

/** From the middle: the oldest are what a summary loses, and the newest are in force. */
function dropWeakest(constraints: string[]): void {
  const middle = constraints.slice(20, -20).map(constraintWeight);
  constraints.splice(20 + middle.indexOf(Math.min(...middle)), 1);
}

/** The task is over and another begins. Clauses of `newRequest` are the new task's. */
export function endTaskConstraints(fold: Fold, newRequest = ""): void {
  fold.snapshot.constraints = fold.snapshot.constraints.flatMap((clause) => {
    if (newRequest.includes(clause)) return clause;
    return fold.specified.includes(clause) || endsWithItsTask(clause) ? [] : withoutItsTask(clause);
  });
  fold.specified = fold.specified.filter((clause) => fold.snapshot.constraints.includes(clause));
}

/** Edits that follow a later request show that "don't write any code yet" is over. */
export function endHoldingOff({ snapshot }: Fold): void {
  const latest = snapshot.prompts.at(-1) ?? "";
  snapshot.constraints = snapshot.constraints.filter((clause) => !holdsOffEdits(clause) || latest.includes(clause));
}
