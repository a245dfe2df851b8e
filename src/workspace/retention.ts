/** What may be deleted for its age. When the settings or the clock are in doubt, nothing more is. */
import { join } from "node:path";
import { listDir, peekObject, statOf } from "../lib/files.ts";
import { DAY, HOUR } from "../lib/text.ts";
import { EXPIRING, type Home } from "./home.ts";
import type { Workspace } from "./workspace.ts";

/** A longer gap between two uses may be a wrong clock, and is believed only once it has lasted a while. */
const LONGEST_BELIEVED_GAP = 45 * DAY;
const DOUBT_LASTS = 7 * DAY;

/** While the clock is before `until`, the time is taken to be `heldAt`, that of the last use before the gap. */
interface Doubt {
  heldAt: number;
  until: number;
}

function doubtOfClock(home: Home, now: number): Doubt | undefined {
  const lastUse = statOf(home.path("pruned"))?.mtimeMs ?? now;
  const stored = peekObject(home.path("pruned"));
  const [heldAt, until] = [Number(stored?.heldAt ?? now), Number(stored?.until ?? 0)];
  if (now < until && now - heldAt > LONGEST_BELIEVED_GAP) return { heldAt, until };
  return now - lastUse > LONGEST_BELIEVED_GAP ? { heldAt: lastUse, until: now + DOUBT_LASTS } : undefined;
}

/** What is kept for `days` may be deleted if it is older than this time, in epoch milliseconds. 0: nothing may. */
export function expiredBefore({ home, unsure }: Pick<Workspace, "home" | "unsure">, days: number): number {
  if (unsure) return 0;
  const now = Date.now();
  return Math.floor(doubtOfClock(home, now)?.heldAt ?? now) - days * DAY;
}

/** Removes the temporary files that killed writers left in a folder. */
export function removeLeftovers(home: Home, folder: string): void {
  for (const { name } of listDir(folder)) removeIfLeftover(home, join(folder, name));
}

function removeIfLeftover(home: Home, path: string): void {
  if (path.endsWith(".tmp") && Date.now() - (statOf(path)?.mtimeMs ?? Date.now()) > HOUR) home.remove(path);
}

/** A damaged recall index holds the text of sessions. A damaged memory store may be the only copy, and stays. */
function removeDamagedIndexes(workspace: Workspace): void {
  const { home, config } = workspace;
  const oldest = expiredBefore(workspace, config["recall.retention_days"]);
  for (const { name } of listDir(home.dir)) {
    const path = join(home.dir, name);
    if (path.startsWith(`${home.path("recall")}.damaged-`) && (statOf(path)?.mtimeMs ?? oldest) < oldest)
      home.remove(path);
  }
}

/** Removes journals, caches and checkpoints past `retention.days`, old damaged indexes and leftovers. At most once a day. */
export function removeExpired(workspace: Workspace, deadline: number): void {
  const { home, config, unsure } = workspace;
  const now = Date.now();
  if (unsure || Math.abs(now - (statOf(home.path("pruned"))?.mtimeMs ?? 0)) < DAY) return;
  const oldest = expiredBefore(workspace, config["retention.days"]);
  const sweep = (folder: string, depth: number): boolean =>
    listDir(folder).every((entry) => {
      const path = join(folder, entry.name);
      if (entry.isDirectory()) return depth === 0 || sweep(path, depth - 1);
      if ((statOf(path)?.mtimeMs ?? now) < oldest) home.remove(path);
      else removeIfLeftover(home, path);
      return Date.now() < deadline;
    });
  removeDamagedIndexes(workspace);
  if (!EXPIRING.every((place) => sweep(home.path(place), 1))) return;
  for (const folder of [home.dir, home.path("projects"), home.path("fixes")]) removeLeftovers(home, folder);
  home.write(home.path("pruned"), JSON.stringify({ v: 1, ...doubtOfClock(home, now) }));
}
