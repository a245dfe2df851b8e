/** Turns the host's messages and their parts into neutral entries. */
import { asArray, asCount, asObject, asString, type Json } from "../../lib/json.ts";
import type { Entry, Usage } from "../../model/transcript.ts";
import { scalarText } from "../shared/payload.ts";
import { withoutWrappers } from "../shared/wrappers.ts";
import { toolCall } from "./tools.ts";

export const REFUSED = "The user rejected";
const REFUSAL_FEEDBACK = "with the following feedback: ";

/** An entry, and a key that stays the same while its message is still being written. */
export type Keyed = [key: string, entry: Entry];

export interface Part {
  id: string;
  data: Json;
}

export function isFinished(info: Json): boolean {
  return asObject(info.time).completed !== undefined;
}

/** A summary's own usage is that of the request for it, and says nothing of the new context. */
export function fillOf(info: Json): Usage | "compacted" | "unmeasured" | undefined {
  if (info.role !== "assistant") return undefined;
  if (info.summary === true) return info.finish !== undefined && !info.error ? "compacted" : undefined;
  const { total, input, output, cache } = asObject(info.tokens);
  const { read, write } = asObject(cache);
  const tokens = asCount(total) || [input, output, read, write].reduce((sum: number, n) => sum + (asCount(n) ?? 0), 0);
  if (tokens === 0) return info.finish !== undefined && !info.error ? "unmeasured" : undefined;
  return { kind: "usage", tokens, uncached: asCount(input), output: asCount(output), model: asString(info.modelID) };
}

/** Synthetic parts are the host's and plugins' own, ours among them. */
export function promptEntries(id: string, parts: Part[]): Keyed[] {
  const typed = parts.filter(({ data }) => data.type === "text" && !data.synthetic && !data.ignored);
  const text = withoutWrappers(unquoted(typed.flatMap(({ data }) => asString(data.text) ?? []).join("\n")));
  return text === "" ? [] : [[id, { kind: "prompt", text, via: "typed" }]];
}

/** `opencode run` wraps an argument that has a space in quotes. */
function unquoted(text: string): string {
  const inner = text.slice(1, -1);
  const wrapped = text.startsWith('"') && text.endsWith('"') && !inner.replaceAll('\\"', "").includes('"');
  return wrapped ? inner.replaceAll('\\"', '"') : text;
}

export function replyEntries(id: string, info: Json, parts: Part[], settled: boolean): Keyed[] {
  const fill = fillOf(info);
  if (fill === "compacted") return [[id, { kind: "compaction", tokensBefore: asCount(asObject(info.tokens).total) }]];
  const found: Keyed[] = fill ? [[id, fill === "unmeasured" ? { kind: fill } : fill]] : [];
  for (const part of info.summary === true ? [] : parts) {
    const { type, text, time, synthetic } = part.data;
    const isWritten = settled || asObject(time).end !== undefined;
    if (type === "tool") found.push(...toolEntries(part));
    else if (type === "text" && typeof text === "string" && !synthetic && isWritten)
      found.push([part.id, { kind: "answer", text }]);
  }
  if (info.error) found.push([`${id}/end`, { kind: "turn-end", error: errorText(asObject(info.error)) }]);
  else if (info.finish === "stop" && info.summary !== true && !parts.some(({ data }) => data.type === "tool"))
    found.push([`${id}/end`, { kind: "turn-end" }]);
  return found;
}

function errorText({ name, data }: Json): string | undefined {
  return name === "MessageAbortedError" ? undefined : (asString(asObject(data).message) ?? asString(name));
}

function toolEntries({ id, data }: Part): Keyed[] {
  const state = asObject(data.state);
  // Its arguments are still arriving.
  if (state.status === "pending") return [];
  const input = asObject(state.input);
  const tool = toolCall(asString(data.tool) ?? "", input);
  if (tool.kind === "shell") tool.folder ??= asString(input.workdir);
  const call: Keyed = [id, { kind: "call", id, tool }];
  return [call, ...outcomeEntries(id, data.tool, state).map((entry, index): Keyed => [`${id}/${index}`, entry])];
}

/** The plugin notes where the tool's own text ends and ours starts. */
function ownText(text: unknown, metadata: Json): string {
  return (asString(text) ?? "").slice(0, asCount(metadata.tidemark_from));
}

function outcomeEntries(id: string, tool: unknown, state: Json): Entry[] {
  const metadata = asObject(state.metadata);
  if (state.status === "error") {
    const output = ownText(state.error, metadata);
    const result: Entry = { kind: "result", id, ok: false, output };
    const feedback = output.startsWith(REFUSED) ? output.split(REFUSAL_FEEDBACK)[1] : undefined;
    return feedback ? [result, { kind: "prompt", text: feedback, via: "feedback" }] : [result];
  }
  if (state.status !== "completed") return [];
  const output = ownText(state.output, metadata);
  if (tool === "bash") {
    const exitCode = asCount(metadata.exit);
    return [{ kind: "result", id, ok: exitCode === 0, exitCode, output }];
  }
  const report = tool === "task" ? output.split("<task_result>")[1]?.split("</task_result>")[0] : undefined;
  const result: Entry = { kind: "result", id, ok: true, output: report?.trim() ?? output };
  return tool === "question" ? [result, ...choices(asObject(state.input), metadata)] : [result];
}

function choices(input: Json, metadata: Json): Entry[] {
  return asArray(input.questions).flatMap((asked, index): Entry[] => {
    const question = asString(asObject(asked).question);
    const answer = asArray(asArray(metadata.answers)[index]).map(scalarText).join(", ");
    return question && answer ? [{ kind: "choice", question, answer }] : [];
  });
}
