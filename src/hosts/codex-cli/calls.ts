/**
 * Pairs tool calls with their results. A rollout may tell of one call twice, as what the model sent and got back and as
 * what the host ran, and a long command ends in the answer to a later poll.
 */

import { asArray, asObject, asString, type Json, parseObject } from "../../lib/json.ts";
import type { ToolCall } from "../../model/tool.ts";
import type { Entry } from "../../model/transcript.ts";
import { patchCall } from "../shared/patch.ts";
import { scalarText, textOf } from "../shared/payload.ts";
import { type CommandResult, exitCodeOf, outcomeOf } from "./outputs.ts";
import { scriptCalls } from "./script.ts";
import { commandText, toolCall } from "./tools.ts";

const MAX_OPEN = 50;
const MAX_CLOSED = 4;

/** A call that waits for its result. */
interface OpenCall {
  id: string;
  kind: ToolCall["kind"] | "poll" | "question" | "script";
  /** The running command that this is, or that it polls. */
  process?: string;
  /** The script that made it. */
  script?: string;
}

function openCalls(state: Json): OpenCall[] {
  return asArray(state.open) as OpenCall[];
}

function open(state: Json, call: OpenCall): void {
  state.open = [...openCalls(state).slice(1 - MAX_OPEN), call];
}

function close(state: Json, id: string): OpenCall | undefined {
  const call = openCalls(state).find((each) => each.id === id);
  if (!call) return undefined;
  state.open = openCalls(state).filter((each) => each !== call);
  state.closed = [...asArray(state.closed).slice(1 - MAX_CLOSED), id];
  return call;
}

/** Older models send a patch as a command. */
function rolloutTool(name: string, input: Json): ToolCall {
  const tool = toolCall(name, input);
  if (tool.kind !== "shell" || !tool.command.includes("*** Begin Patch")) return tool;
  const patch = /^(?:cd ["']?([^\n&"']{1,500}?)["']? && )?apply_?patch\b/.exec(tool.command.trimStart());
  if (!patch) return tool;
  const text = Array.isArray(input.command) ? scalarText(input.command.at(-1)) : tool.command;
  return patchCall(text, patch[1] ?? asString(input.workdir));
}

function startCall(state: Json, id: string, name: string, input: Json, script?: string): Entry {
  const tool = rolloutTool(name, input);
  if (name === "write_stdin") open(state, { id, kind: "poll", process: scalarText(input.session_id), script });
  else open(state, { id, kind: name === "request_user_input" ? "question" : tool.kind, script });
  return { kind: "call", id, tool };
}

/** A call as the model sent it. */
export function callEntries(item: Json, state: Json): Entry[] {
  const id = asString(item.call_id) ?? asString(item.id) ?? "";
  if (item.type === "local_shell_call") return [startCall(state, id, "shell", asObject(item.action))];
  const namespace = asString(item.namespace);
  const name = `${namespace?.startsWith("mcp__") ? `${namespace.replace(/__$/, "")}__` : ""}${scalarText(item.name)}`;
  if (name === "exec") return scriptEntries(id, asString(item.input) ?? "", state);
  const input = typeof item.arguments === "string" ? parseObject(item.arguments) : { input: item.input };
  return [startCall(state, id, name, input ?? {})];
}

/** Edits always have a record of their own, and commands do in a paginated rollout. A plan never has. */
function scriptEntries(id: string, source: string, state: Json): Entry[] {
  const wanted = state.paginated ? ["update_plan"] : ["update_plan", "exec_command", "shell_command", "write_stdin"];
  const calls = wanted.some((name) => source.includes(name)) ? scriptCalls(source) : [];
  open(state, { id, kind: "script" });
  const inner = calls.flatMap(({ name, input: given }, index): Entry[] => {
    const input = asObject(given);
    if (!wanted.includes(name)) return [];
    if (name !== "update_plan") return [startCall(state, `${id}:${index}`, name, input, id)];
    return Array.isArray(input.plan) ? [{ kind: "call", id: `${id}:${index}`, tool: toolCall(name, input) }] : [];
  });
  return [{ kind: "call", id, tool: { kind: "other", name: "exec" } }, ...inner];
}

/** A result as the model got it. */
export function outputEntries(item: Json, state: Json): Entry[] {
  const call = close(state, asString(item.call_id) ?? "");
  if (!call) return [];
  const { id, kind } = call;
  const text = textOf(asObject(item.output).content ?? item.output);
  if (kind === "shell" || kind === "write" || kind === "poll") return endCall(state, call, outcomeOf(text));
  // Starting a subagent yields only its id; its report comes later.
  const ended: Entry = { kind: "result", id, ok: true, output: "" };
  if (kind === "script") return [...scriptResults(id, item.output, state), ended];
  return kind === "question" ? [ended, ...choicesIn(text)] : [ended];
}

/** A script prints what it likes, so results count only when there is one for each of its commands. */
function scriptResults(script: string, output: unknown, state: Json): Entry[] {
  const calls = openCalls(state).filter((call) => call.script === script);
  if (calls.length === 0) return [];
  const printed = asArray(output).map((part) => asString(asObject(part).text) ?? "");
  const outcomes = (typeof output === "string" ? output.split("\n") : printed.slice(1))
    .map(outcomeOf)
    .filter(({ exitCode, process }) => exitCode !== undefined || process !== undefined);
  return calls.flatMap((call, index) => {
    close(state, call.id);
    const outcome = outcomes.length === calls.length ? outcomes[index] : undefined;
    return outcome ? endCall(state, call, outcome) : { kind: "result", id: call.id, ok: true, output: "" };
  });
}

function endCall(
  state: Json,
  { id, kind, process: polled }: OpenCall,
  { output, exitCode, process }: CommandResult,
): Entry[] {
  if (kind === "poll") {
    const ended: Entry = { kind: "result", id, ok: true, output: "" };
    const running = openCalls(state).findLast((call) => call.kind === "shell" && call.process === polled);
    if (!running || exitCode === undefined) return [ended];
    close(state, running.id);
    return [ended, { kind: "result", id: running.id, ok: exitCode === 0, exitCode, output }];
  }
  if (kind === "shell" && process !== undefined) {
    open(state, { id, kind, process });
    return [];
  }
  const ok = exitCode === 0 || (kind === "write" && output.startsWith("Success"));
  return [{ kind: "result", id, ok, exitCode, output }];
}

function choicesIn(text: string): Entry[] {
  return Object.entries(asObject(parseObject(text)?.answers)).map(([question, given]) => ({
    kind: "choice",
    question: question.replaceAll("_", " "),
    answer: asArray(asObject(given).answers).map(scalarText).join("; "),
  }));
}

function ranEntries(run: Json, state: Json, tool: ToolCall, result: CommandResult & { ok: boolean }): Entry[] {
  const id = asString(run.call_id) ?? asString(run.id) ?? "";
  const ended: Entry = { kind: "result", id, ...result };
  if (close(state, id)) return [ended];
  return asArray(state.closed).includes(id) ? [] : [{ kind: "call", id, tool }, ended];
}

/** Newer versions write a folder as a URL. `node:url` would cost every hook its load. */
function folderOf(cwd: string | undefined): string | undefined {
  try {
    return cwd?.startsWith("file:") ? decodeURIComponent(new URL(cwd).pathname).replace(/^\/(?=\w:)/, "") : cwd;
  } catch {
    return undefined;
  }
}

/** A command as the host ran it. */
export function commandEntries(run: Json, state: Json): Entry[] {
  const exitCode = run.status === "declined" ? undefined : exitCodeOf(run.exit_code);
  const output = asString(run.aggregated_output) ?? asString(run.stderr) ?? asString(run.stdout) ?? "";
  const tool: ToolCall = { kind: "shell", command: commandText(run.command), folder: folderOf(asString(run.cwd)) };
  return ranEntries(run, state, tool, { ok: exitCode === 0, exitCode, output });
}

/** A patch as the host applied it. */
export function changeEntries(run: Json, state: Json): Entry[] {
  const paths = Object.entries(asObject(run.changes)).flatMap(([path, change]) => {
    const moved = asString(asObject(change).move_path);
    return moved ? [path, moved] : [path];
  });
  const ok = run.success === true || run.status === "completed";
  return ranEntries(run, state, { kind: "write", paths }, { ok, output: asString(run.stderr) ?? "" });
}
