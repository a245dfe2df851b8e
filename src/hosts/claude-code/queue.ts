/**
 * What the user types in mid-turn waits in a queue. It leaves by `dequeue` to start a turn, by `popAll` back to the
 * input box, or by `remove` to join the running turn. Some versions write no other record of that last case.
 */
import { asArray, asString, type Json } from "../../lib/json.ts";
import { fingerprint, oneLine } from "../../lib/text.ts";
import type { Entry } from "../../model/transcript.ts";
import { textOf } from "../shared/payload.ts";
import { userTextEntries } from "./user-text.ts";

const MAX_KEPT = 20;
/** A message's own record follows its removal within this time. */
const ECHO_MS = 2000;

/** The parser's state is stored, so it holds where the text is and not the text. */
interface Waiting {
  position: number;
  mark: string;
  /** A slash command waits for the end of the turn. */
  isCommand: boolean;
}

interface Taken {
  mark: string;
  time: number;
}

const markOf = (text: string): string => fingerprint(oneLine(text.slice(0, 400)).slice(0, 80));
const timeOf = (record: Json): number => Date.parse(asString(record.timestamp) ?? "") || 0;

function promptIn(record: Json): Extract<Entry, { kind: "prompt" }> | undefined {
  const [entry] = userTextEntries(textOf(record.content), "queued");
  return entry?.kind === "prompt" ? { ...entry, time: asString(record.timestamp) } : undefined;
}

export function queueEntries(
  record: Json,
  state: Json,
  position: number,
  recordAt: (position: number) => Json,
): Entry[] {
  const queue = asArray(state.queue) as Waiting[];
  const named = promptIn(record)?.text;
  if (record.operation === "enqueue") {
    if (named === undefined) return [];
    const isCommand = /^\/[\w:-]+(?:\s|$)/.test(named);
    state.queue = [...queue.slice(1 - MAX_KEPT), { position, mark: markOf(named), isCommand }];
    return [];
  }
  if (record.operation !== "remove") {
    state.queue = record.operation === "dequeue" ? queue.slice(1) : [];
    return [];
  }
  // A record that names no message is one of a run that takes all of them.
  const isNamed = textOf(record.content) !== "";
  const leaving = queue.filter(({ mark, isCommand }) => (isNamed ? mark === markOf(named ?? "") : !isCommand));
  state.queue = queue.filter((each) => !leaving.includes(each));
  const taken = leaving.map(({ mark }): Taken => ({ mark, time: timeOf(record) }));
  state.taken = [...asArray(state.taken), ...taken].slice(-MAX_KEPT);
  return leaving.flatMap((each) => promptIn(recordAt(each.position)) ?? []);
}

/** Whether the queue has already yielded this prompt of `record`. If it has not, it no longer will. */
export function cameThroughQueue(entry: Entry, record: Json, state: Json): boolean {
  if (entry.kind !== "prompt" || (state.queue ?? state.taken) === undefined) return false;
  const mark = markOf(entry.text);
  const taken = asArray(state.taken) as Taken[];
  const startsTurn = entry.via === "typed";
  const echoed = taken.find((each) => each.mark === mark && (!startsTurn || timeOf(record) - each.time < ECHO_MS));
  if (echoed) {
    state.taken = taken.filter((each) => each !== echoed);
    return true;
  }
  if (startsTurn) state.taken = [];
  const queue = asArray(state.queue) as Waiting[];
  // What still waits when a turn starts was lost with an earlier process, or is about to get a record of its own.
  state.queue = startsTurn ? [] : queue.filter((each) => each.mark !== mark);
  return false;
}
