/** Reads a transcript's live branch from where a reader stopped, and tells it when what it has read no longer holds. */
import { listOf, number, optional, record, text } from "../lib/shape.ts";
import type { Host } from "../model/host.ts";
import {
  type Cursor,
  type Entry,
  type ReadOptions,
  type Span,
  type TranscriptRef,
  undoneBy,
} from "../model/transcript.ts";

/** What a cursor keeps in order to notice a change behind it. Those of 0.1.0 have none. */
const TRAIL = record({
  seal: optional(text),
  /** The transcript's time of change, if all of it was read. */
  modified: optional(number),
  /** How far it has been searched for rewinds, and those found. */
  searched: number,
  rewinds: listOf(record({ at: number, to: number })),
});

export interface FollowOptions extends Pick<ReadOptions, "from" | "want" | "deadline"> {
  /**
   * Called before any visit, when the user has rewound past `from` or the transcript has shrunk or been replaced.
   * Forget all that was read from it: the visits start again from its beginning.
   */
  restart?(): void;
  visit(entry: Entry, position: number): void;
}

export interface Followed {
  /** Plain JSON without any of the conversation's text. Store it whole. */
  cursor: Cursor;
  done: boolean;
}

/** Whether `follow` could find anything, judged without opening the transcript. */
export function hasChanged({ end, modified }: TranscriptRef, cursor: Cursor | undefined): boolean {
  return cursor?.position !== end || (TRAIL.is(cursor.trail) && (cursor.trail.modified ?? modified) !== modified);
}

/** Whether the read up to `cursor` left something out that the user took back. */
export function passedRewind({ trail }: Cursor): boolean {
  return TRAIL.is(trail) && trail.rewinds.length > 0;
}

/** A missing transcript has no entries, and leaves the cursor as it is. One that cannot be read throws. */
export function follow({ transcript: reader }: Host, path: string, options: FollowOptions): Followed {
  const { want, deadline = Infinity } = options;
  let { from } = options;
  const ref = reader.stat(path);
  if (!ref) return { cursor: from ?? { position: 0, state: {} }, done: true };

  let trail = TRAIL.is(from?.trail) ? from.trail : TRAIL.empty();
  if (from) {
    const seal = reader.seal(path, from);
    const isRewritten = trail.searched > ref.end || (from.position >= ref.end && hasChanged(ref, from));
    if (isRewritten || (trail.seal ?? seal) !== seal) [from, trail] = [undefined, TRAIL.empty()];
  }

  // The search gets half of the time, so that the read always gains ground.
  const search = reader.rewinds?.(path, trail.searched, trail.rewinds, (Date.now() + deadline) / 2);
  const { rewinds = [], position: searched = 0, done: isSearched = true } = search ?? {};
  const undone = undoneBy(rewinds);
  if (from && !sameBefore(from.position, undone, undoneBy(trail.rewinds))) from = undefined;
  if (options.from && !from) options.restart?.();

  const until = search && searched;
  const { done, position, state } = reader.read(path, options.visit, { from, want, deadline, undone, until });
  const modified = position === ref.end ? ref.modified : undefined;
  const seal = reader.seal(path, { position, state });
  return { cursor: { position, state, trail: { seal, modified, searched, rewinds } }, done: done && isSearched };
}

/** Visits the live entries from a place that `follow` has not reached yet. */
export function peekAhead(
  { transcript: reader }: Host,
  path: string,
  from: Cursor,
  visit: FollowOptions["visit"],
  deadline: number,
): void {
  const undone = undoneBy(reader.rewinds?.(path, from.position, [], deadline)?.rewinds ?? []);
  reader.read(path, visit, { from, undone, deadline });
}

function sameBefore(position: number, ...lists: [Span[], Span[]]): boolean {
  const [one, other] = lists.map((spans) =>
    spans.flatMap(({ start, end }) => (start < position ? [start, Math.min(end, position)] : [])).join(),
  );
  return one === other;
}
