/** A snapshot's facts as ranked items. The resumption, the alert and the last session are arrangements of these. */

import { pathWithin } from "../../../lib/files.ts";
import { clip, plural } from "../../../lib/text.ts";
import type { Item } from "../../../model/blocks/block.ts";
import type { NoteType } from "../../../session/notes.ts";
import { bothEnds } from "../../../session/snapshot/prose.ts";
import { constraintWeight } from "../../../session/snapshot/requests.ts";
import { openTodos, type Request, type Snapshot } from "../../../session/snapshot/snapshot.ts";
import { onlyLooks } from "../../../shell/failures.ts";

/** A failure that this many commands have passed by was most likely left behind on purpose. */
const STALE_AFTER_COMMANDS = 25;
const WRONG_GUESS_SHOWN_FOR = 5;

/** Ranks a list so that its first items compete with other lists' first items, and its tail with their tails. */
export function ranked(texts: string[], first: number, step: number): Item[] {
  return texts.map((text, index) => ({ text, rank: first + index * step }));
}

function goalRequest({ goal, requests }: Snapshot): Request | undefined {
  return requests.findLast((request) => goal?.startsWith(request.text.slice(0, 100)));
}

export function goalLine(snapshot: Snapshot, length: number): string | undefined {
  if (snapshot.goal === null) return undefined;
  const request = goalRequest(snapshot);
  const isCurrent = request === snapshot.requests.at(-1);
  const unfinished = openTodos(snapshot).length > 0 || (isCurrent && request?.answered === false);
  const state = unfinished ? " (in progress)" : request?.answered ? " (answered)" : "";
  return `Goal${state}: ${bothEnds(snapshot.goal.replace(/\]\([^\s)]{1,300}\)/g, "]"), length)}`;
}

export function openingLine({ opening_request, goal }: Snapshot, length: number): string | undefined {
  return opening_request !== null && opening_request !== goal
    ? `Opening request (history): ${clip(opening_request, length)}`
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

/** The latest first; wrong guesses and those long passed by come last. */
export function failureItems({ failing }: Snapshot, first: number, step: number): Item[] {
  const latestFirst = failing
    .toReversed()
    .filter(({ command, commands_since }) => commands_since < WRONG_GUESS_SHOWN_FOR || !onlyLooks(command));
  const minor = latestFirst.filter(
    ({ command, commands_since }) => commands_since > STALE_AFTER_COMMANDS || onlyLooks(command),
  );
  const describe = ({ command, exit_code, line, commands_since }: Snapshot["failing"][number]): string => {
    const facts = [
      exit_code !== null && `exit ${exit_code}`,
      commands_since > 5 && `${plural(commands_since, "command")} ago`,
    ];
    const note = facts.some(Boolean) ? ` (${facts.filter(Boolean).join(", ")})` : "";
    return `\`${clip(command, 120)}\`${note}${line ? `: ${clip(line, 160)}` : ""}`;
  };
  const major = latestFirst.filter((failure) => !minor.includes(failure));
  return [...ranked(major.map(describe), first, step), ...ranked(minor.slice(0, 2).map(describe), first + 70, step)];
}

export function todoTexts(snapshot: Snapshot): string[] {
  return openTodos(snapshot).map(
    ({ text, status }) => `${clip(text, 140)}${status === "in_progress" ? " (in progress)" : ""}`,
  );
}

/** The latest first, as seen from the worktree. */
export function fileTexts({ files_edited, cwd }: Snapshot, root: string): string[] {
  return files_edited
    .toReversed()
    .map((path) => pathWithin(root, path) ?? (cwd ? pathWithin(cwd, path) : undefined) ?? path);
}

export function noteTexts({ notes }: Snapshot, type: NoteType): string[] {
  return notes.flatMap((note) => (note.type === type ? note.text : [])).reverse();
}

/** The latest first, each with what came of it, without those that are shown as the goal or the opening request. */
export function historyTexts(snapshot: Snapshot): { since: string[]; before: string[] } {
  const { requests, opening_request, last_step, in_reply_to, constraints } = snapshot;
  const goal = goalRequest(snapshot);
  const describe = ({ text, outcome, answered }: Request, index: number, all: Request[]): string[] => {
    if (opening_request?.startsWith(text.slice(0, 100)) || constraints.includes(text)) return [];
    const result =
      outcome === null || [last_step, in_reply_to?.words].some((shown) => shown?.startsWith(outcome.slice(0, 100)))
        ? ""
        : `: ${clip(outcome, index === all.length - 1 ? 240 : 110)}`;
    return [`"${clip(text, 160)}" → ${answered ? "answered" : "worked on"}${result}`];
  };
  const at = goal ? requests.indexOf(goal) : -1;
  return {
    since: requests
      .slice(at + 1)
      .flatMap(describe)
      .reverse(),
    before: requests.slice(0, Math.max(at, 0)).flatMap(describe).reverse(),
  };
}
