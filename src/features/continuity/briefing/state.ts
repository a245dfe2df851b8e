import { clip } from "../../../lib/text.ts";
import type { Item, Section } from "../../../model/blocks/block.ts";
import { bothEnds } from "../../../session/snapshot/prose.ts";
import type { Snapshot } from "../../../session/snapshot/snapshot.ts";
import { onlyLooks } from "../../../shell/failures.ts";
import {
  constraintItems,
  failureItems,
  fileTexts,
  goalLine,
  historyTexts,
  noteTexts,
  openingLine,
  ranked,
  todoTexts,
} from "./items.ts";

function line(text: string | false | null | undefined, rank: number): Item[] {
  return text ? [{ text, rank }] : [];
}

/** All that is needed to carry on a session's work, ranked from 1 (the goal) to about 100. `tight` shortens the long texts. */
export function stateSections(snapshot: Snapshot, root: string, tight = false): Section[] {
  const goal = goalLine(snapshot, tight ? 200 : 600);
  const history = historyTexts(snapshot);
  const { last_step, last_command, in_reply_to, plan, error, subagents, commits, choices } = snapshot;
  const results = subagents.toReversed().map(({ description, result }) => `${description}: ${clip(result, 240)}`);
  return [
    {
      items: [
        ...line(goal, 1),
        ...line(openingLine(snapshot, 260), 12),
        ...line(plan && `Plan: ${clip(plan, 300)}`, 34),
      ],
    },
    { title: "Requests since, newest first:", items: ranked(history.since, 9, 9) },
    {
      items: line(
        in_reply_to &&
          in_reply_to.words !== last_step &&
          `"${clip(in_reply_to.request, 40)}" replied to your words: ${bothEnds(in_reply_to.words, 700)}`,
        14,
      ),
    },
    { title: "The user's constraints, oldest first:", items: constraintItems(snapshot, goal ?? "", 2, 3) },
    {
      title: "Decided:",
      items: [...ranked(noteTexts(snapshot, "decision"), 8, 5), ...ranked(choices.toReversed(), 30, 15)],
    },
    { title: "Blocked by:", items: ranked(noteTexts(snapshot, "blocker"), 6, 8) },
    { title: "Still failing:", items: failureItems(snapshot, 3, 10) },
    { title: "Open todos:", items: ranked(todoTexts(snapshot), 4, 3) },
    { title: "Files edited, latest first:", separator: ", ", items: ranked(fileTexts(snapshot, root), 4, 1.5) },
    { title: "Commits made:", separator: "; ", items: ranked(commits.toReversed(), 22, 12) },
    { title: "Subagent results:", items: ranked(results, 24, 12) },
    { title: "Earlier requests, newest first:", items: ranked(history.before, 16, 10) },
    {
      items: [
        ...line(last_step && `Your last words: ${bothEnds(last_step, tight ? 160 : 480)}`, 7),
        ...ranked(
          noteTexts(snapshot, "next")
            .slice(0, 1)
            .map((text) => `Next step, as noted: ${text}`),
          3,
          0,
        ),
        ...line(
          last_command?.failed === false &&
            !onlyLooks(last_command.command) &&
            `Last command, which passed: \`${clip(last_command.command, 120)}\``,
          26,
        ),
        ...line(error && `The turn ended in an error: ${error}`, 10),
      ],
    },
  ];
}
