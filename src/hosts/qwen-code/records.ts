/** The records of a chat: the user's messages, replies, tools' results, and `system` records of many subtypes. */
import { asArray, asCount, asObject, asString, type Json } from "../../lib/json.ts";
import type { Entry, Usage } from "../../model/transcript.ts";
import { textOf } from "../shared/payload.ts";
import { shellOutcome, toolCall, withoutBlocks } from "./tools.ts";
import { isCommand, ownText } from "./user-text.ts";

const COMPRESSED = 1;

const partsOf = (record: Json): Json[] => asArray(asObject(record.message).parts).map(asObject);

export function usageOf({ usageMetadata, model, contextWindowSize }: Json): Usage | undefined {
  const { promptTokenCount, candidatesTokenCount, cachedContentTokenCount } = asObject(usageMetadata);
  const [input, output = 0] = [asCount(promptTokenCount), asCount(candidatesTokenCount)];
  if (!input) return undefined;
  const uncached = Math.max(0, input - (asCount(cachedContentTokenCount) ?? 0));
  const size = asCount(contextWindowSize) || undefined;
  return { kind: "usage", tokens: input + output, uncached, output, model: asString(model), size };
}

export function compactionOf({ subtype, systemPayload }: Json): Entry | undefined {
  const { compressionStatus, triggerReason, originalTokenCount } = asObject(asObject(systemPayload).info);
  if (subtype !== "chat_compression" || compressionStatus !== COMPRESSED) return undefined;
  const trigger = triggerReason === "manual" ? "manual" : "auto";
  return { kind: "compaction", trigger, tokensBefore: asCount(originalTokenCount) };
}

export function recordEntries(record: Json, state: Json): Entry[] {
  const found = entriesByType(record, state);
  const cwd = asString(record.cwd);
  if (cwd !== undefined && cwd !== state.cwd) {
    state.cwd = cwd;
    found.unshift({ kind: "session", id: asString(record.sessionId), cwd, version: asString(record.version) });
  }
  for (const entry of found) entry.time = asString(record.timestamp);
  return found;
}

function entriesByType(record: Json, state: Json): Entry[] {
  if (record.type === "user") return userEntries(record, state);
  if (record.type === "assistant") return replyEntries(record);
  return record.type === "tool_result" ? resultEntries(record) : systemEntries(record, state);
}

function userEntries(record: Json, state: Json): Entry[] {
  const sent = textOf(partsOf(record));
  if (record.subtype === "notification") return reportIn(sent);
  const isQueued = record.subtype === "mid_turn_user_message";
  if ((record.subtype !== undefined && !isQueued) || (record.provenance ?? "real_user") !== "real_user") return [];
  const text = ownText(sent, asString(asObject(record.systemPayload).displayText ?? state.command));
  state.command = undefined;
  if (isCommand(text)) return /\s/.test(text) ? [{ kind: "prompt", text, via: "command" }] : [];
  return text ? [{ kind: "prompt", text, via: isQueued ? "queued" : "typed" }] : [];
}

function reportIn(notification: string): Entry[] {
  const description = /<summary>Agent "(.*)" completed/.exec(notification)?.[1];
  const result = notification.split("<result>")[1]?.split("</result>")[0];
  if (description === undefined || result === undefined) return [];
  return [{ kind: "report", description: unescaped(description), text: unescaped(result) }];
}

function unescaped(xml: string): string {
  const characters: Record<string, string> = { lt: "<", gt: ">", quot: '"', apos: "'", amp: "&" };
  return xml.replace(/&(lt|gt|quot|apos|amp);/g, (entity, name: string) => characters[name] ?? entity);
}

function replyEntries(record: Json): Entry[] {
  const parts = partsOf(record).filter(({ thought }) => !thought);
  const found: Entry[] = [usageOf(record) ?? { kind: "unmeasured" }];
  const text = textOf(parts).trim();
  if (text) found.push({ kind: "answer", text });
  const calls = parts.flatMap(({ functionCall }) => (functionCall ? [asObject(functionCall)] : []));
  for (const { id, name, args } of calls) {
    found.push({ kind: "call", id: asString(id) ?? "", tool: toolCall(asString(name) ?? "", asObject(args)) });
    const plan = name === "exit_plan_mode" && asString(asObject(args).plan);
    if (plan) found.push({ kind: "plan", text: plan });
  }
  return calls.length === 0 && text ? [...found, { kind: "turn-end" }] : found;
}

function resultEntries(record: Json): Entry[] {
  const { status, resultDisplay } = asObject(record.toolCallResult);
  const results = partsOf(record).flatMap(({ functionResponse }): Entry[] => {
    const { id, name, response } = asObject(functionResponse);
    const { output, error } = asObject(response);
    if (typeof id !== "string") return [];
    const text = withoutBlocks(asString(output ?? error) ?? "");
    // A subagent in the background reports later, in a notification.
    const isLaunch = name === "agent" && text.startsWith("Background agent launched");
    const outcome = name === "run_shell_command" ? shellOutcome(text) : { output: isLaunch ? "" : text };
    return [{ kind: "result", id, ok: error === undefined && !outcome.exitCode, ...outcome }];
  });
  const choices = asArray(asObject(resultDisplay).answers).flatMap((choice): Entry[] => {
    const { question, answer } = asObject(choice);
    return typeof question === "string" && typeof answer === "string" ? [{ kind: "choice", question, answer }] : [];
  });
  return status === "cancelled" ? [...results, { kind: "turn-end" }] : [...results, ...choices];
}

function systemEntries(record: Json, state: Json): Entry[] {
  const { phase, sentToModel, rawCommand, uiEvent } = asObject(record.systemPayload);
  // The next message is this command's text, which is not the user's.
  if (record.subtype === "slash_command" && phase === "invocation")
    state.command = sentToModel ? rawCommand : undefined;
  if (record.subtype === "rewind") state.command = undefined;
  const event = asObject(uiEvent);
  // The requests of subagents, and those for a title or a suggestion, have ids of another form.
  if (event["event.name"] === "qwen-code.api_error" && /^[\w-]+#{8}\d+$/.test(asString(event.prompt_id) ?? ""))
    return [{ kind: "turn-end", error: asString(event.error_message) }];
  const compaction = compactionOf(record);
  return compaction ? [compaction] : [];
}
