/** The user's decisions about memories, apart from any interface. A memory's guards follow each of them. */
import { UserError } from "../../lib/errors.ts";
import type { Json } from "../../lib/json.ts";
import { addGuard, editGuard } from "../guards/store.ts";
import { type Memory, ruleText, scopeKey } from "../memory/memory.ts";
import { rulePaths } from "../memory/paths.ts";
import { place, type ScopeChoice } from "../memory/placement.ts";
import { conflictsOf, findTwin } from "../memory/related.ts";
import { type Decided, PART_NAMES, pickParts, revisionOf } from "../memory/store/changes.ts";
import { getMemory, insertMemory, updateMemory } from "../memory/store/rows.ts";
import type { Store } from "../memory/store/store.ts";
import {
  draftFor,
  enabledGuardsOf,
  following,
  guardsOf,
  keptGuards,
  projectOfGuard,
  setGuards,
  withTables,
} from "./linked-guards.ts";

/** One memory as it was before a decision. */
export interface UndoStep {
  id: number;
  /** What the decision left. If it has changed again, nothing is undone. */
  revision: string;
  before: Decided;
  guards: Json[];
}

export interface Decision {
  memory: Memory;
  replaced: Memory[];
  /** Approved memories that say the opposite, and stay. */
  conflicts: Memory[];
  /** Their guards, which may refuse what this rule asks for. */
  opposed_guards: string[];
  /** The ids of the guards that went with this change. */
  removed_guards: string[];
  /** For `undoDecision`. */
  undo: UndoStep[];
}

/** Which contradicted memories give way: those of the same scope, of every scope, none, or those with these ids. */
export type Replace = "same-scope" | "all" | "none" | number[];

/** What is left out stays as it is. */
export interface RuleChoice extends ScopeChoice {
  pinned?: boolean;
  paths?: string[];
}

export class ChangedError extends UserError {}

/** Call it inside the `store.write` that changes the memory. Without a revision, any will do. */
export function requireUnchanged(store: Store, id: number, revision: string | undefined): void {
  const memory = getMemory(store, id);
  if (revision !== undefined && revisionOf(memory) !== revision)
    throw new ChangedError(`memory ${id} was changed meanwhile. It is ${memory.status}, and says: ${memory.text}`);
}

type Change = Pick<Decision, "memory" | "removed_guards" | "undo">;

/** With `guards`, it gets those instead of its own. */
export function changeMemory(store: Store, id: number, fields: Partial<Memory>, guards?: Json[]): Change {
  const before = getMemory(store, id);
  const [kept, live] = [keptGuards(store, before), guardsOf(store, before)];
  const memory = updateMemory(store, id, fields);
  const next = guards ? withTables(kept, guards) : following(store, kept, before, memory);
  const step = { id, revision: revisionOf(memory), before: pickParts(before, PART_NAMES) as Decided };
  return { memory, removed_guards: setGuards(store, memory, next, live), undo: [{ ...step, guards: kept.tables }] };
}

function approvedConflicts(store: Store, memory: Memory): Memory[] {
  return conflictsOf(store, memory).filter(({ status }) => status === "approved");
}

function standingAgainst(store: Store, conflicts: Memory[]): Pick<Decision, "conflicts" | "opposed_guards"> {
  return { conflicts, opposed_guards: enabledGuardsOf(store, conflicts) };
}

/** Also brings back a rejected or replaced memory, and settles a contradiction between approved ones. */
export function approveMemory(store: Store, id: number, replace: Replace = "same-scope"): Decision {
  return store.write(() => {
    const own = getMemory(store, id);
    const opposed = approvedConflicts(store, own);
    const givesWay = (other: Memory): boolean =>
      Array.isArray(replace)
        ? replace.includes(other.id)
        : replace === "all" || (replace === "same-scope" && other.scope === own.scope);
    const replaced = opposed.filter(givesWay).map((other) => changeMemory(store, other.id, { status: "replaced" }));
    const { memory, undo } = changeMemory(store, id, { status: "approved", approved_at: new Date().toISOString() });
    return {
      memory,
      replaced: replaced.map((each) => each.memory),
      ...standingAgainst(
        store,
        opposed.filter((other) => !givesWay(other)),
      ),
      removed_guards: replaced.flatMap((each) => each.removed_guards),
      undo: [...undo, ...replaced.flatMap((each) => each.undo)],
    };
  });
}

/** The text stays, so that the rule is recognised in other words and not proposed again in its scope. */
export function rejectMemory(store: Store, id: number): Decision {
  return store.write(() => ({
    ...changeMemory(store, id, { status: "rejected" }),
    replaced: [],
    ...standingAgainst(store, []),
  }));
}

function chosen(store: Store, { pinned, paths }: RuleChoice, before: Memory): Pick<Memory, "pinned" | "paths"> {
  return { pinned: pinned ?? before.pinned, paths: paths ? rulePaths(paths, store.workspace.root) : before.paths };
}

/** Stores a rule in the user's own words, approved. Adding it twice keeps one. */
export function addMemory(store: Store, text: string, choice: RuleChoice = {}, replace: Replace = "none"): Decision {
  const rule = { text: ruleText(text), ...place(store, choice) };
  return store.write(() => {
    const memory =
      findTwin(store, rule.text, scopeKey(rule)) ?? insertMemory(store, { ...rule, status: "pending", source: "user" });
    updateMemory(store, memory.id, { confidence: 1, source: "user", ...chosen(store, choice, memory) });
    return approveMemory(store, memory.id, replace);
  });
}

export function editMemory(store: Store, id: number, edit: RuleChoice & { text?: string }): Decision {
  return store.write(() => {
    const before = getMemory(store, id);
    const changed = changeMemory(store, id, {
      text: edit.text,
      ...place(store, edit, before),
      ...chosen(store, edit, before),
    });
    return { ...changed, replaced: [], ...standingAgainst(store, approvedConflicts(store, changed.memory)) };
  });
}

/** Puts the memories back as they were, with their guards and those guards' counts. The result can be undone in turn. */
export function undoDecision(store: Store, steps: UndoStep[]): { memories: Memory[]; undo: UndoStep[] } {
  return store.write(() => {
    for (const { id, revision } of steps) requireUnchanged(store, id, revision);
    const changes = steps.map(({ id, before, guards }) =>
      changeMemory(store, id, pickParts(before, PART_NAMES), guards),
    );
    return { memories: changes.map(({ memory }) => memory), undo: changes.flatMap(({ undo }) => undo) };
  });
}

/** Turns on the guard that an approved memory offers, and returns its id. */
export function enforceMemory(store: Store, id: number): string {
  return store.write(() => {
    const memory = getMemory(store, id);
    const draft = draftFor(store, memory);
    if (memory.status !== "approved") throw new UserError(`memory ${id} is ${memory.status}. Approve it first.`);
    if (!draft) throw new UserError(noGuardFor(memory.text));
    const project = projectOfGuard(store, memory);
    const own = guardsOf(store, memory).find((guard) => memory.scope !== "language" || guard.project === project);
    const guard = own
      ? editGuard(store.workspace, own.id, { enabled: true }, "personal")
      : addGuard(store.workspace, draft, { memory: id, memory_uid: memory.uid, project });
    setGuards(store, memory, keptGuards(store, memory));
    return guard.id;
  });
}

export function noGuardFor(text: string): string {
  return `"${text}" names no command, path or check that a guard could hold. "tidemark guard add" writes a guard by hand.`;
}
