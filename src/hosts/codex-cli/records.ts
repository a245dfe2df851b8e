/** Rollouts: lines of `{timestamp, type, payload}`, or in the oldest format the model's items with no envelope. */
import { asCount, asObject, asString, isObject, type Json, parseObject } from "../../lib/json.ts";
import type { LineVisitor } from "../../lib/lines.ts";
import type { Entry, Usage } from "../../model/transcript.ts";
import type { FillLine, JsonlFormat, LineFill, RewindFinder } from "../shared/jsonl.ts";
import { textOf } from "../shared/payload.ts";
import { callEntries, changeEntries, commandEntries, outputEntries } from "./calls.ts";
import { answerEntries, mayHoldReport, promptEntries, reportEntries } from "./messages.ts";

const ENVELOPE =
  /^\{"timestamp": ?"[^"]*", ?(?:"ordinal": ?\d+, ?)?"type": ?"(\w+)", ?"payload": ?\{(?:"type": ?"(\w+)")?/;
const ENVELOPE_BYTES = 160;

const FILL_KINDS = ["token_count", "token_usage_record", "compacted"];
const WINDOW_KINDS = ["token_count", "task_started"];
const PROMPT_KINDS = ["session_meta", "user_message", "item_completed"];
const UNREAD_KINDS = ["reasoning", "agent_reasoning", "world_state", "thread_settings_applied", "additional_tools"];

/** The record's type, or its payload's, without parsing it. Undefined for a line that is laid out in any other way. */
function kindOf(line: Buffer): string | undefined {
  const match = ENVELOPE.exec(line.toString("latin1", 0, ENVELOPE_BYTES));
  if (!match) return undefined;
  return match[1] === "event_msg" || match[1] === "response_item" ? match[2] : match[1];
}

function parseIf(line: Buffer, kinds: string[]): Json | undefined {
  const kind = kindOf(line);
  return kind === undefined || kinds.includes(kind) ? parseObject(line) : undefined;
}

/** The estimate that follows a compaction has no input, and is no reading. */
function usageOf(record: Json): Usage | undefined {
  const payload = asObject(record.payload);
  const isRecord = record.type === "token_usage_record";
  if (!isRecord && payload.type !== "token_count") return undefined;
  const usage = asObject(isRecord ? payload.usage : asObject(payload.info).last_token_usage);
  const tokens = asCount(usage.input_tokens);
  if (!tokens) return undefined;
  return {
    kind: "usage",
    tokens,
    uncached: Math.max(0, tokens - (asCount(usage.cached_input_tokens) ?? 0)),
    output: asCount(usage.output_tokens),
    model: asString(payload.model),
    size: windowIn(payload),
  };
}

function windowIn(payload: Json): number | undefined {
  return asCount(asObject(payload.info).model_context_window ?? payload.model_context_window) || undefined;
}

function isUnmeasured({ payload }: Json): boolean {
  return asObject(asObject(asObject(payload).info).last_token_usage).total_tokens === 0;
}

function fill(line: Buffer): LineFill | "unmeasured" | undefined {
  const record = parseIf(line, FILL_KINDS);
  if (record && isUnmeasured(record)) return "unmeasured";
  return record?.type === "compacted" ? "compacted" : record && usageOf(record);
}

/** During a tool call the freshest usage is a record that does not state the window. */
function lookBack({ fill: usage }: FillLine): LineVisitor<boolean> | undefined {
  if (usage === "compacted" || usage.size) return undefined;
  return (line) => {
    const payload = asObject(parseIf(line, WINDOW_KINDS)?.payload);
    usage.size = windowIn(payload);
    return usage.size !== undefined || payload.type === "task_started";
  };
}

function isWorthParsing(line: Buffer, want: string): boolean {
  const kind = kindOf(line);
  if (kind === undefined) return true;
  if (want === "all") return kind === "message" ? mayHoldReport(line) : !UNREAD_KINDS.includes(kind);
  return PROMPT_KINDS.includes(kind) && (kind !== "item_completed" || line.includes('"UserMessage"'));
}

function entries(line: Buffer, state: Json, want: string): Entry[] {
  const record = isWorthParsing(line, want) ? parseObject(line) : undefined;
  if (!record) return [];
  const found = isObject(record.payload) ? recordEntries(record, record.payload, state) : bareEntries(record, state);
  for (const entry of found) entry.time = asString(record.timestamp) ?? asString(state.started);
  return found;
}

function recordEntries(record: Json, payload: Json, state: Json): Entry[] {
  const usage = usageOf(record);
  if (usage) {
    usage.model ??= asString(state.model);
    state.size = usage.size ?? state.size;
    usage.size = asCount(state.size);
    // One reply's usage is written up to three times.
    const mark = `${usage.tokens}/${usage.output}/${usage.size}`;
    if (state.usage === mark) return [];
    state.usage = mark;
    return [usage];
  }
  if (isUnmeasured(record)) {
    state.usage = undefined;
    return [{ kind: "unmeasured" }];
  }
  switch (record.type) {
    case "session_meta":
      return sessionEntries(payload, state);
    case "turn_context":
      if (state.model === payload.model) return [];
      state.model = asString(payload.model);
      return [{ kind: "session", cwd: asString(payload.cwd), model: asString(payload.model) }];
    case "compacted":
      state.usage = undefined;
      return [{ kind: "compaction" }];
    case "event_msg":
      return eventEntries(payload, state);
    case "response_item":
      return itemEntries(payload, state);
  }
  return [];
}

/** A fork repeats its parent's header after its own. */
function sessionEntries(meta: Json, state: Json): Entry[] {
  if (state.opened) return [];
  state.opened = true;
  state.paginated = meta.history_mode === "paginated";
  const branch = asString(asObject(meta.git).branch);
  return [
    { kind: "session", id: asString(meta.id), cwd: asString(meta.cwd), branch, version: asString(meta.cli_version) },
  ];
}

function eventEntries(event: Json, state: Json): Entry[] {
  switch (event.type) {
    case "task_started":
      state.size = windowIn(event) ?? state.size;
      return [{ kind: "session", size: windowIn(event) }];
    case "user_message":
      return promptEntries(asString(event.message) ?? "", "event", state);
    case "agent_message":
      return answerEntries(asString(event.message));
    case "exec_command_end":
      return commandEntries(event, state);
    case "patch_apply_end":
      return changeEntries(event, state);
    case "item_completed":
      return completedEntries(asObject(event.item), state);
    case "error":
      return [{ kind: "turn-end", error: asString(event.message) }];
    case "task_complete":
    case "turn_complete":
    case "turn_aborted":
      return [{ kind: "turn-end", error: asString(asObject(event.error).message) }];
  }
  return [];
}

function completedEntries(item: Json, state: Json): Entry[] {
  switch (item.type) {
    case "UserMessage":
      return promptEntries(textOf(item.content), "item", state);
    case "AgentMessage":
      return answerEntries(textOf(item.content));
    case "Plan":
      return [{ kind: "plan", text: asString(item.text) ?? "" }];
    case "CommandExecution":
      return commandEntries(item, state);
    case "FileChange":
      return changeEntries(item, state);
  }
  return [];
}

/** What was sent to the model, or came from it. Prompts and answers are taken from events, which hold nothing injected. */
function itemEntries(item: Json, state: Json): Entry[] {
  switch (item.type) {
    case "function_call":
    case "custom_tool_call":
    case "local_shell_call":
      return callEntries(item, state);
    case "function_call_output":
    case "custom_tool_call_output":
      return outputEntries(item, state);
    case "message":
    case "agent_message":
      return reportEntries(item);
  }
  return [];
}

function bareEntries(record: Json, state: Json): Entry[] {
  if (record.type === undefined && record.id !== undefined) {
    state.started = asString(record.timestamp);
    return sessionEntries(record, state);
  }
  if (record.type !== "message") return itemEntries(record, state);
  const text = textOf(record.content);
  if (record.role !== "user") return record.role === "assistant" ? answerEntries(text) : [];
  const cwd = text.startsWith("<environment_context>") ? /<cwd>([^<]+)<\/cwd>/.exec(text)?.[1] : undefined;
  return cwd ? [{ kind: "session", cwd }] : promptEntries(text, "bare", state);
}

/** Older versions mark a rewind with the number of turns that it undoes. */
const findRewind: RewindFinder = (line, { searchBack, rewinds }) => {
  const event = kindOf(line) === "thread_rolled_back" ? asObject(parseObject(line)?.payload) : undefined;
  let turns = asCount(event?.num_turns) ?? 0;
  if (turns === 0) return undefined;
  let start: number | undefined;
  const state = {};
  searchBack((earlier, position) => {
    if (rewinds.some(({ at, to }) => position >= to && position < at)) return undefined;
    if (!entries(earlier, state, "prompts").some(({ kind }) => kind === "prompt")) return undefined;
    start = position;
    return --turns <= 0 || undefined;
  });
  return start;
};

export function recognises(path: string, head: string): boolean {
  if (path.endsWith(".jsonl.zst") || (head === "" && /rollout-[^/\\]*$/.test(path))) return true;
  const [first = ""] = head.trimStart().split("\n", 1);
  if (first.includes('"parentUuid"')) return false;
  return (
    /"type": ?"(?:session_meta|response_item|event_msg|turn_context)"/.test(first) ||
    /^\{"id": ?"[^"]+", ?"timestamp": ?"[^"]+"(?:, ?"(?:instructions|git)"|\})/.test(first) ||
    /^\{"record_type"/m.test(head)
  );
}

export const ROLLOUT: JsonlFormat = { entries, fill, lookBack, findRewind };
