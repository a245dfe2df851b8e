/** What a start hook has to record or pass on, kept in small files because it must not write to the database. */

import { renameSync } from "node:fs";
import { peekText, removeFile, statOf } from "../../../lib/files.ts";
import { asArray, asCount, asString, parseObject } from "../../../lib/json.ts";
import type { Home } from "../../../workspace/home.ts";

const MAX_SHOWN_BYTES = 512 * 1024;

export function recordShown(home: Home, ids: number[]): void {
  if (ids.length > 0) home.append(home.path("memoryShown"), JSON.stringify({ v: 1, ids }), MAX_SHOWN_BYTES);
}

export function hasShown(home: Home): boolean {
  return statOf(home.path("memoryShown")) !== undefined || statOf(`${home.path("memoryShown")}.1`) !== undefined;
}

/** How often each memory was shown since the last call. Call it under the database's write lock. */
export function takeShown(home: Home): Map<number, number> {
  const counts = new Map<number, number>();
  const taken = `${home.path("memoryShown")}.taken`;
  for (const path of [`${home.path("memoryShown")}.1`, home.path("memoryShown")].filter(statOf)) {
    // Hooks that append from now on start a new file.
    renameSync(path, taken);
    for (const line of (peekText(taken) ?? "").split("\n").filter(Boolean)) {
      for (const id of asArray(parseObject(line)?.ids).flatMap((each) => asCount(each) ?? []))
        counts.set(id, (counts.get(id) ?? 0) + 1);
    }
    removeFile(taken);
  }
  return counts;
}

/** The process that finds the damage may have no way to reach the user. */
export function recordDamage(home: Home, movedTo: string): void {
  home.write(home.path("memoryDamage"), JSON.stringify({ v: 1, movedTo }));
}

/** What the user has yet to be told about a damaged store. Only one caller gets it. */
export function takeDamageNotice(home: Home): string | undefined {
  const movedTo = asString(home.take(home.path("memoryDamage"))?.movedTo);
  if (!movedTo) return undefined;
  return `the memory store was damaged. It is kept as ${movedTo}, and a new one was started. "tidemark memory import" restores an export, and "tidemark memory mine" finds rules again.`;
}
