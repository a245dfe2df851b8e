/** Notes and todos in the journal are not in the transcript, so only their time tells whether their turn was taken back. */
import { flag, type Infer, listOf, number, record } from "../lib/shape.ts";
import type { Entry } from "../model/transcript.ts";

export const TIMELINE = record({
  /** Something has been taken back. */
  rewound: flag,
  /** When each live turn ran, in epoch milliseconds. */
  turns: listOf(record({ from: number, to: number })),
});
export type Timeline = Infer<typeof TIMELINE>;

/** Older turns are joined into one, so that a long session costs the next one's start no more than a short one. */
const MAX_TURNS = 200;

const WORK: Entry["kind"][] = ["prompt", "call", "result", "answer"];

export function addToTimeline({ turns }: Timeline, entry: Entry): void {
  const time = WORK.includes(entry.kind) && Date.parse(entry.time ?? "");
  if (!time) return;
  const last = turns.at(-1);
  if (entry.kind === "prompt" || !last) turns.push({ from: time, to: time });
  else last.to = Math.max(last.to, time);
  if (turns.length > MAX_TURNS) turns.splice(0, 2, { from: turns[0]?.from ?? 0, to: turns[1]?.to ?? 0 });
}

/** Whether no live turn ran between a journal record's time and that of the prompt before it. */
export function isUndone({ rewound, turns }: Timeline, promptedAt: number, time: number): boolean {
  return rewound && !turns.some(({ from, to }) => from <= time && to >= promptedAt);
}
