import { type Erased, eraseMemory } from "../memory/forget.ts";
import { getMemory } from "../memory/store/rows.ts";
import type { Store } from "../memory/store/store.ts";
import { dropGuards } from "./linked-guards.ts";

export interface Forgotten extends Erased {
  removed_guards: string[];
}

export function forgetMemory(store: Store, id: number): Forgotten {
  const removed_guards = dropGuards(store, getMemory(store, id));
  return { ...eraseMemory(store, id), removed_guards };
}
