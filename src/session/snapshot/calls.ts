/** Folds tool calls and their results: files, commands, todos and subagents' reports. */

import { excerpt } from "../../lib/excerpt.ts";
import { clip } from "../../lib/text.ts";
import type { Todo, ToolCall } from "../../model/tool.ts";
import type { Entry } from "../../model/transcript.ts";
import { addEdits, addReads } from "./files.ts";
import { KEPT, LENGTH } from "./limits.ts";
import { gistOf, plainProse, redactedStart } from "./prose.ts";
import { addRun, addUnfinishedRun } from "./runs.ts";
import { pushCapped, type Snapshot } from "./snapshot.ts";
import type { Fold } from "./stored.ts";

export function cleanTodos(todos: Todo[]): Todo[] {
  return todos
    .slice(0, KEPT.todos)
    .map(({ text, status }) => ({ text: excerpt(text, LENGTH.todo), status: excerpt(status, 20) }));
}

export function addReport(snapshot: Snapshot, description: string, text: string): void {
  // One that was cut off ends on what it was about to do.
  if (/^API Error:|^.{0,200}:$/.test(text)) return;
  const result = clip(plainProse(gistOf(text), LENGTH.answer, snapshot.cwd), LENGTH.outcome);
  if (result) pushCapped(snapshot.subagents, { description: excerpt(description, 80), result }, KEPT.subagents);
}

export function addCall(fold: Fold, id: string, tool: ToolCall): void {
  const waits = (cleaned: Fold["calls"][number]["tool"]): void =>
    pushCapped(fold.calls, { id, tool: cleaned }, KEPT.calls);
  if (tool.kind === "todos") setTodos(fold, cleanTodos(tool.todos));
  else if (tool.kind === "write" || tool.kind === "read")
    waits({ kind: tool.kind, paths: tool.paths.map((path) => redactedStart(path, LENGTH.path)) });
  else if (tool.kind === "shell") {
    const folder = tool.folder && redactedStart(tool.folder, LENGTH.path);
    const call = { kind: tool.kind, command: redactedStart(tool.command, LENGTH.command), folder, syntax: tool.syntax };
    if (tool.background) addUnfinishedRun(fold, call);
    else waits(call);
  } else if (tool.kind === "delegate") waits({ kind: "delegate", description: excerpt(tool.description, 80) });
}

export function addResult(fold: Fold, result: Extract<Entry, { kind: "result" }>): void {
  const { snapshot, calls } = fold;
  const index = calls.findLastIndex((call) => call.id === result.id);
  const tool = index === -1 ? undefined : calls.splice(index, 1)[0]?.tool;
  if (tool?.kind === "shell" && result.exitCode !== undefined) addRun(fold, tool, result);
  else if (tool?.kind === "shell" && result.ok) addUnfinishedRun(fold, tool);
  else if (tool?.kind === "delegate" && result.ok) addReport(snapshot, tool.description, result.output);
  else if (tool?.kind === "write" && result.ok) addEdits(fold, tool.paths);
  else if (tool?.kind === "read" && result.ok) addReads(snapshot, tool.paths);
}

export function changeTask(fold: Fold, id: string, change: Partial<Todo>): void {
  const known = fold.tasks.find((task) => task.id === id);
  const text = change.text ?? known?.text;
  const [todo] = text === undefined ? [] : cleanTodos([{ text, status: change.status ?? known?.status ?? "pending" }]);
  if (!todo) return;
  if (known) Object.assign(known, todo);
  else pushCapped(fold.tasks, { id, ...todo }, KEPT.todos);
  const kept = fold.tasks.filter(({ status }) => status !== "deleted");
  setTodos(
    fold,
    kept.map(({ text, status }) => ({ text, status })),
  );
}

function setTodos({ snapshot }: Fold, todos: Todo[]): void {
  snapshot.todos = todos;
  snapshot.todos_predate_goal = false;
}
