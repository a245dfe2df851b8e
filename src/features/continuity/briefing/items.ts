/** A snapshot's facts as ranked items. The resumption, the alert and the last session are arrangements of these. */

import { clip } from "../../../lib/text.ts";
import type { Item } from "../../../model/blocks/block.ts";
import type { NoteType } from "../../../session/notes.ts";
import { bothEnds, withoutLinkTargets } from "../../../session/snapshot/prose.ts";
import { constraintWeight } from "../../../session/snapshot/rule-wording.ts";
import { openTodos, type Request, type Snapshot } from "../../../session/snapshot/snapshot.ts";
import { seenFrom } from "./files.ts";

const SHORT_GOAL = 100;
const SENTENCE_WORDS = 5;

/** Ranks a list so that its first items compete with other lists' first items, and its tail with their tails. */
export function ranked(texts: string[], first: number, step: number): Item[] {
  return texts.map((text, index) => ({ text, rank: first + index * step }));
}

function goalRequest({ goal, requests }: Snapshot): Request | undefined {
  return requests.findLast((request) => goal?.slice(0, 100) === request.text.slice(0, 100));
}

export function goalLine(snapshot: Snapshot, length: number): string | undefined {
  if (snapshot.goal === null) return undefined;
  // On some agents the todos reach the snapshot only after the fold.
  const isOpen = !snapshot.goal_answered || (!snapshot.todos_predate_goal && openTodos(snapshot).length > 0);
  const state = isOpen ? " (in progress)" : " (answered)";
  return `Goal${state}: ${bothEnds(withoutLinkTargets(snapshot.goal), length)}`;
}

export function openingLine({ opening_request, goal }: Snapshot, length: number): string | undefined {
  return opening_request !== null && opening_request !== goal
    ? `Opening request (history): ${clip(withoutLinkTargets(opening_request), length)}`
    : undefined;
}

/**
 * In the order said, so that a later one can be seen to overrule an earlier one. Firm ones rank first; among equals the
 * oldest, which summaries lose, alternate with the newest. Those within `shown` are left out.
 */
export function constraintItems({ constraints }: Snapshot, shown: string, first: number, step: number): Item[] {
  const scored = constraints
    .filter((text) => !shown.includes(text))
    .map((text, index, all) => ({
      text,
      weight: constraintWeight(text),
      distance: Math.min(index, all.length - index - 0.5),
    }));
  const byRank = scored.toSorted((a, b) => b.weight - a.weight || a.distance - b.distance);
  return scored.map((each) => ({ text: each.text, rank: first + byRank.indexOf(each) * step }));
}

export function todoTexts(snapshot: Snapshot): string[] {
  return openTodos(snapshot).map(
    ({ text, status }) => `${clip(text, 140)}${status === "in_progress" ? " (in progress)" : ""}`,
  );
}

/** The latest first. A "yes" to an offer only started work, which the history shows, and a bare "2" tells nothing. */
export function choiceTexts({ choices }: Snapshot): string[] {
  return choices
    .filter((choice) => !/\b(?:me to|shall i)\b(?!.*\bor\b).* → (?:y\w*|ok\w*|sure)\b|→ \W?\w\W?$/i.test(choice))
    .reverse();
}

export function noteTexts({ notes }: Snapshot, type: NoteType): string[] {
  return notes.flatMap((note) => (note.type === type ? note.text : [])).reverse();
}

/** The latest first, each with what came of it, without those that are shown as the goal or the opening request. */
export function historyItems(snapshot: Snapshot): { since: Item[]; before: Item[] } {
  const { requests, opening_request, last_step, in_reply_to, constraints } = snapshot;
  const describe = (request: Request, outcomeLength: number): string => {
    const { text, outcome, answered } = request;
    const isToldElsewhere = [last_step, in_reply_to?.words].some((told) =>
      told?.startsWith(outcome?.slice(0, 100) ?? ""),
    );
    if (!answered && outcome === null)
      return `"${clip(text, 160)}"${request === requests.at(-1) ? " → not answered yet" : ""}`;
    const state = answered ? "answered" : "worked on";
    return `"${clip(text, 160)}" → ${state}${outcome === null || isToldElsewhere ? "" : `: ${clip(outcome, outcomeLength)}`}`;
  };
  // "Commit and continue" for the tenth time tells nothing new.
  const isNews = ({ text }: Request, index: number, all: Request[]): boolean =>
    all.findIndex((other) => other.text.toLowerCase() === text.toLowerCase()) === index &&
    !opening_request?.startsWith(text.slice(0, 100)) &&
    !constraints.includes(text);
  const goal = goalRequest(snapshot);
  const at = goal ? requests.indexOf(goal) : -1;
  const since = requests
    .slice(at + 1)
    .reverse()
    .filter(isNews);
  const before = requests.slice(0, Math.max(at, 0)).reverse().filter(isNews);
  // Remarks in mid-turn and "commit" must not push out the last thing that the user spelled out.
  const spelledOut = requests.findLast(({ text, via }) => via === "typed" && text.split(" ").length >= SENTENCE_WORDS);
  // A request that the goal broke in on may still be owed, and a short goal leans on the request before it.
  const isLeanedOn = before[0]?.answered === false || (goal?.text.length ?? 0) < SHORT_GOAL;
  const itemsOf = (list: Request[], outcomeLength: number, rankAt: (index: number) => number): Item[] =>
    list.map((request, index) => ({
      text: describe(request, outcomeLength),
      rank: Math.min(rankAt(index), request === spelledOut ? 6 : Infinity),
    }));
  return {
    since: itemsOf(since, 110, (index) => (index === 0 ? 3.5 : index * 12)),
    before: itemsOf(before, 140, (index) => (index === 0 && isLeanedOn ? 9 : 16 + index * 10)),
  };
}

/** The edited files, the latest first, as seen from the worktree. */
export function fileTexts(snapshot: Snapshot, root: string): string[] {
  return snapshot.files_edited.toReversed().map((path) => seenFrom(root, snapshot, path));
}
