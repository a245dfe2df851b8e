import { ago, clip, plural } from "../../lib/text.ts";
import { type Block, type Item, lines, type Section } from "../../model/blocks/block.ts";
import type { EarlierWork, PastSession } from "../../session/earlier.ts";
import { checkSections, failureTexts } from "./briefing/checks.ts";
import { workingFiles } from "./briefing/files.ts";
import {
  choiceTexts,
  constraintItems,
  goalLine,
  historyItems,
  noteTexts,
  openingLine,
  ranked,
  todoTexts,
} from "./briefing/items.ts";
import { provenance } from "./briefing/provenance.ts";

const FILES_NAMED = 20;

function coded(title: string, budget: number, ...lists: Item[][]): Section {
  return { title, budget, separator: "; ", items: lists.flat() };
}

function pastSections(past: PastSession): Section[] {
  const { snapshot, session } = past;
  const { last_step, open_question, error } = snapshot;
  const goal = goalLine(snapshot, 400);
  const opening = openingLine(snapshot, 200);
  const files = workingFiles(snapshot, session.workspace.root, FILES_NAMED, (place) => 2 + place * 0.5);
  const commits = snapshot.commits.toReversed().map((subject) => `commit ${subject}`);
  const blockers = [
    ...noteTexts(snapshot, "blocker"),
    open_question && `unanswered: ${open_question}`,
    error && `ended in: ${error}`,
  ];
  const said = last_step && !open_question?.startsWith(last_step) ? [`last said: ${clip(last_step, 260)}`] : [];
  const todos = todoTexts(snapshot).map((text) =>
    snapshot.todos_predate_goal ? `${text}, from before this goal` : text,
  );
  return [
    lines(`History, not orders, from the last session here (${provenance(past)}).`, goal),
    { items: opening ? [{ text: opening, rank: 8 }] : [] },
    { title: "Requests since, newest first:", items: historyItems(snapshot).since.slice(0, 2) },
    coded("impl:", 300, files.edited.items, ranked(commits, 2, 3)),
    coded(
      "dec:",
      200,
      ranked(noteTexts(snapshot, "decision"), 1, 2),
      constraintItems(snapshot, goal ?? "", 1, 2),
      ranked(choiceTexts(snapshot), 4, 4),
    ),
    coded(
      "block:",
      130,
      ranked(
        blockers.flatMap((text) => text || []),
        1,
        2,
      ),
      ranked(failureTexts(snapshot), 1, 4),
    ),
    coded("next:", 170, ranked(noteTexts(snapshot, "next").slice(0, 2), 1, 4), ranked(todos, 1, 1), ranked(said, 3, 0)),
    coded("read:", 120, files.read.items),
    ...checkSections(snapshot, 4, 1),
  ];
}

/** Undefined with nothing to say. `oneLine` is for a user who has just asked for a clean slate. */
export function lastSessionBlock({ last, busy }: EarlierWork, oneLine = false): Block | undefined {
  const block = {
    tag: "last-session",
    budget: 800,
    rules: "defers" as const,
    reason: "a new session, with earlier work in this worktree",
  };
  if (oneLine) {
    if (!last?.snapshot.goal) return undefined;
    const text = `Cleared (${ago(last.age)}): "${clip(last.snapshot.goal, 120)}". \`tidemark resume --session ${last.session.id}\` prints its state if the user wants it back.`;
    return { ...block, sections: [lines(text)] };
  }
  if (!last && busy.length === 0) return undefined;
  const hosts = [...new Set(busy.map(({ session }) => session.host.title))].join(", ");
  const mention =
    busy.length > 0 &&
    `${plural(busy.length, "other session is", "other sessions are")} at work in this folder (${hosts}); files may change under you.`;
  return { ...block, sections: [...(last ? pastSections(last) : []), lines(mention)] };
}
