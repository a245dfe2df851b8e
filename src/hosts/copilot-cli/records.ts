/** What the records of a session's `events.jsonl` say. */
import { asArray, asCount, asObject, asString, type Json, parseObject } from "../../lib/json.ts";
import type { Entry, Usage } from "../../model/transcript.ts";
import type { JsonlFormat, Surroundings } from "../shared/jsonl.ts";
import { scalarText } from "../shared/payload.ts";
import { callEntries, resultEntries } from "./calls.ts";
import { typedText } from "./user-text.ts";

const USAGE = "session.usage_record";
const COMPACTED = "session.compaction_complete";
const PROMPT_TYPES = ["session.start", "user.message"];

type Reader = (data: Json, state: Json, around: Surroundings) => Entry[];

/** The host writes the type first, so the many records that we do not need are never parsed. */
function typeOf(line: Buffer): string | undefined {
  return /^\{"type":"([\w.]+)"/.exec(line.toString("latin1", 0, 64))?.[1] ?? asString(parseObject(line)?.type);
}

/** Undefined for a subagent's record, which the host files among its parent's. */
function mainRecord(line: Buffer): Json | undefined {
  const record = parseObject(line);
  return record?.agentId === undefined ? record : undefined;
}

/** Undefined for a request outside the conversation. */
function usageOf(data: Json): Usage | "unmeasured" | undefined {
  const usage = asObject(data.usage);
  if (!/^conversation-(?:agent|user)$/.test(asString(usage.interactionType) ?? "conversation-agent")) return undefined;
  const tokens = asCount(usage.inputTokens);
  if (!tokens) return "unmeasured";
  const cached = (asCount(usage.cacheReadTokens) ?? 0) + (asCount(usage.cacheWriteTokens) ?? 0);
  return {
    kind: "usage",
    tokens,
    uncached: Math.max(0, tokens - cached),
    output: asCount(usage.outputTokens),
    model: asString(usage.model),
    size: asCount(usage.maxPromptTokens) || undefined,
  };
}

function promptEntries({ content, source, delivery, isAutopilotContinuation }: Json): Entry[] {
  const text = typedText(asString(content) ?? "");
  if ((source ?? "user") !== "user" || isAutopilotContinuation || text === "" || /^\/[\w:-]+$/.test(text)) return [];
  const via = /^\/[\w:-]+\s/.test(text) ? "command" : delivery === "steering" ? "queued" : "typed";
  return [{ kind: "prompt", text, via }];
}

function answer(text: unknown): Entry[] {
  return asString(text)?.trim() ? [{ kind: "answer", text: String(text) }] : [];
}

const READERS: Record<string, Reader> = {
  "session.start": ({ sessionId, context, copilotVersion, selectedModel }) => [
    {
      kind: "session",
      id: asString(sessionId),
      cwd: asString(asObject(context).cwd),
      version: asString(copilotVersion),
      model: asString(selectedModel),
    },
  ],
  "user.message": promptEntries,
  [USAGE](data) {
    const usage = usageOf(data);
    return usage === "unmeasured" ? [{ kind: usage }] : usage ? [usage] : [];
  },
  "assistant.message"({ content, toolRequests }, state) {
    state.answered = asArray(toolRequests).length === 0;
    return answer(content);
  },
  // To the host, each request is a turn.
  "assistant.turn_end"(_data, state) {
    const { answered } = state;
    state.answered = false;
    return answered ? [{ kind: "turn-end" }] : [];
  },
  "session.task_complete": ({ summary }) => [...answer(summary), { kind: "turn-end" }],
  "session.error": ({ message }) => [{ kind: "turn-end", error: asString(message) }],
  abort: () => [{ kind: "turn-end" }],
  "tool.execution_start": callEntries,
  "tool.execution_complete": resultEntries,
  "human_response.recorded"({ response }) {
    const { responseKind, message, content } = asObject(response);
    const chosen = Object.values(asObject(content)).flat().map(scalarText).join(", ");
    return responseKind === "ask_user" && chosen
      ? [{ kind: "choice", question: scalarText(message), answer: chosen }]
      : [];
  },
  [COMPACTED]({ success, trigger, preCompactionTokens }) {
    const tokensBefore = asCount(preCompactionTokens);
    return success ? [{ kind: "compaction", trigger: trigger === "manual" ? trigger : "auto", tokensBefore }] : [];
  },
};

export const EVENT_LOG: JsonlFormat = {
  entries(line, state, want, around) {
    const type = typeOf(line) ?? "";
    if (!Object.hasOwn(READERS, type) || (want === "prompts" && !PROMPT_TYPES.includes(type))) return [];
    const record = mainRecord(line);
    const entries = (record && READERS[type]?.(asObject(record.data), state, around)) ?? [];
    return entries.map((entry) => ({ ...entry, time: asString(record?.timestamp) }));
  },
  fill(line) {
    const type = typeOf(line);
    const record = type === USAGE || type === COMPACTED ? mainRecord(line) : undefined;
    if (!record) return undefined;
    const data = asObject(record.data);
    return type === USAGE ? usageOf(data) : data.success ? "compacted" : undefined;
  },
  // A rewind cuts the file short.
  findRewind: () => undefined,
};
