/** The file that keeps a fold between hooks. One that is damaged counts as missing, since the transcript can give it again. */
import { peekText } from "../../lib/files.ts";
import { asObject, isObject, parseObject } from "../../lib/json.ts";
import {
  type Check,
  isFlag,
  isNumber,
  isText,
  listOf,
  nullable,
  optional,
  type Shape,
  shaped,
  tableOf,
} from "../../lib/shape.ts";
import type { Cursor } from "../../model/transcript.ts";
import { emptyFold, type Fold } from "./fold.ts";
import { emptySnapshot, type Snapshot } from "./snapshot.ts";

export const FOLD_VERSION = 1;
const MAX_FOLD_BYTES = 8 * 1024 * 1024;

export interface StoredFold {
  version: number;
  transcript: string;
  cursor: Cursor;
  fold: Fold;
}

export function snapshotShape(): Shape<Snapshot> {
  const [text, number, texts] = [nullable(isText), nullable(isNumber), listOf(isText)];
  return {
    goal: text,
    opening_request: text,
    prompts: texts,
    prompt_counts: tableOf(isNumber),
    requests: listOf(shaped({ text: isText, via: isText, outcome: text, answered: isFlag })),
    constraints: texts,
    choices: texts,
    files_edited: texts,
    commits: texts,
    todos: listOf(shaped({ text: isText, status: isText })),
    plan: text,
    failing: listOf(
      shaped({ command: isText, exit_code: number, line: isText, commands_since: isNumber, unproven: texts }),
    ),
    last_step: text,
    last_command: nullable(shaped({ command: isText, failed: isFlag })),
    in_reply_to: nullable(shaped({ request: isText, words: isText })),
    open_question: text,
    subagents: listOf(shaped({ description: isText, result: isText })),
    notes: listOf(shaped({ type: isText, text: isText })),
    error: text,
    turn_open: isFlag,
    cwd: text,
    host_version: text,
    model: text,
    model_window: number,
    context_tokens: number,
    peak_tokens: isNumber,
    compactions: isNumber,
    last_compaction_at: isNumber,
    partial: isFlag,
  };
}

function isWaitingTool(tool: unknown): boolean {
  const { kind, command, description, paths } = asObject(tool);
  return kind === "write" ? listOf(isText)(paths) : isText(kind === "shell" ? command : description);
}

function foldShape(): Shape<Fold> {
  const isSnapshot = shaped(snapshotShape());
  const isPartOfOne: Check = (part) => isObject(part) && isSnapshot({ ...emptySnapshot(), ...part });
  return {
    snapshot: isSnapshot,
    calls: listOf(shaped({ id: isText, tool: isWaitingTool })),
    tasks: listOf(shaped({ id: isText, text: isText, status: isText })),
    goalIsSlight: isFlag,
    briefedOn: optional(isPartOfOne),
  };
}

export function readStoredFold(path: string): StoredFold | undefined {
  const stored = parseObject(peekText(path, MAX_FOLD_BYTES) ?? "{}");
  if (stored?.version !== FOLD_VERSION || !isObject(stored.fold) || !isObject(stored.fold.snapshot)) return undefined;
  const fold = { ...emptyFold(), ...stored.fold, snapshot: { ...emptySnapshot(), ...stored.fold.snapshot } };
  const isPosition: Check = (position) => typeof position === "number" && position >= 0;
  const isCursor = shaped({ position: isPosition, state: isObject });
  return isCursor(stored.cursor) && shaped(foldShape())(fold) ? ({ ...stored, fold } as StoredFold) : undefined;
}
