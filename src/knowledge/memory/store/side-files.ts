/** What a start hook has to record or pass on, kept in small files because it must not write to the database. */
import { renameSync } from "node:fs";
import { join } from "node:path";
import { appendCapped, peekText, removeFile, statOf, writeAtomic } from "../../../lib/files.ts";
import { asArray, asCount, asString, parseObject } from "../../../lib/json.ts";

const MAX_SHOWN_BYTES = 512 * 1024;

function shownPath(home: string): string {
  return join(home, "memory-shown.jsonl");
}

export function recordShown(home: string, ids: number[]): void {
  if (ids.length > 0) appendCapped(shownPath(home), JSON.stringify({ v: 1, ids }), MAX_SHOWN_BYTES);
}

export function hasShown(home: string): boolean {
  return statOf(shownPath(home)) !== undefined || statOf(`${shownPath(home)}.1`) !== undefined;
}

/** How often each memory was shown since the last call. Call it under the database's write lock. */
export function takeShown(home: string): Map<number, number> {
  const counts = new Map<number, number>();
  const taken = `${shownPath(home)}.taken`;
  for (const path of [`${shownPath(home)}.1`, shownPath(home)].filter(statOf)) {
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

function damagePath(home: string): string {
  return join(home, "memory-damage.json");
}

/** The process that finds the damage may have no way to reach the user. */
export function recordDamage(home: string, movedTo: string): void {
  writeAtomic(damagePath(home), JSON.stringify({ v: 1, movedTo }));
}

/** What the user has yet to be told about a damaged store. Only one caller gets it. */
export function takeDamageNotice(home: string): string | undefined {
  const text = peekText(damagePath(home));
  const movedTo = text && asString(parseObject(text)?.movedTo);
  if (!movedTo || !removeFile(damagePath(home))) return undefined;
  return `the memory store was damaged. It is kept as ${movedTo}, and a new one was started. "tidemark memory import" restores an export, and "tidemark memory mine" finds rules again.`;
}
