/** How many proposals wait, kept beside the database for readers that may not open it. */

import { peekText } from "../../lib/files.ts";
import { asCount, asObject, parseObject } from "../../lib/json.ts";
import type { Home } from "../../workspace/home.ts";
import { projectKeys } from "../../workspace/project-identity.ts";
import type { Workspace } from "../../workspace/workspace.ts";

/** Stands for the proposals that belong to no one project. */
export const EVERY_PROJECT = "";

/** The proposals that `memory review` would show here. With none anywhere it costs one `stat`. */
export function readPendingCount(workspace: Pick<Workspace, "home" | "root">, keys?: string[]): number {
  const text = peekText(workspace.home.path("memoryPending"));
  if (text === undefined) return 0;
  const counts = asObject(parseObject(text)?.counts);
  return [EVERY_PROJECT, ...(keys ?? projectKeys(workspace))].reduce(
    (sum, key) => sum + (asCount(counts[key]) ?? 0),
    0,
  );
}

export function writePendingCounts(home: Home, counts: Record<string, number>): void {
  const path = home.path("memoryPending");
  const text = JSON.stringify({ v: 1, counts });
  if (Object.keys(counts).length === 0) home.remove(path);
  else if (peekText(path) !== text) home.write(path, text);
}
