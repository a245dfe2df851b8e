/** The user's decisions about memories, apart from any interface. */
import { UserError } from "../../lib/errors.ts";
import { describeGuard, type GuardDraft, suggestGuard } from "../guards/offer.ts";
import { addGuard } from "../guards/store.ts";
import { type Memory, ruleText, scopeKey } from "../memory/memory.ts";
import { place, type ScopeChoice } from "../memory/placement.ts";
import { listMemories } from "../memory/queries.ts";
import { conflictsOf, findTwin } from "../memory/related.ts";
import { getMemory, insertMemory, updateMemory } from "../memory/store/rows.ts";
import type { Store } from "../memory/store/store.ts";
import { dropGuards } from "./linked-guards.ts";

export interface ReviewItem extends Memory {
  /** The approved and pending memories that say the opposite. */
  conflicts: Memory[];
  /** The guard that could enforce it. `pastMatches` tells what it would have refused. */
  guard: (GuardDraft & { description: string }) | null;
}

export interface Decision {
  memory: Memory;
  replaced: Memory[];
  /** Approved memories that say the opposite, and stay. */
  conflicts: Memory[];
  /** The ids of the guards that went with this change. */
  removed_guards: string[];
}

/** Which contradicted memories give way: those of the same scope, of every scope, or none. */
export type Replace = "same-scope" | "all" | "none";

export function reviewItem(store: Store, memory: Memory): ReviewItem {
  const draft = suggestGuard(memory.text);
  const guard = draft ? { ...draft, description: describeGuard(draft) } : null;
  return { ...memory, conflicts: conflictsOf(store, memory), guard };
}

/** The proposals that wait, most confident first. `all` adds other projects'. */
export function reviewQueue(store: Store, { all = false } = {}): ReviewItem[] {
  const pending = listMemories(store, { statuses: ["pending"], reach: all ? "all" : "visible" });
  return pending.map((memory) => reviewItem(store, memory));
}

function approvedConflicts(store: Store, memory: Memory): Memory[] {
  return conflictsOf(store, memory).filter(({ status }) => status === "approved");
}

/** Also brings back a rejected or replaced memory. */
export function approveMemory(store: Store, id: number, replace: Replace = "same-scope"): Decision {
  return store.write(() => {
    const memory = updateMemory(store, id, { status: "approved", approved_at: new Date().toISOString() });
    const opposed = approvedConflicts(store, memory);
    const givesWay = (other: Memory): boolean =>
      replace === "all" || (replace === "same-scope" && other.scope === memory.scope);
    const replaced = opposed.filter(givesWay).map((other) => updateMemory(store, other.id, { status: "replaced" }));
    return {
      memory,
      replaced,
      conflicts: opposed.filter((other) => !givesWay(other)),
      removed_guards: replaced.flatMap((other) => dropGuards(store, other)),
    };
  });
}

/** The text stays, so that the rule is recognised in other words and not proposed again in its scope. */
export function rejectMemory(store: Store, id: number): Decision {
  return store.write(() => {
    const memory = updateMemory(store, id, { status: "rejected" });
    return { memory, replaced: [], conflicts: [], removed_guards: dropGuards(store, memory) };
  });
}

/** Stores a rule in the user's own words, approved. Adding it twice keeps one. */
export function addMemory(store: Store, text: string, choice: ScopeChoice = {}, replace: Replace = "none"): Decision {
  const rule = { text: ruleText(text), ...place(store, choice) };
  return store.write(() => {
    const { id } =
      findTwin(store, rule.text, scopeKey(rule)) ?? insertMemory(store, { ...rule, status: "pending", source: "user" });
    updateMemory(store, id, { confidence: 1 });
    return approveMemory(store, id, replace);
  });
}

/** Changes the text, the scope or both. A guard that no longer fits the memory is removed. */
export function editMemory(store: Store, id: number, change: ScopeChoice & { text?: string }): Decision {
  return store.write(() => {
    const before = getMemory(store, id);
    const memory = updateMemory(store, id, { text: change.text, ...place(store, change, before) });
    const enforced = (each: Memory): string => {
      const draft = suggestGuard(each.text);
      return `${scopeKey(each)} ${draft && describeGuard(draft)}`;
    };
    const removed_guards = enforced(before) === enforced(memory) ? [] : dropGuards(store, before);
    return { memory, replaced: [], conflicts: approvedConflicts(store, memory), removed_guards };
  });
}

/** Turns on the guard that an approved memory offers, and returns its id. Only a universal memory's holds everywhere. */
export function enforceMemory(store: Store, id: number): string {
  const { text, scope, status, project } = getMemory(store, id);
  const draft = suggestGuard(text);
  if (status !== "approved") throw new UserError(`memory ${id} is ${status}. Approve it first.`);
  if (!draft)
    throw new UserError(`"${text}" names no command or path to refuse. "tidemark guard add" writes a guard by hand.`);
  const where = scope === "project" && project !== null ? project : store.project.key;
  return addGuard(store.workspace, draft, { memory: id, project: scope === "universal" ? undefined : where }).id;
}
