/** Reads a transcript line by line, and parses only the lines that can matter. */
import { join } from "node:path";
import { type OpenFile, withFile } from "../../lib/files.ts";
import { asArray, asObject, asString, type Json, parseObject } from "../../lib/json.ts";
import { findFromEnd, readLines } from "../../lib/lines.ts";
import type { Entry, TranscriptReader } from "../../model/transcript.ts";
import { jsonlReader, type LineFill, type Surroundings, transcriptsUnder } from "../shared/jsonl.ts";
import { textOf } from "../shared/payload.ts";
import { configDir } from "./paths.ts";
import { cameThroughQueue, queueEntries } from "./queue.ts";
import { isBoundary, REFUSED, recordEntries, usageOf } from "./records.ts";
import { findRewind } from "./rewinds.ts";
import { awaitsTaskId } from "./tasks.ts";

const HEAD_BYTES = 512;
const ENTRYPOINT_REACH = 256 * 1024;

function headOf(line: Buffer): string {
  return line.toString("latin1", 0, HEAD_BYTES);
}

/** Most bytes are bookkeeping that repeats messages or subagents' work. The start of a line gives it away. */
function isBookkeeping(head: string): boolean {
  return /"type":"(?:api-request|progress|file-history)|"isSidechain":true/.test(head);
}

/** Shorter lines are cheaper to parse than to search. */
const LONG_RESULT_BYTES = 2048;
/** Where a result says more than "it worked": an error, the user's words beside it, work still running, or answers. */
const TELLING_FIELDS = [
  'is_error":true',
  '},{"type":"text"',
  '},{"tool_use_id"',
  '},{"type":"tool_result"',
  'isAsync"',
  'backgroundTaskId"',
  'interrupted":true',
  'answers":',
  'teammate_spawned"',
];

/** A long result that merely succeeded is parsed only if somebody reads its output. Such lines are most of a transcript. */
function plainResult(line: Buffer, head: string): Entry | undefined {
  if (line.length < LONG_RESULT_BYTES || line[line.length - 1] !== 0x7d) return undefined;
  const id = /"role":"user","content":\[\{(?:"type":"tool_result",)?"tool_use_id":"([\w-]+)"/.exec(head)?.[1];
  if (id === undefined || TELLING_FIELDS.some((field) => line.includes(field))) return undefined;
  let output: string | undefined;
  return {
    kind: "result",
    id,
    ok: true,
    exitCode: 0,
    get output(): string {
      output ??= textOf(asObject(asArray(asObject(parseObject(line)?.message).content)[0]).content);
      return output;
    },
  };
}

function fill(line: Buffer): LineFill | "unmeasured" | undefined {
  if (isBookkeeping(headOf(line)) || !(line.includes('"assistant"') || line.includes('"compact_boundary"')))
    return undefined;
  const record = parseObject(line);
  if (!record || record.isSidechain) return undefined;
  if (isBoundary(record)) return "compacted";
  return record.type === "assistant" ? usageOf(record) : undefined;
}

function mayHoldPrompt(line: Buffer): boolean {
  if (!line.includes('"user"')) return line.includes('"queue');
  return !line.includes('"tool_result"') || line.includes('"text"') || line.includes(REFUSED);
}

function entries(line: Buffer, state: Json, want: string, { position, recordAt }: Surroundings): Entry[] {
  const head = headOf(line);
  if (isBookkeeping(head) || (want === "prompts" && !mayHoldPrompt(line))) return [];
  const result = awaitsTaskId(state) ? undefined : plainResult(line, head);
  if (result) return [result];
  const record = parseObject(line);
  if (!record || record.isSidechain) return [];
  if (record.type === "queue-operation") return queueEntries(record, state, position, recordAt);
  const found = recordEntries(record, state).filter((entry) => !cameThroughQueue(entry, record, state));
  const version = asString(record.version) ?? "";
  if (found.length > 0 && state.version !== version) {
    state.version = version;
    found.unshift({
      kind: "session",
      id: asString(record.sessionId),
      cwd: asString(record.cwd),
      branch: asString(record.gitBranch),
      version: asString(version),
    });
  }
  for (const entry of found) entry.time = asString(record.timestamp);
  return found;
}

/** An editor that drives the agent through its SDK has another entry point, and a person behind it. */
export function isScriptEntry(entrypoint: string): boolean {
  return entrypoint === "sdk-cli" || entrypoint.endsWith("-github-action");
}

/** Both the first records and the last must say so: a person may have resumed a script's session, or the reverse. */
function isScripted(file: OpenFile): boolean | undefined {
  const entrypoint = (line: Buffer): string | undefined =>
    line.includes('"entrypoint"') ? asString(parseObject(line)?.entrypoint) : undefined;
  const last = findFromEnd(file, entrypoint, ENTRYPOINT_REACH);
  if (last === undefined || !isScriptEntry(last)) return file.size === 0 ? undefined : false;
  let first: string | undefined;
  const head = { ...file, size: Math.min(file.size, ENTRYPOINT_REACH) };
  const visit = (line: Buffer): void => {
    first ??= entrypoint(line);
  };
  readLines(head, 0, visit, { isWhole: () => true });
  return isScriptEntry(first ?? last);
}

export const transcript: TranscriptReader = {
  ...jsonlReader({ entries, fill, findRewind }),
  isScripted: (path) => withFile(path, isScripted),
  recognises: (_path, head) => head.includes('"parentUuid"'),
  list: (env) =>
    transcriptsUnder(
      join(configDir(env), "projects"),
      1,
      (name) => name.endsWith(".jsonl") && !name.startsWith("agent-"),
    ),
};
