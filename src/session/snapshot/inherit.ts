/** A session that opens with "go on" has no goal of its own. It takes over the work that it was briefed on, to pass it on in turn. */
import { intentOf } from "./requests.ts";
import type { Snapshot } from "./snapshot.ts";
import { saysGoOn } from "./steering.ts";

const INHERITED = [
  "goal",
  "opening_request",
  "constraints",
  "choices",
  "files_edited",
  "working_files",
  "checks",
  "commits",
  "todos",
  "plan",
  "failing",
  "notes",
] as const;

export type Inheritance = Pick<Snapshot, (typeof INHERITED)[number]>;

const BRIEFING_START = "<resumption-context>";
const BRIEFING_END = "</resumption-context>";

export function inheritanceFrom(snapshot: Snapshot): Inheritance {
  return Object.fromEntries(INHERITED.map((key) => [key, snapshot[key]])) as Inheritance;
}

export function continuesEarlierWork(firstPrompt: string): boolean {
  return intentOf(firstPrompt) === "steering" || saysGoOn(firstPrompt);
}

/** A briefing from `tidemark resume` arrives in a prompt, but is not the user's words. */
export function withoutBriefing(prompt: string): string {
  const start = prompt.indexOf(BRIEFING_START);
  const end = start === -1 ? -1 : prompt.indexOf(BRIEFING_END, start);
  return end === -1 ? prompt : prompt.slice(0, start) + prompt.slice(end + BRIEFING_END.length);
}
