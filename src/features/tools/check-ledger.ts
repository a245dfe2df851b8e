/** Keeps the standing of required checks in the session's journal, which subagents share. */
import { type Requirement, STANDING, type Standing } from "../../knowledge/guards/checks.ts";
import { deadlineFor } from "../../knowledge/guards/decide.ts";
import type { Guard } from "../../knowledge/guards/guard.ts";
import { reachOf } from "../../knowledge/guards/reach.ts";
import { flag, text } from "../../lib/shape.ts";
import { fingerprint } from "../../lib/text.ts";
import type { Entry } from "../../model/transcript.ts";
import { follow } from "../../session/follow.ts";
import { type Slice, slice } from "../../session/slices.ts";
import type { HookContext } from "../feature.ts";
import { TURN } from "./check-state.ts";

/**
 * `awaited` marks the command of a run whose exit code only `transcript` has. Until that is read, `result` is a guess.
 * `alone`: the line ran nothing else that could have failed.
 */
const FIELDS = { ...STANDING, awaited: text, transcript: text, alone: flag };

function sliceOf(key: string): Slice<typeof FIELDS> {
  return slice(`check-${key}`, "session", FIELDS);
}

export function awaitExitCode({ journal, event }: HookContext, key: string, command: string, alone: boolean): void {
  journal.set(sliceOf(key), { awaited: fingerprint(command.trim()), transcript: event.transcriptPath ?? "", alone });
}

/** Of the last run of that command. Undefined when the transcript does not tell, or not in time. */
function exitCodeIn({ host, deadline }: HookContext, transcript: string, awaited: string): number | undefined {
  let last: { id: string; exitCode?: number } | undefined;
  const visit = (entry: Entry): void => {
    if (entry.kind === "call" && entry.tool.kind === "shell" && fingerprint(entry.tool.command.trim()) === awaited)
      last = { id: entry.id };
    if (entry.kind === "result" && entry.id === last?.id) last.exitCode = entry.exitCode;
  };
  const { done } = follow(host, transcript, { visit, deadline });
  return done ? last?.exitCode : undefined;
}

export function requirementsIn(context: HookContext, guards: Guard[]): (Requirement & { guard: Guard })[] {
  const { journal, workspace, event } = context;
  const { rootOf } = reachOf(workspace);
  const get = (key: string): Standing => {
    const { awaited, transcript, result, alone } = journal.get(sliceOf(key));
    // Right after a call, the transcript may not have its result yet.
    const exitCode =
      awaited && transcript && event.kind !== "post-tool" ? exitCodeIn(context, transcript, awaited) : undefined;
    if (exitCode !== undefined)
      set(key, { result: exitCode === 0 ? "passed" : alone || result === "failed" ? "failed" : "none" });
    return journal.get(sliceOf(key));
  };
  const set = (key: string, change: Partial<Standing>): void => {
    journal.set(sliceOf(key), { ...change, awaited: "", transcript: "" });
    if (change.editedAt) journal.set(TURN, { editedAt: change.editedAt });
  };
  const deadlines = { personal: context.deadline, team: deadlineFor("team", context.deadline) };
  return guards.map((guard) => ({
    guard,
    ledger: { get, set },
    rootOf: (folder) => rootOf(guard, folder),
    deadline: guard.scope === "team" ? deadlines.team : deadlines.personal,
  }));
}
