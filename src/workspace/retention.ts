import { join } from "node:path";
import { listDir, statOf } from "../lib/files.ts";
import { DAY, HOUR } from "../lib/text.ts";
import { EXPIRING } from "./home.ts";
import type { Workspace } from "./workspace.ts";

/** Removes journals, caches and checkpoints past `retention.days`, and what killed writers left. At most once a day. */
export function removeExpired({ home, root, config }: Workspace, deadline: number): void {
  const now = Date.now();
  if (Math.abs(now - (statOf(home.path("pruned"))?.mtimeMs ?? 0)) < DAY) return;
  const sweep = (folder: string, maxAge: number, depth: number): boolean =>
    listDir(folder).every((entry) => {
      const path = join(folder, entry.name);
      if (entry.isDirectory()) return depth === 0 || sweep(path, maxAge, depth - 1);
      if (now - (statOf(path)?.mtimeMs ?? now) > (isLeftover(entry.name) ? HOUR : maxAge)) home.remove(path);
      return Date.now() < deadline;
    });
  const finished = EXPIRING.every((place) => sweep(home.path(place), config["retention.days"] * DAY, 1));
  if (finished && sweep(join(root, ".tidemark", "checkpoints"), Infinity, 0)) home.write(home.path("pruned"), "");
}

function isLeftover(name: string): boolean {
  return name.endsWith(".tmp") && /\.jsonl?\.\d+-\d+\.tmp$/.test(name);
}
