/** A project's fixes, in one small file that the post-tool hook can read. */
import { UserError } from "../../lib/errors.ts";
import { listDir, peekObject, statOf } from "../../lib/files.ts";
import { REDACTION_VERSION, redact } from "../../lib/redact.ts";
import { type Infer, listOf, number, record, tableOf, text } from "../../lib/shape.ts";
import { projectKeys } from "../../workspace/project-identity.ts";
import { expiredBefore } from "../../workspace/retention.ts";
import type { Workspace } from "../../workspace/workspace.ts";

const VERSION = 1;
const MAX_FIXES = 100;

const FIX = record({
  /** Made from the failure's line, so a newer fix for the same failure takes the older one's place. */
  id: text,
  failure: text,
  command: text,
  /** Commands, or "edited FILE", in order. */
  steps: listOf(text),
  /** ISO 8601. */
  worked_at: text,
  host: text,
});
export type Fix = Infer<typeof FIX>;

/** `forgotten` has the time at which each id was forgotten, so that an old transcript cannot bring it back. */
const FILE = record({ v: number, redaction: number, fixes: listOf(FIX), forgotten: tableOf(text) });
type Fixes = Pick<Infer<typeof FILE>, "fixes" | "forgotten">;

/** One for each name that the project answers to, the current one first. */
function filesOf(workspace: Workspace): string[] {
  return projectKeys(workspace).map((key) => workspace.home.pathFor("fixes", key, ".json"));
}

function redacted(fix: Fix): Fix {
  return { ...fix, failure: redact(fix.failure), command: redact(fix.command), steps: fix.steps.map(redact) };
}

/** A damaged file counts as empty: fixes are learned again. */
function readFile(path: string): Fixes {
  const stored = peekObject(path);
  if (Number(stored?.v) > VERSION) throw new UserError(`${path} is from a newer tidemark. Upgrade this one.`);
  if (!FILE.is(stored)) return FILE.empty();
  return stored.redaction < REDACTION_VERSION ? { ...stored, fixes: stored.fixes.map(redacted) } : stored;
}

function cutOff(workspace: Workspace): number {
  return expiredBefore(workspace, workspace.config["fixes.retention_days"]);
}

/** The newest fix for each failure, newest first, without those that have expired or were forgotten. */
function current(workspace: Workspace, parts: Fixes[]): Fixes {
  const oldest = cutOff(workspace);
  const isFresh = (time: string): boolean => Date.parse(time) >= oldest;
  const forgotten = Object.fromEntries(
    parts.flatMap((part) => Object.entries(part.forgotten)).filter(([, time]) => isFresh(time)),
  );
  const fixes = parts
    .flatMap((part) => part.fixes)
    .filter(({ id, worked_at }) => isFresh(worked_at) && worked_at > (forgotten[id] ?? ""))
    .sort((a, b) => b.worked_at.localeCompare(a.worked_at))
    .filter((fix, at, all) => all.findIndex(({ id }) => id === fix.id) === at);
  return { fixes: fixes.slice(0, MAX_FIXES), forgotten };
}

export function listFixes(workspace: Workspace): Fix[] {
  if (!statOf(workspace.home.path("fixes"))) return [];
  const parts = filesOf(workspace).map(readFile);
  return parts.some(({ fixes }) => fixes.length > 0) ? current(workspace, parts).fixes : [];
}

function change(workspace: Workspace, added: Fixes): void {
  const { home } = workspace;
  const [path = "", ...former] = filesOf(workspace);
  if (home.readOnly) return;
  home.withEditLock(path, () => {
    const fixes = current(workspace, [...[path, ...former].map(readFile), added]);
    home.write(path, JSON.stringify({ v: VERSION, redaction: REDACTION_VERSION, ...fixes }));
    for (const file of former) home.remove(file);
  });
}

export function addFixes(workspace: Workspace, fixes: Fix[]): void {
  if (fixes.length > 0) change(workspace, { fixes, forgotten: {} });
}

export function forgetFixes(workspace: Workspace, ids: string[]): void {
  const now = new Date().toISOString();
  change(workspace, { fixes: [], forgotten: Object.fromEntries(ids.map((id) => [id, now])) });
}

/** Removes the files of any project in which all has expired. */
export function removeExpiredFixes(workspace: Workspace): void {
  const { home } = workspace;
  for (const { name } of listDir(home.path("fixes"))) {
    const path = home.path("fixes", name);
    if ((statOf(path)?.mtimeMs ?? Infinity) < cutOff(workspace)) home.remove(path);
  }
}
