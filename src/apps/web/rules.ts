/** Memories and guards side by side, so that the page can show which rules work. */
import { describeGuard } from "../../knowledge/guards/offer.ts";
import { guardProblems, type ListedGuard, listGuards } from "../../knowledge/guards/store.ts";
import type { Memory } from "../../knowledge/memory/memory.ts";
import { listMemories, searchMemories } from "../../knowledge/memory/queries.ts";
import type { Store } from "../../knowledge/memory/store/store.ts";
import { draftFor, guardsOf } from "../../knowledge/rules/linked-guards.ts";

const MAX_LISTED = 200;

export interface MemoryView extends Memory {
  /** How often its guards have fired. Null when it has none. */
  times_enforced: number | null;
  /** What a guard for it would do, while it has none. */
  offer: string | null;
}

export interface RulesView {
  memories: MemoryView[];
  /** There are more than are listed. */
  more: boolean;
  guards: (ListedGuard & { description: string })[];
  problems: string[];
}

export function rulesView(store: Store, query: string): RulesView {
  const filter = { limit: MAX_LISTED + 1 };
  const found = query.trim() === "" ? listMemories(store, filter) : searchMemories(store, query, filter);
  const guards = listGuards(store.workspace).map((guard) => ({ ...guard, description: describeGuard(guard) }));
  const memories = found.slice(0, MAX_LISTED).map((memory) => {
    const own = guardsOf(store, memory, guards);
    const draft = own.length === 0 ? draftFor(store, memory) : undefined;
    const fired = own.reduce((sum, { refusals, warnings }) => sum + refusals + warnings, 0);
    return { ...memory, times_enforced: own.length > 0 ? fired : null, offer: draft ? describeGuard(draft) : null };
  });
  const words = query.toLowerCase().split(/\s+/);
  return {
    memories,
    more: found.length > MAX_LISTED,
    guards: guards.filter(({ id, description, reason }) =>
      words.every((word) => `${id} ${description} ${reason}`.toLowerCase().includes(word)),
    ),
    problems: guardProblems(store.workspace),
  };
}
