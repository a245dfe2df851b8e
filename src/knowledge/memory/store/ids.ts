/** Guards name their memory by id, and outlive a store that was damaged, deleted or moved away. */
import type { Guard } from "../../guards/guard.ts";
import { describeGuard, suggestGuard } from "../../guards/offer.ts";
import type { Memory } from "../memory.ts";
import type { Store } from "./store.ts";

export function lastId({ db }: Store): number {
  return db.get<{ seq: number }>("SELECT seq FROM sqlite_sequence WHERE name = 'memories'")?.seq ?? 0;
}

function enforces(guard: Guard, { text, scope, project }: Memory): boolean {
  const draft = suggestGuard(text);
  const isInScope = scope === "project" ? guard.project === project : !guard.project === (scope === "universal");
  return isInScope && draft !== undefined && describeGuard(draft) === describeGuard(guard);
}

/** The memory's own id if this store has not passed it, else the next; but never one that another rule's guard holds. */
export function freeId(store: Store, memory: Memory): number {
  let id = Math.max(memory.id, lastId(store) + 1);
  while (store.personalGuards().some((guard) => guard.memory === id && !enforces(guard, memory))) id++;
  return id;
}
