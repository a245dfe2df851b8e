/** How often each guard has fired: a byte appended to its own file, so that no count is lost and none needs reading. */
import { appendFileSync, utimesSync } from "node:fs";
import { dirname } from "node:path";
import { makePrivateDir, statOf } from "../../lib/files.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { Guard } from "./guard.ts";

const MAX_RESTORED_COUNT = 1_000_000;

export interface Tally {
  refusals: number;
  warnings: number;
  /** When it last did either. */
  last_fired: string | null;
}

export type Counted = Pick<Guard, "id" | "scope" | "action">;

function tallyFile({ home, root }: Workspace, { scope, id }: Counted, action: Guard["action"]): string {
  return home.pathFor("guardTallies", `${scope === "team" ? root : scope} ${id}`, `.${action}`);
}

export function countFiring(workspace: Workspace, guard: Counted): void {
  if (workspace.home.readOnly) return;
  const path = tallyFile(workspace, guard, guard.action);
  makePrivateDir(dirname(path));
  if (statOf(path)?.isFile() ?? true) appendFileSync(path, ".", { mode: 0o600 });
}

export function tallyOf(workspace: Workspace, guard: Guard): Tally {
  const refused = statOf(tallyFile(workspace, guard, "refuse"));
  const warned = statOf(tallyFile(workspace, guard, "warn"));
  const last = Math.max(refused?.mtimeMs ?? 0, warned?.mtimeMs ?? 0);
  return {
    refusals: refused?.size ?? 0,
    warnings: warned?.size ?? 0,
    last_fired: last > 0 ? new Date(last).toISOString() : null,
  };
}

/** Puts back the counts of a guard that was removed. */
export function setTally(workspace: Workspace, guard: Guard, { refusals, warnings, last_fired }: Tally): void {
  clearTally(workspace, guard);
  const fired = new Date(last_fired ?? Date.now());
  for (const [action, count] of [
    ["refuse", refusals],
    ["warn", warnings],
  ] as const) {
    if (count <= 0 || workspace.home.readOnly) continue;
    const path = tallyFile(workspace, guard, action);
    workspace.home.write(path, ".".repeat(Math.min(count, MAX_RESTORED_COUNT)));
    if (!Number.isNaN(fired.getTime())) utimesSync(path, fired, fired);
  }
}

export function clearTally(workspace: Workspace, guard: Guard): void {
  workspace.home.remove(tallyFile(workspace, guard, "refuse"));
  workspace.home.remove(tallyFile(workspace, guard, "warn"));
}
