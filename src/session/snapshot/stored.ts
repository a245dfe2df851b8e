/** What is kept of a fold between hooks. A damaged file counts as missing, since the transcript can give it again. */
import { peekObject } from "../../lib/files.ts";
import { asObject, isObject } from "../../lib/json.ts";
import {
  anyObject,
  completed,
  either,
  flag,
  type Infer,
  listOf,
  nullable,
  oneOf,
  optional,
  record,
  shape,
  startingAt,
  text,
} from "../../lib/shape.ts";
import type { Inheritance } from "./inherit.ts";
import { SNAPSHOT, TODO, upgraded } from "./snapshot.ts";

export const FOLD_VERSION = 2;
const MAX_FOLD_BYTES = 8 * 1024 * 1024;

const WAITING_TOOL = either(
  record({ kind: oneOf(["write", "read"]), paths: listOf(text) }),
  either(
    record({
      kind: oneOf(["shell"]),
      command: text,
      folder: optional(text),
      syntax: optional(oneOf(["posix", "powershell"])),
    }),
    record({ kind: oneOf(["delegate"]), description: text }),
  ),
);

/** A snapshot, and what is needed to carry on folding it. */
export const FOLD = record({
  snapshot: SNAPSHOT,
  /** Calls that wait for their result. */
  calls: listOf(record({ id: text, tool: WAITING_TOOL })),
  tasks: listOf(record({ id: text, ...TODO.fields })),
  aim: record({
    task: nullable(text),
    taskAnswered: flag,
    /** The latest request, if it is a question that edits would make the task. */
    question: nullable(text),
    /** `proposal` is what the answer to that question proposed. */
    turnIsOn: oneOf(["task", "question", "proposal", "follow-up", "aside"]),
  }),
  /** What the agent's last answer listed, for a reply that picks from it. */
  options: listOf(record({ label: text, text })),
  /** The constraints that came within a plan or a ticket. */
  specified: listOf(text),
  /** The goal came from a prompt too slight to set one, for want of a better. */
  goalIsSlight: startingAt(flag, true),
  /** `remember:` stores a rule in this session. */
  remembers: flag,
  /** Its edited files and commits are all those of the work that it took over. */
  onlyInherited: flag,
  /** The work that the session was briefed on. Its first prompt decides whether that goes on. */
  briefedOn: optional(
    shape<Inheritance>((part) => isObject(part) && SNAPSHOT.is(completed(SNAPSHOT, part)), SNAPSHOT.empty),
  ),
});
export type Fold = Infer<typeof FOLD>;

const STORED_FOLD = record({
  version: oneOf([FOLD_VERSION]),
  transcript: text,
  cursor: record({
    position: shape((position) => typeof position === "number" && position >= 0, Number),
    state: anyObject,
  }),
  fold: FOLD,
});
export type StoredFold = Infer<typeof STORED_FOLD>;

export function readStoredFold(path: string): StoredFold | undefined {
  const stored = peekObject(path, MAX_FOLD_BYTES);
  const fold = asObject(stored?.fold);
  if (!isObject(fold.snapshot)) return undefined;
  // A fold of 0.1.0 cannot be carried on. Tied to no transcript, it is shown only if its own is gone.
  const upgrade = stored?.version === 1 && { version: FOLD_VERSION, transcript: "" };
  const snapshot = upgraded(fold.snapshot);
  const whole = { ...stored, ...upgrade, fold: completed(FOLD, { ...fold, snapshot }) };
  return STORED_FOLD.is(whole) ? whole : undefined;
}
