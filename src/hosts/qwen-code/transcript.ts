import { join } from "node:path";
import { withFile } from "../../lib/files.ts";
import { asString, type Json, parseObject } from "../../lib/json.ts";
import { findFromEnd } from "../../lib/lines.ts";
import type { Entry, TranscriptReader } from "../../model/transcript.ts";
import { jsonlReader, type LineFill, type RewindFinder, transcriptsUnder } from "../shared/jsonl.ts";
import { runtimeDir } from "./paths.ts";
import { compactionOf, recordEntries, usageOf } from "./records.ts";

/** The host writes a record's type within this many bytes of its start. */
const HEAD_BYTES = 1024;
const MAX_REPLY_DISTANCE = 4 * 1024 * 1024;

function typeOf(line: Buffer): string | undefined {
  const early = /"type": ?"(user|assistant|tool_result|system)"/.exec(line.toString("latin1", 0, HEAD_BYTES));
  return early?.[1] ?? asString(parseObject(line)?.type);
}

/** Most `system` records are telemetry and snapshots of files, and are not parsed. */
function mayMatter(line: Buffer, want: string): boolean {
  const type = typeOf(line);
  if (type !== "system") return want === "all" || type === "user";
  const words = ['"slash_command"', '"rewind"', '"chat_compression"', '"qwen-code.api_error"'];
  return words.some((word) => line.includes(word));
}

function entries(line: Buffer, state: Json, want: string): Entry[] {
  const record = mayMatter(line, want) && parseObject(line);
  return record && !record.isSidechain ? recordEntries(record, state) : [];
}

function fill(line: Buffer): LineFill | "unmeasured" | undefined {
  const type = typeOf(line);
  const record =
    (type === "assistant" || (type === "system" && line.includes('"chat_compression"'))) && parseObject(line);
  if (!record || record.isSidechain) return undefined;
  return type === "assistant" ? (usageOf(record) ?? "unmeasured") : compactionOf(record) && "compacted";
}

/** The parent of a `rewind` record is the last one that stays. It has none if the first prompt is undone. */
const findRewind: RewindFinder = (line, { searchBack }) => {
  const record = typeOf(line) === "system" && line.includes('"rewind"') ? parseObject(line) : undefined;
  if (record?.subtype !== "rewind") return undefined;
  const parent = asString(record.parentUuid);
  if (parent === undefined) return 0;
  return searchBack((earlier, position) =>
    earlier.includes(parent) && parseObject(earlier)?.uuid === parent ? position + earlier.length : undefined,
  );
};

/**
 * Whether a call came from one of the agents that tend the host's own memory and skills: one has asked the model since
 * the last reply, which does not hold the call. That alone would prove nothing, since the host writes late.
 */
export function isCallOfUpkeep(path: string, id: string, tool: string): boolean {
  let hasAsked = false;
  const verdict = (line: Buffer): boolean | undefined => {
    const type = typeOf(line);
    hasAsked ||= type === "system" && line.includes("#managed-");
    return type === "assistant" ? hasAsked && !line.includes(id) && !line.includes(`"${tool}"`) : undefined;
  };
  try {
    return withFile(path, (file) => findFromEnd(file, verdict, MAX_REPLY_DISTANCE)) === true;
  } catch {
    return false; // Reading the fill reports it.
  }
}

export const transcript: TranscriptReader = {
  ...jsonlReader({ entries, fill, findRewind }),
  isScripted: () => undefined,
  recognises(_path, head) {
    const [first = ""] = head.split("\n", 1);
    return first.includes('"parentUuid"') && /"provenance": ?"(?:real_user|system)"|"parts": ?\[/.test(first);
  },
  list: (env) =>
    transcriptsUnder(join(runtimeDir(env), "projects"), 2, (name) => /^[\w-]+\.jsonl$/.test(name)).filter(({ path }) =>
      /[\\/]chats[\\/][^\\/]+$/.test(path),
    ),
};
