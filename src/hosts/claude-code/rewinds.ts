/**
 * A rewind leaves no mark: the next thing that the user sends names a parent from before the undone prompts.
 * Parallel calls, compactions and local commands break the chain of parents too, but never leap over a prompt.
 */
import { asArray, asObject, asString, type Json, parseObject } from "../../lib/json.ts";
import type { Rewind } from "../../model/transcript.ts";
import type { RewindFinder, SearchBack } from "../shared/jsonl.ts";
import { recordEntries } from "./records.ts";

const HEAD_BYTES = 1024;

/** The record of something that the user sent to the main conversation: a prompt or a command, but no tool's result. */
function sentByUser(line: Buffer): Json | undefined {
  const head = line.toString("latin1", 0, HEAD_BYTES);
  if (!head.includes('"user"') || /"tool_use_id"|"type":"(?:progress|api-request)/.test(head)) return undefined;
  const record = parseObject(line);
  if (record?.type !== "user" || record.isSidechain || record.isCompactSummary) return undefined;
  const isResult = asArray(asObject(record.message).content).some((part) => asObject(part).type === "tool_result");
  return isResult ? undefined : record;
}

const isPrompt = (record: Json): boolean => recordEntries(record, {}).some(({ kind }) => kind === "prompt");

export const findRewind: RewindFinder = (line, { searchBack, rewinds }) => {
  const sent = sentByUser(line);
  const last = rewinds.at(-1);
  if (sent?.parentUuid === null) return openingReplacedBy(sent, searchBack, last);
  const parent = asString(sent?.parentUuid);
  if (parent === undefined) return undefined;
  let firstSent: number | undefined;
  let leaps = false;
  const found = searchBack((earlier, position) => {
    if (earlier.includes(parent) && parseObject(earlier)?.uuid === parent) return true;
    const record = sentByUser(earlier);
    if (!record) return undefined;
    const repeatsLast = position === last?.at && record.parentUuid === parent;
    firstSent = repeatsLast ? last.to : position;
    // Leaping over the last rewind is a return to the branch that it left.
    leaps ||= position === last?.at || isPrompt(record);
    return repeatsLast || undefined;
  });
  return found && leaps ? firstSent : undefined;
};

/** The first prompt may have no parent, and then neither has any that replaces it. */
function openingReplacedBy(sent: Json, searchBack: SearchBack, last: Rewind | undefined): number | undefined {
  let opening: number | undefined;
  let isChained = false;
  searchBack((earlier, position) => {
    if (isChained && !/"parentUuid": ?null/.test(earlier.toString("latin1", 0, HEAD_BYTES))) return undefined;
    const record = parseObject(earlier);
    if (record?.uuid === undefined || record.isSidechain) return undefined;
    if (record.parentUuid !== null) {
      isChained = true;
      return undefined;
    }
    // Where no record has a parent, or the file joins several sessions, a missing one says nothing.
    if (!isChained || record.sessionId !== sent.sessionId || record.uuid === sent.uuid || !sentByUser(earlier))
      return true;
    opening = position === last?.at ? last.to : position;
    return position === last?.at || undefined;
  });
  return opening;
}
