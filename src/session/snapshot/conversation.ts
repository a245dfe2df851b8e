/** Folds what the user and the agent said to each other: the goal, requests, constraints, choices and the last step. */

import { excerpt } from "../../lib/excerpt.ts";
import { clip, oneLine } from "../../lib/text.ts";
import type { PromptKind } from "../../model/transcript.ts";
import { withoutStatedRules } from "../remember-prompt.ts";
import { addConstraints, liftConstraints } from "./constraints.ts";
import { ASKS_TO_GO_ON, aimAt, showGoal } from "./goal.ts";
import { continuesEarlierWork, withoutBriefing } from "./inherit.ts";
import { KEPT, LENGTH } from "./limits.ts";
import { optionsIn, optionsNamedIn } from "./options.ts";
import { bothEnds, plainProse, redactedEnds } from "./prose.ts";
import { answersQuestion, intentOf, isInterjection, refersBack } from "./requests.ts";
import { pushCapped, type Snapshot } from "./snapshot.ts";
import { isAssent, isSteering, saysGoOn } from "./steering.ts";
import type { Fold } from "./stored.ts";

/** Words that announce a step, and so end no turn: "Let me check the callers." */
const ANNOUNCES =
  /(?:^|[.!] )(?:(?:now|next|first),? )?(?:let me(?! know)|i['’]m (?:now )?\w+ing)\b[^.!?]{0,200}\.?$|:$/i;

export function setTurnOpen(fold: Fold, open: boolean): void {
  const { snapshot } = fold;
  snapshot.turn_open = open;
  snapshot.error = null;
  showGoal(fold);
  const request = snapshot.requests.at(-1);
  if (request) request.answered = !open;
}

export function addPrompt(fold: Fold, raw: string, via: PromptKind): void {
  const { snapshot } = fold;
  // Both ends of a long prompt: people put their own words before or after what they paste.
  const said = redactedEnds(withoutBriefing(raw), LENGTH.read).trim();
  // A stored rule is told from the store. A copy here would go on being told after it was forgotten or replaced.
  const typed = fold.remembers && via !== "feedback" ? withoutStatedRules(said) : said;
  if (fold.briefedOn && snapshot.requests.length === 0 && continuesEarlierWork(typed)) {
    Object.assign(snapshot, structuredClone(fold.briefedOn));
    fold.onlyInherited = true;
    fold.goalIsSlight = snapshot.goal === null;
    fold.aim.task = snapshot.goal;
  }
  const text = oneLine(typed);
  const steers = isSteering(text);
  const answers = snapshot.open_question !== null && answersQuestion(text);
  const intent =
    via === "feedback" || answers || (via === "queued" && isInterjection(text)) ? "steering" : intentOf(typed);
  snapshot.prompt_counts[via]++;
  if (via !== "feedback") pushCapped(snapshot.prompts, clip(text, LENGTH.prompt), KEPT.prompts);
  const isReply = text.length < LENGTH.reply && !snapshot.turn_open;
  const named = isReply ? optionsNamedIn(text, fold.options) : [];
  const picked = named.map((option) => option.text).join(" ");
  fold.options = [];
  if (snapshot.open_question && intent === "steering" && decides(snapshot.open_question, text))
    addChoice(snapshot, snapshot.open_question, picked ? `${text} (${picked})` : text);
  if (via !== "feedback" && !(steers && snapshot.turn_open)) {
    const words = picked || (isReply && (answers || refersBack(text)) && snapshot.last_step);
    snapshot.in_reply_to = words ? { request: text, words } : null;
  }
  const agrees = snapshot.open_question !== null && steers && !/^(?:no|not|wait|stop)/i.test(text);
  // "Yes" to "Shall I commit?" is an order to commit.
  liftConstraints(fold, agrees ? `${said}\n${snapshot.open_question?.replace(/\?$/, ".")}` : said);
  const wasOnTask = fold.aim.turnIsOn === "task";
  aimAt(fold, text, intent);
  snapshot.open_question = null;
  addConstraints(fold, typed);
  // Without an entry of its own, the work after "go on" would be put down to the aside before it.
  if (!isAssent(text) || !wasOnTask || fold.aim.turnIsOn !== "task" || snapshot.requests.length === 0) {
    addRequest(snapshot, clip(text, LENGTH.prompt), via);
  }
  setTurnOpen(fold, true);
}

function decides(question: string, reply: string): boolean {
  return reply.length < 80 && !reply.endsWith("?") && !saysGoOn(reply) && !ASKS_TO_GO_ON.test(question);
}

/** When the list is full, mere steering goes before a request that says something. */
function addRequest({ requests }: Snapshot, text: string, via: PromptKind): void {
  if (requests.length >= KEPT.requests) {
    const slight = requests.slice(0, -2).findIndex((request) => isSteering(request.text));
    requests.splice(Math.max(slight, 0), 1);
  }
  requests.push({ text, via, outcome: null, answered: false });
}

export function addAnswer(fold: Fold, raw: string): void {
  const { snapshot } = fold;
  const text = raw.trim();
  if (text === "") return;
  const whole = plainProse(text, LENGTH.answer, snapshot.cwd);
  snapshot.last_step = bothEnds(whole, LENGTH.answer);
  fold.options = optionsIn(text);
  snapshot.open_question = whole.endsWith("?") ? lastSentence(text) : null;
  const request = snapshot.requests.at(-1);
  if (request) request.outcome = clip(whole, LENGTH.outcome);
  setTurnOpen(fold, ANNOUNCES.test(whole.slice(-300)));
}

function lastSentence(markdown: string): string {
  const line = plainProse(markdown.slice(markdown.lastIndexOf("\n") + 1), LENGTH.answer);
  const start = Math.max(...[". ", "! ", ": "].map((mark) => line.lastIndexOf(mark))) + 1;
  return clip(line.slice(start).trim(), LENGTH.line);
}

export function addChoice(snapshot: Snapshot, question: string, answer: string): void {
  pushCapped(snapshot.choices, `${excerpt(question, LENGTH.line)} → ${excerpt(answer, LENGTH.line)}`, KEPT.choices);
}
