/** The records of a chat: a header, messages, and updates whose one key starts with `$`. */

import { asArray, asObject, asString, type Json } from "../../lib/json.ts";
import type { Entry } from "../../model/transcript.ts";
import type { LineFill } from "../shared/jsonl.ts";
import { scalarText, textOf } from "../shared/payload.ts";
import { replyEntries, usageOf } from "./replies.ts";
import { folderIn, typedText } from "./user-text.ts";

/** The reply that the host makes up to follow its summary: the one sure mark of a compression. */
export const AFTER_SUMMARY = "Got it. Thanks for the additional context!";
/** A hook's reason for another try is sent as a prompt, this soon after the warning that shows it. */
const RETRY_MS = 2000;

function marksCompression(message: Json): boolean {
  return !message.tokens && !message.model && textOf(message.content) === AFTER_SUMMARY;
}

export function fillOf(record: Json): LineFill | undefined {
  if (record.type !== "gemini") return undefined;
  return marksCompression(record) ? "compacted" : usageOf(record);
}

/**
 * When the host rebuilds its history, on a compression or a resume, it writes `$set.sessionId`, a run of copies under new
 * ids, and an update. A message that is really new is followed by an update at once. `peek` shows what follows.
 */
export function recordEntries(record: Json, state: Json, peek: () => string): Entry[] {
  if (typeof record.type !== "string") return updateEntries(record, state);
  const found = messageEntries(record, state, peek);
  for (const entry of found) entry.time = asString(record.timestamp);
  return found;
}

function updateEntries(record: Json, state: Json): Entry[] {
  const set = asObject(record.$set);
  state.rebuilding = set.sessionId === undefined ? undefined : "started";
  const id = asString(record.sessionId);
  const header: Entry[] = id ? [{ kind: "session", id, time: asString(record.startTime) }] : [];
  // Older versions write the messages as one list, and write it again whole.
  const messages = asArray(record.messages ?? set.messages).map(asObject);
  const fresh = messages.filter(
    ({ timestamp }) => timestamp === undefined || scalarText(timestamp) > (asString(state.latest) ?? ""),
  );
  return [...header, ...fresh.flatMap((message) => recordEntries(message, state, () => ""))];
}

function messageEntries(message: Json, state: Json, peek: () => string): Entry[] {
  if (scalarText(message.timestamp) > (asString(state.latest) ?? "")) state.latest = asString(message.timestamp);
  if (state.rebuilding === "copying") return [];
  if (message.type === "gemini" && marksCompression(message)) {
    state.rebuilding = "copying";
    return [{ kind: "compaction" }];
  }
  if (state.rebuilding && !message.model && /^\{"(?:id|\$patch)"/.test(peek())) return [];
  if (message.type === "gemini") return replyEntries(message, state);

  const text = textOf(message.content);
  const time = Date.parse(scalarText(message.timestamp));
  if (message.type === "warning" && text.includes("execution blocked")) state.blockedAt = time;
  if (message.type === "error") return [{ kind: "turn-end", error: text }];
  if (message.type === "info" && text.startsWith("Request cancelled")) return [{ kind: "turn-end" }];
  if (message.type !== "user") return [];
  const cwd = folderIn(text);
  if (cwd) return [{ kind: "session", cwd }];
  const typed = typedText(message.content);
  const isRetry = Math.abs(time - Number(state.blockedAt)) < RETRY_MS;
  state.blockedAt = undefined;
  return isRetry || typed === "" ? [] : [{ kind: "prompt", text: typed, via: "typed" }];
}
