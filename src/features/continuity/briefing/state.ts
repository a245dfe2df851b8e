import { clip } from "../../../lib/text.ts";
import type { Item, Section } from "../../../model/blocks/block.ts";
import { bothEnds } from "../../../session/snapshot/prose.ts";
import type { Snapshot } from "../../../session/snapshot/snapshot.ts";
import { checkSections, failureTexts } from "./checks.ts";
import { workingFiles } from "./files.ts";
import {
  choiceTexts,
  constraintItems,
  goalLine,
  historyItems,
  noteTexts,
  openingLine,
  ranked,
  todoTexts,
} from "./items.ts";

/** How long the long texts may be, and how many files are named: beyond about 30, few are ever used again. */
const SIZES = {
  tight: { goal: 200, lastWords: 160, files: 8, history: 1 },
  normal: { goal: 440, lastWords: 360, files: 28, history: 4 },
  whole: { goal: 900, lastWords: 900, files: Infinity, history: Infinity },
};

function line(text: string | false | null | undefined, rank: number): Item[] {
  return text ? [{ text, rank }] : [];
}

/** All that is needed to carry on a session's work, ranked from 1 (the goal) to about 100. */
export function stateSections(snapshot: Snapshot, root: string, size: keyof typeof SIZES = "normal"): Section[] {
  const goal = goalLine(snapshot, SIZES[size].goal);
  const history = historyItems(snapshot);
  const files = workingFiles(snapshot, root, SIZES[size].files, (place) => 4 + place * 0.5);
  const { last_step, in_reply_to, plan, error, subagents, commits } = snapshot;
  const results = subagents.toReversed().map(({ description, result }) => `${description}: ${clip(result, 240)}`);
  const latest = (items: Item[]): Pick<Section, "items" | "omitted"> => ({
    items: items.slice(0, SIZES[size].history),
    omitted: Math.max(0, items.length - SIZES[size].history),
  });
  const isReplyInHand = snapshot.turn_open || snapshot.goal === in_reply_to?.request;
  const reply = isReplyInHand && in_reply_to?.words !== last_step ? in_reply_to : null;
  // An option that was just picked is quoted with the reply.
  const choices = choiceTexts(snapshot).filter((choice) => !reply || !choice.includes(`→ ${reply.request} (`));
  // Else a "Done!" would be read as the answer to the latest request.
  const isAskedSince =
    snapshot.turn_open && (snapshot.requests.at(-1)?.outcome === null || in_reply_to?.words === last_step);
  const lastWords = isAskedSince ? "Your last words, before the latest request" : "Your last words";
  const [next] = noteTexts(snapshot, "next");
  return [
    {
      items: [
        ...line(goal, 1),
        ...line(openingLine(snapshot, 200), 14),
        ...line(plan && `Latest plan: ${clip(plan, 300)}`, /\bplan\b/i.test(snapshot.goal ?? "") ? 10 : 34),
      ],
    },
    { title: "Requests since, newest first:", items: history.since },
    {
      items: line(reply && `"${clip(reply.request, 40)}" replied to your words: ${bothEnds(reply.words, 500)}`, 15),
    },
    { title: "The user's constraints, oldest first:", items: constraintItems(snapshot, goal ?? "", 2, 3) },
    {
      title: "Decided:",
      items: [...ranked(noteTexts(snapshot, "decision"), 8, 5), ...ranked(choices, 30, 15)],
    },
    { title: "Blocked by:", items: ranked(noteTexts(snapshot, "blocker"), 6, 8) },
    { title: "Still failing:", items: ranked(failureTexts(snapshot), 3, 10) },
    ...checkSections(snapshot, 5, 1),
    {
      title: snapshot.todos_predate_goal ? "Open todos, from before this goal:" : "Open todos:",
      items: ranked(todoTexts(snapshot), 4, 4),
    },
    { title: "Files edited:", separator: ", ", ...files.edited },
    { title: "Files read:", separator: ", ", ...files.read },
    { title: "Commits made:", separator: "; ", ...latest(ranked(commits.toReversed(), 22, 12)) },
    { title: "Subagent results:", ...latest(ranked(results, 24, 12)) },
    { title: "Earlier requests, newest first:", ...latest(history.before) },
    {
      items: [
        ...line(last_step && `${lastWords}: ${bothEnds(last_step, SIZES[size].lastWords)}`, 11),
        ...line(next && `Next step, as noted: ${next}`, 3),
        ...line(error && `The turn ended in an error: ${error}`, 10),
      ],
    },
  ];
}
