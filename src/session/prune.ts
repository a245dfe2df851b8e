import { join } from "node:path";
import { listDir, removeFile, statOf, writeAtomic } from "../lib/files.ts";
import { DAY, HOUR } from "../lib/text.ts";
import type { Scene } from "./session.ts";

const PRUNED_FOLDERS = ["sessions", "worktrees", "cache", "checkpoints"];

/** Removes journals, caches and checkpoints past `retention.days`, and what killed writers left. At most once a day. */
export function pruneState({ workspace: { home, root, config, readOnly }, deadline }: Scene): void {
  const now = Date.now();
  const mark = join(home, "pruned");
  if (readOnly || Math.abs(now - (statOf(mark)?.mtimeMs ?? 0)) < DAY) return;
  const sweep = (folder: string, maxAge: number, depth: number): boolean =>
    listDir(folder).every((entry) => {
      const path = join(folder, entry.name);
      if (entry.isDirectory()) return depth === 0 || sweep(path, maxAge, depth - 1);
      if (now - (statOf(path)?.mtimeMs ?? now) > (isLeftover(entry.name) ? HOUR : maxAge)) removeFile(path);
      return Date.now() < deadline;
    });
  const finished = PRUNED_FOLDERS.every((name) => sweep(join(home, name), config["retention.days"] * DAY, 1));
  if (finished && sweep(join(root, ".tidemark", "checkpoints"), Infinity, 0)) writeAtomic(mark, "");
}

function isLeftover(name: string): boolean {
  return name.endsWith(".tmp") && /\.jsonl?\.\d+-\d+\.tmp$/.test(name);
}
