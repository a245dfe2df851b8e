/** A reply is written again, under its id, each time it changes. Only what is new in a copy yields entries. */
import { asArray, asCount, asObject, asString, type Json, parseObject } from "../../lib/json.ts";
import type { Entry, Usage } from "../../model/transcript.ts";
import { scalarText, textOf } from "../shared/payload.ts";
import { bareResult, shellOutcome, toolCall } from "./tools.ts";

const REMEMBERED_REPLIES = 8;
const ENDED = ["success", "error", "cancelled"];

/** What the earlier copies of a reply have yielded. */
interface Seen {
  id: unknown;
  usage?: boolean;
  text?: boolean;
  /** For each call, whether it has ended. */
  calls: boolean[];
}

export function usageOf(message: Json): Usage | undefined {
  const { input, cached, output } = asObject(message.tokens);
  const tokens = asCount(input);
  if (!tokens) return undefined;
  const uncached = Math.max(0, tokens - (asCount(cached) ?? 0));
  return { kind: "usage", tokens, uncached, output: asCount(output), model: asString(message.model) };
}

/** A copy with calls repeats an earlier one, and so does not count. */
export function isUnmeasured({ tokens, toolCalls }: Json): boolean {
  return asObject(tokens).input === 0 && toolCalls === undefined;
}

export function replyEntries(message: Json, state: Json): Entry[] {
  const recent = asArray(state.replies) as Seen[];
  const known = recent.find(({ id }) => id === message.id);
  const usage = usageOf(message);
  const text = textOf(typeof message.content === "string" ? message.content : spokenParts(message.content));
  const calls = asArray(message.toolCalls).map(asObject);
  const seen: Seen = {
    id: message.id,
    usage: known?.usage || usage !== undefined,
    text: known?.text || text !== "",
    calls: calls.map(({ status }) => ENDED.includes(scalarText(status))),
  };
  state.replies = [...recent.filter((each) => each !== known).slice(1 - REMEMBERED_REPLIES), seen];

  const found: Entry[] = usage && !known?.usage ? [usage] : [];
  if (isUnmeasured(message)) found.push({ kind: "unmeasured" });
  if (text && !known?.text) found.push({ kind: "answer", text });
  calls.forEach((call, index) => {
    const id = asString(call.id) ?? `${scalarText(message.id)}:${index}`;
    const tool = toolCall(asString(call.name) ?? "", asObject(call.args));
    if (known?.calls[index] === undefined) found.push({ kind: "call", id, tool });
    if (seen.calls[index] && !known?.calls[index]) found.push(...resultEntries(id, call, tool.kind === "shell"));
  });
  return found;
}

function spokenParts(content: unknown): unknown[] {
  return asArray(content).filter((part) => !asObject(part).thought);
}

function resultEntries(id: string, call: Json, isShell: boolean): Entry[] {
  const responses = asArray(call.result).map((part) => asObject(asObject(part).functionResponse));
  const response = asObject((responses.find((each) => each.id === id) ?? responses[0])?.response);
  const text = asString(response.output) ?? asString(response.error) ?? "";
  const ok = call.status === "success" && response.error === undefined;
  // A command that failed is still a call that succeeded.
  const outcome = isShell && ok ? shellOutcome(text) : { output: bareResult(text) };
  const result: Entry = { kind: "result", id, ok: ok && !outcome.exitCode, ...outcome };
  return call.name === "ask_user" ? [result, ...choicesIn(asObject(call.args), outcome.output)] : [result];
}

function choicesIn({ questions }: Json, output: string): Entry[] {
  return Object.entries(asObject(parseObject(output)?.answers)).flatMap(([index, answer]): Entry[] => {
    const question = asString(asObject(asArray(questions)[Number(index)]).question);
    return question ? [{ kind: "choice", question, answer: [answer].flat().map(scalarText).join() }] : [];
  });
}
