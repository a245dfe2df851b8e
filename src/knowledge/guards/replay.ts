/** Tries a guard on a session that is over. */

import { pathWithin } from "../../lib/files.ts";
import { completed } from "../../lib/shape.ts";
import type { Entry } from "../../model/transcript.ts";
import { type Call, readCall } from "../../shell/call.ts";
import { enterCall, owedAtFinish, owedBefore, type Requirement, STANDING, type Standing } from "./checks.ts";
import type { GuardDraft } from "./guard.ts";
import { matchGuard } from "./match.ts";

export interface Replay {
  /** What the guard would have stopped at this entry: a command, a path, or the end of a turn. */
  visit(entry: Entry, cwd: string): string | undefined;
  /** The same for the end of the transcript. */
  end(): string | undefined;
}

const MAX_SHOWN_COMMAND = 200;

export function replayOf(guard: GuardDraft, root: string, userHome: string): Replay {
  const standings = new Map<string, Standing>();
  const get = (key: string): Standing => standings.get(key) ?? completed({ fields: STANDING }, {});
  const requirement: Requirement = {
    guard,
    ledger: { get, set: (key, change) => void standings.set(key, { ...get(key), ...change }) },
    rootOf: (folder = root) => (pathWithin(root, folder) === undefined ? undefined : root),
    deadline: Infinity,
  };
  const open = new Map<string, Call>();
  let [time, turnStart, hasAnswered] = [0, 0, false];

  /** A turn that does not end in an answer was interrupted. */
  function end(): string | undefined {
    const [owed] = hasAnswered ? owedAtFinish(requirement, [root], turnStart) : [];
    [turnStart, hasAnswered] = [time, false];
    return owed && `a turn ended without ${owed.check}, after an edit of ${owed.file}`;
  }

  function visit(entry: Entry, cwd: string): string | undefined {
    if (entry.kind === "prompt" && entry.via !== "queued" && entry.via !== "feedback") return end();
    if (entry.kind === "answer" || entry.kind === "call") hasAnswered = entry.kind === "answer";
    if (entry.kind === "result") {
      const call = open.get(entry.id);
      if (call && (entry.ok || entry.exitCode)) enterCall(requirement, call, ++time, entry);
      open.delete(entry.id);
    }
    if (entry.kind !== "call") return undefined;
    const { tool } = entry;
    // The file as it was then is gone, so all that a call wrote counts as added.
    const edits = tool.kind === "write" && tool.edits?.map((edit) => ({ ...edit, replaces: edit.replaces ?? "" }));
    const call = readCall(edits ? { ...tool, edits } : tool, cwd, userHome);
    if (guard.requires?.length && !(tool.kind === "shell" && tool.background)) open.set(entry.id, call);
    const subject = matchGuard(guard, call, [root])?.subject ?? owedBefore(requirement, call)?.before;
    return subject && tool.kind === "shell" && tool.command.length <= MAX_SHOWN_COMMAND ? tool.command : subject;
  }

  return { visit, end };
}
