/** What a start hook has to record or pass on, kept in small files because it must not write to the database. */

import { renameSync } from "node:fs";
import { listDir, peekText, removeFile, statOf } from "../../../lib/files.ts";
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

/** A new store was started although there are copies of one. */
export function recordLoss(home: Home): void {
  if (!statOf(home.path("memoryDamage"))) home.write(home.path("memoryDamage"), JSON.stringify({ v: 1 }));
}

export function restoreAdvice(home: Home): string {
  return listDir(home.path("memoryCopies")).length > 0
    ? '"tidemark memory restore" brings the memories back from an automatic copy.'
    : '"tidemark memory import" restores an export, and "tidemark memory mine" finds rules again.';
}

/** What the user has yet to be told about a damaged or lost store. Only one caller gets it. */
export function takeDamageNotice(home: Home): string | undefined {
  const notice = home.take(home.path("memoryDamage"));
  if (!notice) return undefined;
  const movedTo = asString(notice.movedTo);
  const fate = movedTo ? `damaged. It is kept as ${movedTo}` : "empty or missing";
  return `the memory store was ${fate}, and a new one was started. ${restoreAdvice(home)}`;
}
