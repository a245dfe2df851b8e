/**
 * Folds the goal: the latest request that was a task. Wording alone cannot tell "is X used everywhere?" from a task,
 * so a question is the goal only while the agent works on it, and stays the goal if it leads to edits.
 */
import { endTaskConstraints } from "./constraints.ts";
import { LENGTH } from "./limits.ts";
import { bothEnds } from "./prose.ts";
import type { Intent } from "./requests.ts";
import { openTodos } from "./snapshot.ts";
import { isSteering, saysGoOn } from "./steering.ts";
import type { Fold } from "./stored.ts";

/** Call it before the prompt opens its turn. */
export function aimAt(fold: Fold, text: string, intent: Intent): void {
  const { snapshot, aim } = fold;
  const request = bothEnds(text, LENGTH.goal);
  const wasAnswered = aim.turnIsOn !== "task";
  if (intent === "task" || (intent === "question" && fold.goalIsSlight)) setTask(fold, request, false);
  else if (aim.task === null && !isSteering(text)) setTask(fold, request, true);
  else if (intent === "steering") {
    // "Yes, do that" takes up what the answer to a question proposed. "Go on" returns to the task.
    const takesItUp = aim.question !== null && wasAnswered && !saysGoOn(text);
    aim.turnIsOn = takesItUp ? "proposal" : "task";
    if (!takesItUp) aim.question = null;
  } else {
    const interrupts = !aim.taskAnswered || openTodos(snapshot).some(({ status }) => status === "in_progress");
    aim.turnIsOn = intent === "question" && !interrupts ? "question" : "aside";
    aim.question = aim.turnIsOn === "question" ? request : null;
  }
}

function setTask(fold: Fold, request: string, isSlight: boolean): void {
  if (fold.aim.taskAnswered) endTaskConstraints(fold, request);
  fold.aim = { task: request, taskAnswered: false, question: null, turnIsOn: "task" };
  if (fold.goalIsSlight) fold.snapshot.opening_request = request;
  fold.goalIsSlight &&= isSlight;
}

/** An edit shows that the turn is work: on the question that led to it, or on the task again. */
export function noteEdit(fold: Fold): void {
  if (fold.aim.question !== null) setTask(fold, fold.aim.question, false);
  fold.aim.turnIsOn = "task";
  showGoal(fold);
}

/** Call it whenever the turn opens or closes. */
export function showGoal({ snapshot, aim }: Fold): void {
  if (aim.turnIsOn === "task") aim.taskAnswered = !snapshot.turn_open;
  const isOnQuestion = aim.turnIsOn === "question" && snapshot.turn_open;
  snapshot.goal = isOnQuestion ? aim.question : aim.task;
  snapshot.goal_answered = !isOnQuestion && aim.taskAnswered;
}
