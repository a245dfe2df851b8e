/** Folds the user's constraints: each stands until the user lifts or replaces it, or until the task that it was about is over. */
import { oneLine } from "../../lib/text.ts";
import { KEPT } from "./limits.ts";
import { constraintsIn, constraintWeight, endsWithItsTask, holdsForGood, withoutItsTask } from "./rule-wording.ts";
import { sentencesOf } from "./sentences.ts";
import { wordsOf } from "./steering.ts";
import type { Fold } from "./stored.ts";

/** A prompt this long, with headings, is a plan or a ticket: what it lays down is for its own task. */
const MIN_SPECIFICATION_LENGTH = 1200;
const MAX_LIFTING_SENTENCES = 12;

const GRAMMAR = new Set(
  (
    "a an the any anything my our your this that these it them to of in on for with and or but not no never do don't dont yet now " +
    "please just also always only must should is are be we you i let's stay leave alone keep avoid instead rather than actually " +
    "file files folder directory module changes code new more noch nicht bitte todavía aún pas encore ne пока не"
  ).split(" "),
);
/** A ban on one of these is a ban on them all. */
const CHANGING = /^(?:touch|chang|edit|modif|updat|alter)/;

const IS_BAN = /\b(?:never|not|no|avoid|without|alone|off[- ]limits|frozen|nicht|pas)\b|n['’]?t\b|(?:^|\s)не\s/i;
const CONDITION = /\b(?:until|till|before|unless|without|while|because|since)\b.*/i;
const TEMPORARY = /\b(?:yet|for now|for the moment|right now|until|till|noch nicht|todavía|pas encore)\b|пока/i;
const PERMITS =
  /\b(?:(?:you|we) (?:can|may)(?!['’]t| ?not)|feel free|(?:ok|okay|fine|allowed|free) (?:to|now)|go ahead|no longer|any ?more|(?:forget|ignore|scrap|drop|lift)\b.{0,30}\b(?:said|rule|ban|constraint|restriction))\b/i;
const WITHDRAWS = /\b(?:no longer|any ?more|said|rule|ban|constraint|restriction)\b/i;
const ORDERS =
  /^(?:(?:ok|okay|now|please|yes|then|and|so|good|great|actually|let['’]?s|can you|jetzt|ahora|maintenant|теперь)[,.! ]+)*/i;

/** The words that say what a clause is about, cut so that "commit" meets "committing". */
function subjectOf(clause: string): string[] {
  const words = wordsOf(clause).filter((word) => word !== "" && !GRAMMAR.has(word));
  return words.map((word) =>
    CHANGING.test(word) ? "change" : word.replace(/(?<=...)(?:ing|ed|es|e|s)$/, "").slice(0, 6),
  );
}

function lifts(sentence: string, constraint: string): boolean {
  const rule = withoutItsTask(constraint);
  const banned = subjectOf(rule.replace(CONDITION, ""));
  const said = subjectOf(sentence);
  const shared = banned.filter((word) => word !== "change" && said.includes(word)).length;
  const things = banned.filter((word) => word !== "change").length;
  if (banned.length === 0 || (things === 0 ? !TEMPORARY.test(rule) : shared * 2 <= things)) return false;
  if (
    PERMITS.test(sentence) &&
    WITHDRAWS.test(sentence) &&
    !/^\W*(?:please )?(?:do not|don['’]?t|never) (?!need|have)/i.test(sentence)
  )
    return things > 0;
  if (!IS_BAN.test(rule) || IS_BAN.test(sentence)) return false;
  const coversAll = banned.every((word) => said.includes(word));
  if (PERMITS.test(sentence)) return coversAll || (things > 0 && shared === things && !banned.includes("change"));
  // An order to do it once does not end "never", or "not unless I ask".
  if (!coversAll || holdsForGood(rule)) return false;
  if (TEMPORARY.test(rule)) return !sentence.endsWith("?") || ORDERS.exec(sentence)?.[0] !== "";
  return !CONDITION.test(rule) && subjectOf(sentence.replace(ORDERS, ""))[0] === banned[0];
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
