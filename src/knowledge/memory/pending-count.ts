/** How many proposals wait, kept beside the database for readers that may not open it. */
import { join } from "node:path";
import { peekText, removeFile, writeAtomic } from "../../lib/files.ts";
import { asCount, asObject, parseObject } from "../../lib/json.ts";
import { projectKeys } from "../../workspace/project-identity.ts";
import type { Workspace } from "../../workspace/workspace.ts";

/** Stands for the proposals that belong to no one project. */
export const EVERY_PROJECT = "";

function countsPath(home: string): string {
  return join(home, "memory-pending.json");
}

/** The proposals that `memory review` would show here. With none anywhere it costs one `stat`. */
export function readPendingCount(workspace: Pick<Workspace, "home" | "root">, keys?: string[]): number {
  const text = peekText(countsPath(workspace.home));
  if (text === undefined) return 0;
  const counts = asObject(parseObject(text)?.counts);
  return [EVERY_PROJECT, ...(keys ?? projectKeys(workspace))].reduce(
    (sum, key) => sum + (asCount(counts[key]) ?? 0),
    0,
  );
}

export function writePendingCounts(home: string, counts: Record<string, number>): void {
  const path = countsPath(home);
  const text = JSON.stringify({ v: 1, counts });
  if (Object.keys(counts).length === 0) removeFile(path);
  else if (peekText(path) !== text) writeAtomic(path, text);
}
