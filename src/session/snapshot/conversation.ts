/** Folds what the user and the agent said to each other: the goal, requests, constraints, choices and the last step. */

import { excerpt } from "../../lib/excerpt.ts";
import { clip, oneLine } from "../../lib/text.ts";
import type { PromptKind } from "../../model/transcript.ts";
import { continuesEarlierWork, withoutBriefing } from "./inherit.ts";
import { KEPT, LENGTH } from "./limits.ts";
import { bothEnds, plainProse, redactedEnds } from "./prose.ts";
import { constraintsIn, constraintWeight, isAssent, isSteering, refersBack, setsGoal } from "./requests.ts";
import { pushCapped, type Snapshot } from "./snapshot.ts";
import type { Fold } from "./stored.ts";

export function setTurnOpen(snapshot: Snapshot, open: boolean): void {
  snapshot.turn_open = open;
  snapshot.error = null;
  const request = snapshot.requests.at(-1);
  if (request) request.answered = !open;
}

export function addPrompt(fold: Fold, raw: string, via: PromptKind): void {
  const { snapshot } = fold;
  // Both ends of a long prompt: people put their own words before or after what they paste.
  const typed = redactedEnds(withoutBriefing(raw), LENGTH.read).trim();
  if (fold.briefedOn && snapshot.requests.length === 0 && continuesEarlierWork(typed)) {
    Object.assign(snapshot, structuredClone(fold.briefedOn));
    fold.goalIsSlight = snapshot.goal === null;
  }
  const text = oneLine(typed);
  const steers = isSteering(text);
  snapshot.prompt_counts[via]++;
  if (via !== "feedback") pushCapped(snapshot.prompts, clip(text, LENGTH.prompt), KEPT.prompts);
  const isReply = text.length < LENGTH.reply && !snapshot.turn_open;
  if (snapshot.open_question && text.length < 80 && !text.endsWith("?"))
    addChoice(snapshot, snapshot.open_question, text);
  if (via !== "feedback" && !(steers && snapshot.turn_open)) {
    snapshot.in_reply_to =
      isReply && refersBack(text) && snapshot.last_step ? { request: text, words: snapshot.last_step } : null;
  }
  snapshot.open_question = null;
  if (!isAssent(text) || snapshot.requests.length === 0) {
    pushCapped(
      snapshot.requests,
      { text: clip(text, LENGTH.prompt), via, outcome: null, answered: false },
      KEPT.requests,
    );
  }
  setTurnOpen(snapshot, true);
  for (const clause of constraintsIn(typed)) addConstraint(snapshot.constraints, oneLine(clause));

  const substantive = via !== "feedback" && setsGoal(typed);
  if (!substantive && (steers || snapshot.goal !== null)) return;
  snapshot.goal = bothEnds(text, LENGTH.goal);
  if (fold.goalIsSlight) snapshot.opening_request = snapshot.goal;
  fold.goalIsSlight &&= !substantive;
}

function addConstraint(constraints: string[], clause: string): void {
  if (constraints.some((known) => known.toLowerCase() === clause.toLowerCase())) return;
  constraints.push(clause);
  if (constraints.length <= KEPT.constraints) return;
  // The weakest goes, from the middle: the oldest are what a summary loses, and the newest are in force.
  const middle = constraints.slice(20, -20).map(constraintWeight);
  constraints.splice(20 + middle.indexOf(Math.min(...middle)), 1);
}

export function addAnswer(snapshot: Snapshot, raw: string): void {
  const text = raw.trim();
  if (text === "") return;
  const whole = plainProse(text, LENGTH.answer);
  snapshot.last_step = bothEnds(whole, LENGTH.answer);
  const asks = whole.endsWith("?");
  const sentenceStart = Math.max(...[". ", "! ", ": "].map((mark) => whole.lastIndexOf(mark))) + 1;
  snapshot.open_question = asks ? clip(whole.slice(sentenceStart).trim(), LENGTH.line) : null;
  const request = snapshot.requests.at(-1);
  if (request) request.outcome = clip(whole, LENGTH.outcome);
  setTurnOpen(snapshot, false);
}

export function addChoice(snapshot: Snapshot, question: string, answer: string): void {
  pushCapped(snapshot.choices, `${excerpt(question, LENGTH.line)} → ${excerpt(answer, LENGTH.line)}`, KEPT.choices);
}
