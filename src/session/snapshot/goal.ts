/**
 * Folds the goal: the latest request that was a task. Wording alone cannot tell "is X used everywhere?" from a task,
 * so a question is the goal only while the agent works on it, and stays the goal if it leads to edits.
 */
import { endHoldingOff, endTaskConstraints } from "./constraints.ts";
import { LENGTH } from "./limits.ts";
import { bothEnds } from "./prose.ts";
import type { Intent } from "./requests.ts";
import { openTodos } from "./snapshot.ts";
import { isSteering, saysGoOn } from "./steering.ts";
import type { Fold } from "./stored.ts";

/** "Skip 5 and do the rest" picks from what the finished task came up with. It does not reopen that task. */
const PICKS = /\b\d{1,2}\b|\bdo (?:th(?:at|is|ose|em)|the rest|both)\b|^(?:\w+,? )?(?:commit|push)\b/i;

/** A question of the agent's that offers nothing new. */
export const ASKS_TO_GO_ON = /\b(?:continue|carry on|go on|back to|resume|proceed\?)(?!\w)/i;

/** Call it before the prompt opens its turn. */
export function aimAt(fold: Fold, text: string, intent: Intent): void {
  const { snapshot, aim } = fold;
  const request = bothEnds(text, LENGTH.goal);
  if (intent === "task" || (intent === "question" && fold.goalIsSlight)) setTask(fold, request, false);
  else if (aim.task === null && !isSteering(text)) setTask(fold, request, true);
  else if (intent === "steering") {
    const isProposal = aim.question !== null && takesUp(text, snapshot.open_question);
    const isFollowUp = aim.taskAnswered && snapshot.open_question === null && PICKS.test(text) && !saysGoOn(text);
    aim.turnIsOn = isProposal ? "proposal" : isFollowUp ? "follow-up" : "task";
    if (!isProposal) aim.question = null;
  } else {
    const interrupts = isUnfinished(fold);
    aim.turnIsOn = intent === "question" && !interrupts ? "question" : "aside";
    aim.question = interrupts && snapshot.turn_open ? null : request;
  }
}

/** "Yes, do that" takes up what the answer to a question proposed. "Go on", or a mere "ok", returns to the task. */
function takesUp(text: string, agentsQuestion: string | null): boolean {
  if (saysGoOn(text) || ASKS_TO_GO_ON.test(agentsQuestion ?? "")) return false;
  return agentsQuestion === null ? /\b(?:do|fix|add|implement|try|option)\b(?! not)/i.test(text) : !/^no\b/i.test(text);
}

/** Todos that were left over from an earlier task say nothing about this one. */
function isUnfinished({ aim, snapshot }: Fold): boolean {
  return !aim.taskAnswered || (!snapshot.todos_predate_goal && openTodos(snapshot).length > 0);
}

function setTask(fold: Fold, request: string, isSlight: boolean): void {
  if (fold.aim.taskAnswered) endTaskConstraints(fold, request);
  fold.aim = { task: request, taskAnswered: false, question: null, turnIsOn: "task" };
  fold.snapshot.todos_predate_goal = fold.snapshot.todos.length > 0;
  if (fold.goalIsSlight) fold.snapshot.opening_request = request;
  fold.goalIsSlight &&= isSlight;
}

/** An edit shows that the turn is work: on the question that led to it, or on the task again. */
export function noteEdit(fold: Fold): void {
  const { question, turnIsOn } = fold.aim;
  if (question !== null && turnIsOn !== "aside") setTask(fold, question, false);
  Object.assign(fold.aim, { question: null, turnIsOn: turnIsOn === "follow-up" ? turnIsOn : "task" });
  endHoldingOff(fold);
  showGoal(fold);
}

/** Call it whenever the turn opens or closes. */
export function showGoal(fold: Fold): void {
  const { snapshot, aim } = fold;
  if (aim.turnIsOn === "task") aim.taskAnswered = !snapshot.turn_open;
  const isOnQuestion = aim.turnIsOn === "question" && snapshot.turn_open;
  snapshot.goal = isOnQuestion ? aim.question : aim.task;
  snapshot.goal_answered = !isOnQuestion && !isUnfinished(fold);
}
