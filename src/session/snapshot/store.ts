import { messageOf } from "../../lib/errors.ts";
import type { Cursor, TranscriptReader } from "../../model/transcript.ts";
import { NOTE } from "../notes.ts";
import type { Session } from "../session.ts";
import { applyEntry } from "./fold.ts";
import { inheritanceFrom } from "./inherit.ts";
import { SNAPSHOT, type Snapshot } from "./snapshot.ts";
import { FOLD, FOLD_VERSION, readStoredFold, type StoredFold } from "./stored.ts";

const KEPT_NOTES = 30;
const TIME_BOX_MS = 1000;
/** How much of the end is read when the time box closed before it. */
const LATEST_BYTES = 4 * 1024 * 1024;

/** Folds a whole transcript, and stores nothing. */
export function foldTranscript(reader: TranscriptReader, path: string): Snapshot {
  const fold = FOLD.empty();
  reader.read(path, (entry, position) => applyEntry(fold, entry, position));
  return fold.snapshot;
}

/** The session's snapshot up to the transcript's end. It reads only what was added since the last call, and never throws. */
export function loadSnapshot(session: Session): Snapshot {
  return session.once(readSnapshot);
}

function readSnapshot(session: Session): Snapshot {
  const snapshot = { ...catchUp(session) };
  if (session.journal.state.hasNotes) addJournalled(snapshot, session);
  return snapshot;
}

/** Notes, and on some hosts todos, are in the journal and not in the transcript. */
function addJournalled(snapshot: Snapshot, { journal }: Session): void {
  for (const record of journal.records("note", "todos")) {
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

function catchUp(session: Session): Snapshot {
  const { workspace, host, id, transcript } = session;
  const path = id === "" ? undefined : workspace.home.sessionPath(host.name, id, "snapshot.json");
  const stored = path === undefined ? undefined : readStoredFold(path);
  const end = transcript === undefined ? undefined : host.transcript.stat(transcript)?.end;
  if (transcript === undefined || end === undefined)
    return { ...(stored?.fold ?? FOLD.empty()).snapshot, partial: true };

  const from = stored?.transcript === transcript && stored.cursor.position <= end ? stored : undefined;
  const fold = from?.fold ?? { ...FOLD.empty(), briefedOn: stored?.fold.briefedOn };
  if (from?.cursor.position === end) return fold.snapshot;
  const read = (cursor: Cursor | undefined, deadline: number): Cursor & { done: boolean } =>
    host.transcript.read(transcript, (entry, position) => applyEntry(fold, entry, position), {
      from: cursor,
      deadline,
    });
  try {
    // A session with no id is being read for a person, who can wait.
    const { done, ...cursor } = read(
      from?.cursor,
      path ? Math.min(session.deadline, Date.now() + TIME_BOX_MS) : session.deadline,
    );
    if (path) save(session, path, { version: FOLD_VERSION, transcript, cursor, fold });
    if (done) return fold.snapshot;
    // The latest work matters most. It is shown now, and folded in order on a later call.
    read({ ...cursor, position: Math.max(cursor.position, end - LATEST_BYTES) }, Date.now() + TIME_BOX_MS / 4);
    session.log(`${transcript}: too long to read at once; the next hook carries on from byte ${cursor.position}.`);
  } catch (error) {
    session.log(messageOf(error));
  }
  return { ...fold.snapshot, partial: true };
}

function save(session: Session, path: string, stored: StoredFold): void {
  try {
    session.workspace.home.write(path, JSON.stringify(stored));
  } catch (error) {
    session.log(`${path}: cannot be written (${messageOf(error)}). Check its permissions and free space.`);
  }
}
