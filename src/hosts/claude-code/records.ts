/** What one parsed record of a transcript says. */
import { asArray, asCount, asObject, asString, type Json } from "../../lib/json.ts";
import type { Entry, Usage } from "../../model/transcript.ts";
import { textOf } from "../shared/payload.ts";
import { confirmTask, createdTask, updatedTask } from "./tasks.ts";
import { toolCall } from "./tools.ts";
import { userTextEntries } from "./user-text.ts";

export const REFUSED = "The user doesn't want to proceed with this tool use";
const REFUSAL_FEEDBACK = "the user said:\n";
/** The model name on replies that the host made up itself. */
const SYNTHETIC = "<synthetic>";

export function contextTokens(usage: Json): number {
  const parts = [usage.input_tokens, usage.cache_creation_input_tokens, usage.cache_read_input_tokens];
  return parts.reduce((sum: number, part) => sum + (asCount(part) ?? 0), 0);
}

/** A reply that called an advisor, or was compacted on the server, sums several requests. Its last own one is the fill. */
function lastRequest(usage: Json): Json {
  const own = asArray(usage.iterations).findLast((each) => asObject(each).type === "message");
  return contextTokens(asObject(own)) > 0 ? asObject(own) : usage;
}

/** Undefined for a reply that the host made up. */
export function usageOf(record: Json): Usage | "unmeasured" | undefined {
  const message = asObject(record.message);
  if (message.model === SYNTHETIC) return undefined;
  const usage = lastRequest(asObject(message.usage));
  const tokens = contextTokens(usage);
  if (tokens === 0) return "unmeasured";
  const replied = asString(message.model);
  const requested = asString(record.requestedModel);
  return {
    kind: "usage",
    tokens,
    uncached: asCount(usage.input_tokens),
    output: asCount(usage.output_tokens),
    // The host sizes its window by the name that it asked for, whatever a provider answers.
    model: requested && !replied?.startsWith(requested) ? requested : replied,
  };
}

export function isBoundary(record: Json): boolean {
  return record.type === "system" && record.subtype === "compact_boundary";
}

export function recordEntries(record: Json, state: Json): Entry[] {
  if (record.type === "assistant") return assistantEntries(record, state);
  if (record.type === "user") return userEntries(record, state);
  if (isBoundary(record)) {
    const { trigger, preTokens } = asObject(record.compactMetadata);
    return [{ kind: "compaction", trigger: asString(trigger), tokensBefore: asCount(preTokens) }];
  }
  const attachment = asObject(record.attachment);
  if (attachment.type !== "queued_command") return [];
  const queued = userTextEntries(textOf(attachment.prompt), "queued");
  return (attachment.commandMode ?? "prompt") === "prompt" && isHuman(attachment) ? queued : queued.filter(isNotPrompt);
}

function isHuman(record: Json): boolean {
  return !record.isMeta && !record.isCompactSummary && (asObject(record.origin).kind ?? "human") === "human";
}

function isNotPrompt(entry: Entry): boolean {
  return entry.kind !== "prompt";
}

function assistantEntries(record: Json, state: Json): Entry[] {
  const message = asObject(record.message);
  if (message.model === SYNTHETIC)
    return [{ kind: "turn-end", error: record.isApiErrorMessage ? textOf(message.content) : undefined }];
  const usage = usageOf(record);
  const found: Entry[] = usage === "unmeasured" ? [{ kind: usage }] : usage ? [usage] : [];
  const text = textOf(message.content);
  if (text) found.push({ kind: "answer", text });
  for (const block of asArray(message.content).map(asObject)) {
    if (block.type !== "tool_use") continue;
    const id = asString(block.id) ?? "";
    const input = asObject(block.input);
    const tool = toolCall(asString(block.name) ?? "", input);
    // The shell keeps its folder from one call to the next.
    if (tool.kind === "shell") tool.folder = asString(record.cwd);
    found.push({ kind: "call", id, tool });
    if (block.name === "ExitPlanMode" && typeof input.plan === "string") found.push({ kind: "plan", text: input.plan });
    if (block.name === "TaskCreate") found.push(createdTask(state, id, input));
    if (block.name === "TaskUpdate") found.push(updatedTask(state, input));
  }
  return found;
}

function userEntries(record: Json, state: Json): Entry[] {
  const { content } = asObject(record.message);
  const results = asArray(content)
    .map(asObject)
    .filter((block) => block.type === "tool_result");
  const typed = userTextEntries(textOf(content), results.length > 0 ? "feedback" : "typed");
  return [
    ...results.flatMap((block) => resultEntries(block, asObject(record.toolUseResult), state)),
    ...(isHuman(record) ? typed : typed.filter(isNotPrompt)),
  ];
}

function resultEntries(block: Json, detail: Json, state: Json): Entry[] {
  const id = asString(block.tool_use_id) ?? "";
  const output = textOf(block.content);
  if (state.creating) confirmTask(state, id, asString(asObject(detail.task).id) ?? /^Task #(\w+)/.exec(output)?.[1]);
  if (block.is_error) {
    const code = /^(?:Error: )?Exit code (\d+)\n?/.exec(output);
    const found: Entry[] = [
      {
        kind: "result",
        id,
        ok: false,
        exitCode: code ? Number(code[1]) : undefined,
        output: output.slice(code?.[0].length),
      },
    ];
    const feedback = output.startsWith(REFUSED) ? output.split(REFUSAL_FEEDBACK)[1] : undefined;
    return feedback ? [...found, ...userTextEntries(feedback, "feedback")] : found;
  }
  // Something sent to the background has no outcome yet.
  const pending =
    detail.isAsync ||
    detail.backgroundTaskId ||
    output.startsWith("Command running in background") ||
    detail.interrupted ||
    detail.status === "teammate_spawned";
  const choices = Object.entries(asObject(detail.answers)).map(
    ([question, answer]): Entry => ({
      kind: "choice",
      question,
      answer: [answer]
        .flat()
        .filter((part) => typeof part !== "object")
        .join(", "),
    }),
  );
  return [
    { kind: "result", id, ok: true, exitCode: pending ? undefined : 0, output: pending ? "" : output },
    ...choices,
  ];
}
