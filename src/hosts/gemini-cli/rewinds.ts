/** A `$rewindTo` record names the first message that is undone. */
import { asObject, asString, type Json, parseObject } from "../../lib/json.ts";
import type { RewindFinder } from "../shared/jsonl.ts";
import { textOf } from "../shared/payload.ts";
import { folderIn, typedText } from "./user-text.ts";

const MAX_RECORD_BYTES = 200;

const isMessage = (line: Buffer): boolean => !line.subarray(0, 4).includes("$");
const updateIn = (line: Buffer): Json => (line.length < MAX_RECORD_BYTES ? asObject(parseObject(line)?.$set) : {});

/**
 * After a resume or a compression the named message may be a copy, and the undone part then starts at its original.
 * Copies come in a run after `$set.sessionId`, and unlike a new message none is followed by `$set.lastUpdated`.
 */
export const findRewind: RewindFinder = (line, { searchBack, peek }) => {
  const id = line.length < MAX_RECORD_BYTES && line.includes('"$rewindTo"') && asString(parseObject(line)?.$rewindTo);
  // The host also drops a request that failed, and then records the error. The user has taken nothing back.
  if (!id || peek().includes('"type":"error"')) return undefined;
  let start: number | undefined;
  let prompt: string | undefined;
  let mayBeCopy = false;
  let following: Buffer | undefined;
  searchBack((earlier, position) => {
    const next = following;
    following = earlier;
    if (mayBeCopy) {
      if (isMessage(earlier)) return undefined;
      mayBeCopy = false;
      return updateIn(earlier).sessionId === undefined || undefined;
    }
    if (!earlier.includes(prompt === undefined ? id : '"user"')) return undefined;
    const message = parseObject(earlier);
    if (!message || (prompt === undefined ? message.id !== id : typedText(message.content) !== prompt))
      return undefined;
    // The opening message names the session's folder, which still holds.
    start = folderIn(textOf(message.content)) ? position + earlier.length : position;
    prompt = typedText(message.content);
    mayBeCopy = prompt !== "" && next !== undefined && updateIn(next).lastUpdated === undefined;
    return !mayBeCopy || undefined;
  });
  return start;
};
