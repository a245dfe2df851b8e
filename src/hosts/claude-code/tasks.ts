/** Follows the task list, whose ids only the tools' results reveal. `state` is the parser's, kept between reads. */
import { asCount, asObject, asString, type Json } from "../../lib/json.ts";
import type { Entry } from "../../model/transcript.ts";

/** The host numbers tasks from 1. The result confirms the number, where there is one. */
export function createdTask(state: Json, callId: string, input: Json): Entry {
  state.tasks = (asCount(state.tasks) ?? 0) + 1;
  const id = String(state.tasks);
  state.creating = { ...asObject(state.creating), [callId]: id };
  return { kind: "task", id, change: { text: asString(input.subject), status: "pending" } };
}

export function updatedTask(state: Json, input: Json): Entry {
  const hostId = asString(input.taskId) ?? String(asCount(input.taskId));
  const id = asString(asObject(state.taskIds)[hostId]) ?? hostId;
  return { kind: "task", id, change: { text: asString(input.subject), status: asString(input.status) } };
}

export function awaitsTaskId(state: Json): boolean {
  return Object.keys(asObject(state.creating)).length > 0;
}

/** A shared or resumed list does not start at 1, so the host's number is mapped to ours once the result tells it. */
export function confirmTask(state: Json, callId: string, hostId: string | undefined): void {
  const { [callId]: ownId, ...others } = asObject(state.creating);
  if (ownId === undefined) return;
  state.creating = others;
  if (hostId !== undefined && hostId !== ownId) state.taskIds = { ...asObject(state.taskIds), [hostId]: ownId };
}
