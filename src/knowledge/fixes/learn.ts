/** Reads a session's transcript for fixes, continuing where the last hook stopped. Every agent's has the exit codes. */
import { peekObject } from "../../lib/files.ts";
import { redact } from "../../lib/redact.ts";
import { anyObject, listOf, oneOf, optional, record } from "../../lib/shape.ts";
import type { ToolCall } from "../../model/tool.ts";
import type { Cursor, Entry } from "../../model/transcript.ts";
import { follow } from "../../session/follow.ts";
import type { Session } from "../../session/session.ts";
import { readCall } from "../../shell/call.ts";
import { userHome } from "../../workspace/home.ts";
import { editAction } from "./actions.ts";
import { addAction, addRun, EPISODE, type Episode, type Found } from "./episodes.ts";
import { addFixes, type Fix } from "./store.ts";

/** The start of a longer command is enough to tell that it is a script. */
const MAX_COMMAND_LENGTH = 4000;
const MAX_WAITING_CALLS = 16;

const PROGRESS = record({ v: oneOf([1]), cursor: optional(anyObject), open: listOf(EPISODE), calls: anyObject });

export interface Watch {
  open: Episode[];
  /** The calls that have no result yet, by id. */
  calls: Record<string, ToolCall>;
}

/** Takes one entry of a transcript, and gives the fixes that it proves. */
export function watchEntry({ open, calls }: Watch, entry: Entry, cwd: string, home: string): Found[] {
  if (entry.kind === "call") {
    const { tool, id } = entry;
    if (tool.kind === "shell") calls[id] = { ...tool, command: tool.command.slice(0, MAX_COMMAND_LENGTH) };
    if (tool.kind === "write") calls[id] = { kind: "write", paths: tool.paths };
    // What a subagent does is not in this transcript.
    if (tool.kind === "delegate") addAction(open, { text: "a subagent's work", kind: "edit" });
  }
  const tool = entry.kind === "result" ? calls[entry.id] : undefined;
  if (entry.kind !== "result" || !tool) return [];
  delete calls[entry.id];
  if (tool.kind === "write" && entry.ok) for (const path of tool.paths) addAction(open, editAction(path));
  if (tool.kind !== "shell" || (entry.exitCode === undefined && !tool.background)) return [];
  const mayFail = entry.exitCode !== 0 || /[|;\n]/.test(tool.command);
  if (open.length === 0 && !mayFail) return [];
  // Before it is parsed: a word that has lost the text around it no longer looks like a secret.
  const command = redact(tool.command);
  return addRun(open, command, readCall({ ...tool, command }, cwd, home), entry);
}

function storable(calls: Watch["calls"]): Watch["calls"] {
  const latest = Object.entries(calls).slice(-MAX_WAITING_CALLS);
  return Object.fromEntries(
    latest.map(([id, tool]) => [id, tool.kind === "shell" ? { ...tool, command: redact(tool.command) } : tool]),
  );
}

/** Gives whether a later read could still find a fix for what has happened so far. */
export function learnFixes({ workspace, host }: Session, path: string, deadline: number): boolean {
  const { home, root, env } = workspace;
  const progressPath = home.cachePath("fix-progress", path);
  const stored = peekObject(progressPath);
  const progress = PROGRESS.is(stored) ? stored : PROGRESS.empty();
  let watch = { open: progress.open, calls: progress.calls as Watch["calls"] };
  const fixes: Fix[] = [];
  const { cursor, done } = follow(host, path, {
    from: progress.cursor as Cursor | undefined,
    deadline,
    restart() {
      watch = { open: [], calls: {} };
    },
    visit(entry) {
      for (const found of watchEntry(watch, entry, root, userHome(env))) {
        const time = Math.min(Date.parse(entry.time ?? "") || Infinity, Date.now());
        fixes.push({ ...found, worked_at: new Date(time).toISOString(), host: host.name });
      }
    },
  });
  addFixes(workspace, fixes);
  home.write(progressPath, JSON.stringify({ v: 1, cursor, open: watch.open, calls: storable(watch.calls) }));
  return !done || watch.open.length > 0;
}
