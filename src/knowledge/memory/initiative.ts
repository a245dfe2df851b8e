/** Whether the agent is to take a step by itself: "push when you are done" against "never push" or "ask before pushing". */
import { type Stance, stem } from "./stance.ts";

const STEPS = ["commit", "push", "merg", "deploy", "publish", "rebas", "amend", "squash"];

/** Objects that do not narrow a step. */
const ANY_WORK =
  /\b(?:(?:to |the |your |my |all |any |every |each )*(?:changes?|work|code|anything|everything|remote|origin|github|it|them)|git|automatically|auto|yourself|on your own|for me|ever|always|please|right away|immediately)\b/g;
const STEP_LIST =
  /\b(?:commit|push|merg|deploy|publish|rebas|amend|squash)[a-z]*(?:(?:,? (?:and|or|then)|,) (?:commit|push|merg|deploy|publish|rebas|amend|squash)[a-z]*)*/g;

const STARTS_CLAUSE = /(?:^|[,;:.] |\b(?:and|then|you should|you must|you can|you may|feel free to|make sure to) )$/;
const OCCASION =
  /^(?:$|[,;.!]| (?:when(?:ever)?|after|once|as soon as|at the end|as you go|often|early|frequently|regularly|(?:every|each) time|without (?:asking|waiting))\b)/;
const BANS = /(?:^|[,;:.] |\byou (?:should |must )?)(?:never|don't|dont|do not|must not|stop|no) $/;
const ASKS_FIRST =
  /(?<!(?:n't|not|never|no need to) )\b(?:ask|check with me|wait for \w+ \w+|get \w+ (?:ok|approval|permission))(?: me| first| for permission)* before (?:you )?$/;
const ON_REQUEST =
  /^ (?:only )?(?:without|unless|until|when|if|after) (?:me |my |i |i'm |being |you are |you're |explicit(?:ly)? )*(?:ask|told|tell|say|said|request|permission|approv|confirm|ok\b)/;

/** `own`: the agent takes the step unasked. `users`: it does not. */
function initiativeFor(step: string, text: string): "own" | "users" | undefined {
  const plain = text
    .toLowerCase()
    .replaceAll("’", "'")
    .replace(/\bauto-/g, "")
    .replace(ANY_WORK, "");
  const words = plain.replace(/ +/g, " ").replace(/ (?=[,;.!]|$)|^ /g, "");
  for (const { 0: list, index } of words.matchAll(STEP_LIST)) {
    if (!list.includes(step)) continue;
    const [before, after] = [words.slice(0, index), words.slice(index + list.length)];
    const isWhole = /^(?:$|[,;.!])/.test(after);
    if (BANS.test(before) && (isWhole || ON_REQUEST.test(after))) return "users";
    if (ASKS_FIRST.test(before) && isWhole) return "users";
    const isOrder = STARTS_CLAUSE.test(before.replace(/\bonly $/, ""));
    if (isOrder && ON_REQUEST.test(after) && !after.startsWith(" without")) return "users";
    if (isOrder && OCCASION.test(after) && !/\bonly $/.test(before)) return "own";
  }
  return undefined;
}

export function differInInitiative(a: Stance, b: Stance): boolean {
  const names = ({ wanted, avoided }: Stance, step: string): boolean =>
    wanted.has(stem(step)) || avoided.has(stem(step));
  return STEPS.some((step) => {
    if (!names(a, step) || !names(b, step)) return false;
    const [one, other] = [initiativeFor(step, a.text), initiativeFor(step, b.text)];
    return one !== undefined && other !== undefined && one !== other;
  });
}
