/** Which personal guards belong to a memory. */
import type { Guard } from "../guards/guard.ts";
import { describeGuard, suggestGuard } from "../guards/offer.ts";
import { listGuards, removeGuard } from "../guards/store.ts";
import type { Memory } from "../memory/memory.ts";
import type { Store } from "../memory/store/store.ts";

/** Guards outlive a store that was lost, so a number alone may have come to mean another memory. */
function belongsTo(store: Store, guard: Guard, { id, text }: Memory): boolean {
  if (guard.scope !== "personal" || guard.memory !== id) return false;
  if (store.db.get("SELECT 1 FROM memories WHERE id = ? AND migrated", id)) return true;
  const draft = suggestGuard(text);
  return draft !== undefined && (draft.reason === guard.reason || describeGuard(draft) === describeGuard(guard));
}

/** Returns the ids of those that went. */
export function dropGuards(store: Store, memory: Memory): string[] {
  const own = listGuards(store.workspace).filter((guard) => belongsTo(store, guard, memory));
  return own.map(({ id }) => removeGuard(store.workspace, id, "personal").id);
}
