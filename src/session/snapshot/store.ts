import { messageOf } from "../../lib/errors.ts";
import type { Cursor, Entry } from "../../model/transcript.ts";
import { follow, hasChanged, passedRewind, peekAhead } from "../follow.ts";
import { NOTE } from "../notes.ts";
import { isScripted } from "../scripted.ts";
import type { Session } from "../session.ts";
import { addToTimeline, isUndone, TIMELINE, type Timeline } from "../undone.ts";
import { applyEntry } from "./fold.ts";
import { inheritanceFrom } from "./inherit.ts";
import { SNAPSHOT, type Snapshot } from "./snapshot.ts";
import { FOLD, FOLD_VERSION, type Fold, readStoredFold, type StoredFold } from "./stored.ts";

const KEPT_NOTES = 30;
const TIME_BOX_MS = 1000;
/** How much of the end is read when the time box closed before it. */
const LATEST_BYTES = 4 * 1024 * 1024;

/** The session's snapshot up to the transcript's end. It reads only what was added since the last call, and never throws. */
export function loadSnapshot(session: Session): Snapshot {
  return session.once(readSnapshot);
}

/** Whether the session itself edited a file or made a commit. Its snapshot may also list those that it inherited. */
export function hasOwnChanges(session: Session): boolean {
  const { snapshot, onlyInherited } = session.once(catchUp).fold;
  return !onlyInherited && snapshot.files_edited.length + snapshot.commits.length > 0;
}

/** Empty unless all of them are known. */
export function liveTurnsOf(session: Session): Timeline["turns"] {
  const { fold, timeline } = session.once(catchUp);
  return fold.snapshot.partial ? [] : timeline.turns;
}

function readSnapshot(session: Session): Snapshot {
  const { fold, timeline } = session.once(catchUp);
  const snapshot = { ...fold.snapshot };
  if (session.journal.state.hasNotes) addJournalled(snapshot, session, timeline);
  return snapshot;
}

/** Notes, and on some hosts todos, are in the journal and not in the transcript. */
function addJournalled(snapshot: Snapshot, { journal }: Session, timeline: Timeline): void {
  let promptedAt = 0;
  for (const record of journal.records("prompt", "note", "todos")) {
    if (record.k === "prompt") promptedAt = record.t;
    else if (!snapshot.partial && isUndone(timeline, promptedAt, record.t)) continue;
    if (record.k === "todos" && SNAPSHOT.fields.todos.is(record.todos)) snapshot.todos = record.todos;
    if (record.k === "note" && NOTE.is(record))
      snapshot.notes = [...snapshot.notes, { type: record.type, text: record.text }].slice(-KEPT_NOTES);
  }
}

/** Starts a new session's fold from the work that it has been briefed on. */
export function offerInheritance(session: Session, earlier: Snapshot): void {
  const { workspace, host, id, transcript = "" } = session;
  if (id === "") return;
  const fold = { ...FOLD.empty(), briefedOn: inheritanceFrom(earlier) };
  const stored: StoredFold = { version: FOLD_VERSION, transcript, cursor: { position: 0, state: {} }, fold };
  save(session, workspace.home.sessionPath(host.name, id, "snapshot.json"), stored);
}

function catchUp(session: Session): { fold: Fold; timeline: Timeline } {
  const { workspace, host, id, transcript } = session;
  const path = id === "" ? undefined : workspace.home.sessionPath(host.name, id, "snapshot.json");
  const stored = path === undefined ? undefined : readStoredFold(path);
  const kept = stored?.transcript === transcript ? stored : undefined;
  const timeline = kept && "timeline" in kept && TIMELINE.is(kept.timeline) ? kept.timeline : TIMELINE.empty();
  const partial = (fold: Fold): { fold: Fold; timeline: Timeline } => ({
    fold: { ...fold, snapshot: { ...fold.snapshot, partial: true } },
    timeline,
  });
  const ref = transcript === undefined ? undefined : host.transcript.stat(transcript);
  if (transcript === undefined || !ref) return partial(stored?.fold ?? FOLD.empty());

  const remembers = session.workspace.config["memory.enabled"] && !isScripted(session);
  const fresh = (): Fold => ({ ...FOLD.empty(), briefedOn: stored?.fold.briefedOn, remembers });
  const from: Cursor | undefined = kept?.cursor;
  let fold = kept ? { ...kept.fold, remembers } : fresh();
  if (from?.trail && !hasChanged(ref, from)) return { fold, timeline };
  if (!from?.trail) timeline.rewound = Boolean(host.transcript.replaces?.(transcript).length);
  const visit = (entry: Entry, position: number): void => {
    applyEntry(fold, entry, position);
    addToTimeline(timeline, entry);
  };
  const restart = (): void => {
    fold = fresh();
    Object.assign(timeline, { rewound: true, turns: [] });
  };
  try {
    // With no deadline it is being read for a person, who can wait.
    const isTimed = path !== undefined && session.deadline !== Infinity;
    const deadline = isTimed ? Math.min(session.deadline, Date.now() + TIME_BOX_MS) : session.deadline;
    const { done, cursor } = follow(host, transcript, { from, deadline, visit, restart });
    timeline.rewound ||= passedRewind(cursor);
    if (path) save(session, path, { version: FOLD_VERSION, transcript, cursor, fold, timeline });
    if (done) return { fold, timeline };
    // The latest work matters most. It is shown now, and folded in order on a later call.
    const latest = { state: cursor.state, position: Math.max(cursor.position, ref.end - LATEST_BYTES) };
    peekAhead(host, transcript, latest, visit, Date.now() + TIME_BOX_MS / 4);
    session.log(`${transcript}: too long to read at once; the next hook carries on from byte ${cursor.position}.`);
  } catch (error) {
    session.log(messageOf(error));
  }
  return partial(fold);
}

function save(session: Session, path: string, stored: StoredFold & { timeline?: Timeline }): void {
  try {
    session.workspace.home.write(path, JSON.stringify(stored));
  } catch (error) {
    session.log(`${path}: cannot be written (${messageOf(error)}). Check its permissions and free space.`);
  }
}
