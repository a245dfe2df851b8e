/** A transcript's tool calls and their results. */
import { asCount, asObject, asString, type Json } from "../../lib/json.ts";
import type { Entry } from "../../model/transcript.ts";
import type { Surroundings } from "../shared/jsonl.ts";
import { changesTodos } from "./todos.ts";
import { bareResult, shellResult, toolCall } from "./tools.ts";

const MAX_REMEMBERED = 20;
const BACKGROUND_AGENT = /^Agent started in background with agent_id: ([\w-]+)/;
const AGENT_REPORT = /^Agent [^\n]*agent_id: [^\n]*description: ([^\n]*), elapsed: [^\n]*\n\n(?:\[Turn \d+\]\n)?/;
const SHELL_READER = /^read_(?:bash|powershell)$/;

/** The state keeps where records are, and none of their text. */
function remember(state: Json, table: "calls" | "shells", key: string, position: number): void {
  const kept = Object.entries(asObject(state[table])).slice(1 - MAX_REMEMBERED);
  // The prefix keeps a numeric key in its order of arrival.
  state[table] = Object.fromEntries([...kept, [`#${key}`, position]]);
}

function take(state: Json, table: "calls" | "shells", key: string | undefined): number | undefined {
  const { [`#${key}`]: position, ...rest } = asObject(state[table]);
  state[table] = rest;
  return asCount(position);
}

export function callEntries(
  { toolCallId, toolName, arguments: args }: Json,
  state: Json,
  around: Surroundings,
): Entry[] {
  const [id, name] = [asString(toolCallId) ?? "", asString(toolName) ?? ""];
  const tool = toolCall(name, args);
  if (tool.kind === "shell" || name === "sql" || name === "read_agent" || SHELL_READER.test(name))
    remember(state, "calls", id, around.position);
  return [{ kind: "call", id, tool }];
}

export function resultEntries(data: Json, state: Json, { recordAt }: Surroundings): Entry[] {
  const id = asString(data.toolCallId) ?? "";
  const ok = data.success === true;
  const text = bareResult(asString(asObject(data.result).content) ?? asString(asObject(data.error).message) ?? "");
  const result: Entry = { kind: "result", id, ok, output: BACKGROUND_AGENT.test(text) ? "" : text };
  const calledAt = take(state, "calls", id);
  if (calledAt === undefined || !ok) return [result];

  const { toolName, arguments: args } = asObject(recordAt(calledAt).data);
  if (toolName === "sql") {
    // The reader fills the list in.
    const todos: Entry = { kind: "call", id: `${id}-todos`, tool: { kind: "todos", todos: [] } };
    return changesTodos(asString(asObject(args).query) ?? "") ? [result, todos] : [result];
  }
  if (toolName === "read_agent") {
    const [heading, description = ""] = AGENT_REPORT.exec(text) ?? [];
    return heading ? [result, { kind: "report", description, text: text.slice(heading.length) }] : [result];
  }
  const { output, shellId, exitCode } = shellResult(text);
  const ending = { kind: "result", ok: !exitCode, exitCode, output } as const;
  if (!SHELL_READER.test(String(toolName))) {
    if (shellId !== undefined && exitCode === undefined) remember(state, "shells", shellId, calledAt);
    return [{ ...ending, id }];
  }
  // A command that outlasted its call ends in a later read of its shell.
  const startedAt = exitCode === undefined ? undefined : take(state, "shells", shellId);
  if (startedAt === undefined) return [result];
  const started = asObject(recordAt(startedAt).data);
  const tool = toolCall(String(started.toolName), { command: asObject(started.arguments).command });
  return [
    { kind: "call", id, tool },
    { ...ending, id },
  ];
}
