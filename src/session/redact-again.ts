/** Puts the files that an earlier release stored through today's redaction rules. The databases do that for themselves. */
import { utimesSync } from "node:fs";
import { join } from "node:path";
import { listDir, peekObject, peekText, statOf } from "../lib/files.ts";
import { asString, isObject, type Json, parseObject } from "../lib/json.ts";
import { REDACTION_VERSION, redact } from "../lib/redact.ts";
import type { Home } from "../workspace/home.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { listCheckpoints } from "./checkpoints.ts";

const MAX_FILE_BYTES = 64 * 1024 * 1024;
const CLOCK_TICK_MS = 20;

/** Fields that name something which is opened again. */
const REFERENCES = new Set(["root", "transcript", "path", "session", "id"]);

/** A block that was told has its tags escaped. */
const ESCAPED_PRIVATE = /&lt;(?=\/?private>)/gi;

function redacted(value: unknown, field = ""): unknown {
  if (typeof value === "string") return REFERENCES.has(field) ? value : redact(value.replace(ESCAPED_PRIVATE, "<"));
  if (Array.isArray(value)) return value.map((item) => redacted(item));
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([name, inner]) => [name, redacted(inner, name)]));
}

/** A journal's summary says up to which byte it holds, so that offset moves with the lines before it. */
function redactedLines(text: string, visit: (record: Json) => void): string {
  const moved = new Map<unknown, number>();
  let [before, after] = [0, 0];
  const lines = text.split("\n").map((line) => {
    moved.set(before, after);
    const record = parseObject(line);
    if (record) visit(record);
    const offset = record?.k === "state" && moved.has(record.upto) ? { upto: moved.get(record.upto) } : {};
    const clean = record ? JSON.stringify(redacted({ ...record, ...offset })) : redact(line);
    before += Buffer.byteLength(line) + 1;
    after += Buffer.byteLength(clean) + 1;
    return clean;
  });
  return lines.join("\n");
}

function redactedDocument(text: string): string {
  const stored = parseObject(text);
  if (!stored) return redact(text);
  const clean = redacted(stored);
  return JSON.stringify(clean) === JSON.stringify(stored) ? text : `${JSON.stringify(clean, null, 2)}\n`;
}

/** A file with nothing to hide is not touched, and any other keeps its time, by which it expires. */
function rewrite(home: Home, path: string, change: (text: string) => string): void {
  for (let stats = statOf(path); stats?.isFile(); stats = statOf(path)) {
    const text = peekText(path, MAX_FILE_BYTES) ?? "";
    const clean = change(text);
    if (clean === text) return;
    // A hook has appended meanwhile.
    if (statOf(path)?.size !== stats.size) continue;
    home.write(path, clean, { durable: true });
    utimesSync(path, stats.atime, stats.mtime);
    return;
  }
}

function redactCheckpoints(workspace: Workspace): void {
  for (const { path } of listCheckpoints(workspace)) rewrite(workspace.home, path, redactedDocument);
}

function filesIn(folder: string): string[] {
  return listDir(folder).flatMap((entry) =>
    entry.isDirectory() ? filesIn(join(folder, entry.name)) : join(folder, entry.name),
  );
}

/** Stops at the deadline, and carries on from there the next time. */
export function redactStoredAgain(workspace: Workspace, deadline: number): void {
  const { home } = workspace;
  const progress = peekObject(home.path("redacted"));
  const isStarted = Number(progress?.rules) >= REDACTION_VERSION;
  const doneUpTo = isStarted ? asString(progress?.upTo) : "";
  if (doneUpTo === undefined || home.readOnly) return;
  for (const path of isStarted ? [] : filesIn(home.path("cache"))) {
    // What this very process has cached is up to date.
    if ((statOf(path)?.mtimeMs ?? 0) < performance.timeOrigin - CLOCK_TICK_MS) home.remove(path);
  }

  // Checkpoints lie in repositories, which the journals name.
  const roots = new Set<string>();
  const visit = ({ k, root }: Json): void => {
    if (k !== "open" || typeof root !== "string" || roots.has(root)) return;
    roots.add(root);
    redactCheckpoints({ ...workspace, root, inGit: statOf(join(root, ".git")) !== undefined });
  };
  visit({ k: "open", root: workspace.root });
  const logs = [home.path("log"), `${home.path("log")}.1`];
  const files = [...filesIn(home.path("sessions")), ...filesIn(home.path("checkpoints")), ...logs].sort();
  const stoppedAt = files.find((path) => {
    if (path <= doneUpTo) return false;
    rewrite(home, path, path.endsWith(".json") ? redactedDocument : (text) => redactedLines(text, visit));
    return Date.now() > deadline;
  });
  home.write(home.path("redacted"), JSON.stringify({ v: 1, rules: REDACTION_VERSION, upTo: stoppedAt }));
}
