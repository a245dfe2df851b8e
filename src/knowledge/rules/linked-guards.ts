/**
 * The personal guards that belong to a memory. guards.toml holds them while the memory is approved. The store keeps a
 * copy, so that they come back with a replaced rule and travel with an export.
 */
import { statOf } from "../../lib/files.ts";
import type { Json } from "../../lib/json.ts";
import { guardFrom, readGuardFile, tableOf } from "../guards/file.ts";
import { type Guard, type GuardDraft, guardsFile, NO_PATTERNS } from "../guards/guard.ts";
import { describeGuard, suggestGuard } from "../guards/offer.ts";
import { addGuard, editGuard, removeGuard } from "../guards/store.ts";
import { setTally, type Tally, tallyOf } from "../guards/tally.ts";
import { type Memory, type Placement, scopeKey } from "../memory/memory.ts";
import { timeAfter } from "../memory/store/changes.ts";
import { hashesOf, uidsAmong } from "../memory/store/hashes.ts";
import type { Store } from "../memory/store/store.ts";

export interface KeptGuards {
  /** As in guards.toml, without the link to the memory. */
  tables: Json[];
  /** Empty for a memory that never had a guard. */
  changed_at: string;
}

/** guards.toml as it was read at one moment. */
export interface PersonalGuards {
  guards: Guard[];
  /** When the user last changed it. Undefined if it is missing or faulty: a guard that is absent was then not removed. */
  modified?: number;
}

export function readPersonalGuards({ workspace }: Store): PersonalGuards {
  const path = guardsFile(workspace, "personal");
  const { guards, problems } = readGuardFile(path, "personal");
  return { guards, modified: problems.length === 0 ? statOf(path)?.mtimeMs : undefined };
}

export function isFromHere(store: Store, { scope, project }: Placement): boolean {
  return scope !== "project" || store.project.keys.includes(project ?? "");
}

/** The guard that could enforce a rule. */
export function draftFor(store: Store, memory: Memory): GuardDraft | undefined {
  const root = isFromHere(store, memory) ? store.workspace.root : undefined;
  return suggestGuard(memory.text, { root, paths: memory.paths });
}

export function guardsOf<G extends Guard = Guard>(store: Store, memory: Memory, among?: G[]): G[] {
  const guards = (among ?? (readPersonalGuards(store).guards as G[])).filter(({ scope }) => scope === "personal");
  const uids = guards.length > 0 ? [memory.uid, ...uidsAmong(hashesOf(store, memory.id))] : [];
  return guards.filter((guard) =>
    guard.memory_uid
      ? uids.includes(guard.memory_uid)
      : guard.memory === memory.id && fitsByNumber(store, guard, memory),
  );
}

/** 0.1.0's guards name only a number. They outlive a store that was lost, after which it may mean another memory. */
function fitsByNumber(store: Store, guard: Guard, memory: Memory): boolean {
  if (store.db.get("SELECT 1 FROM memories WHERE id = ? AND migrated", memory.id)) return true;
  const draft = draftFor(store, memory);
  return guard.reason === memory.text || (draft !== undefined && describeGuard(draft) === describeGuard(guard));
}

/** What a guard does, without what differs from one machine to the next. */
export function essenceOf(table: Json): string {
  return JSON.stringify({ ...table, id: undefined });
}

export function unlinkedTable(guard: Guard): Json {
  return tableOf({ ...guard, memory: undefined, memory_uid: undefined });
}

export function essenceOfAll(tables: Json[]): string {
  return tables.map(essenceOf).sort().join();
}

function readKept({ db }: Store, id: number): KeptGuards & { tallies: Record<string, Tally> } {
  const row = db.get<Record<string, string>>("SELECT * FROM memory_guards WHERE memory = ?", id);
  const { tables = "[]", tallies = "{}", changed_at = "" } = row ?? {};
  return { tables: JSON.parse(tables), tallies: JSON.parse(tallies), changed_at };
}

/** A memory's guards, whether they are on or put away. Changes that the user made in guards.toml count from its time. */
export function keptGuards(store: Store, memory: Memory, file = readPersonalGuards(store)): KeptGuards {
  const { tables, changed_at } = readKept(store, memory.id);
  const live = guardsOf(store, memory, file.guards).map((guard) =>
    // A project gets a new name with its first remote, and the guard must hold in its other clones.
    unlinkedTable(
      memory.scope === "project" && guard.project ? { ...guard, project: memory.project ?? undefined } : guard,
    ),
  );
  if (live.length === 0 && (memory.status !== "approved" || file.modified === undefined)) return { tables, changed_at };
  const isSame = essenceOfAll(live) === essenceOfAll(tables);
  return { tables: live, changed_at: isSame ? changed_at : timeAfter(changed_at, file.modified) };
}

/** Under its own id, unless another guard has that. */
export function addTable(store: Store, table: Json, link: Pick<Guard, "memory" | "memory_uid"> = {}): Guard {
  const guard = guardFrom(table, "personal");
  const id = readPersonalGuards(store).guards.some((other) => other.id === guard.id) ? undefined : guard.id;
  return addGuard(store.workspace, guard, { ...link, id, project: guard.project, enabled: guard.enabled });
}

/** Gives a memory these guards, which are on only if it is approved. Returns the ids of those that left guards.toml. */
export function setGuards(
  store: Store,
  memory: Memory,
  { tables, changed_at }: KeptGuards,
  live = guardsOf(store, memory),
): string[] {
  if (changed_at === "" && live.length === 0) return [];
  const { workspace, db } = store;
  const { tallies } = readKept(store, memory.id);
  for (const guard of live) tallies[guard.id] = tallyOf(workspace, guard);
  const values = [JSON.stringify(tables), JSON.stringify(tallies), changed_at];
  db.run("INSERT OR REPLACE INTO memory_guards VALUES (?, ?, ?, ?)", memory.id, ...values);

  const link = { memory: memory.id, memory_uid: memory.uid };
  const left = [...live];
  for (const table of memory.status === "approved" ? tables : []) {
    // A guard that is changed in place keeps its id, its counts and the user's comments.
    const [old] = left.splice(
      Math.max(
        0,
        left.findIndex(({ id }) => id === table.id),
      ),
      1,
    );
    const { id, scope: _, ...wanted } = { ...guardFrom(table, "personal"), ...link };
    if (!old) {
      const added = addTable(store, table, link);
      if (tallies[id]) setTally(workspace, added, tallies[id]);
    } else if (essenceOf(tableOf(old)) !== essenceOf(tableOf({ ...old, ...NO_PATTERNS, ...wanted })))
      editGuard(workspace, old.id, { ...NO_PATTERNS, ...wanted, project: wanted.project ?? null }, "personal");
  }
  return left.map(({ id }) => removeGuard(workspace, id, "personal").id);
}

/** For good. Returns their ids. */
export function removeGuardsOf(store: Store, memory: Memory): string[] {
  return guardsOf(store, memory).map(({ id }) => removeGuard(store.workspace, id, "personal").id);
}

/** Only a universal memory's guard holds everywhere. */
export function projectOfGuard(store: Store, { scope, project }: Placement, before?: string): string | undefined {
  if (scope === "universal") return undefined;
  return (scope === "project" ? project : before) ?? store.project.key;
}

/** A rule, and the guard that it offers. */
export interface Offer {
  text: string;
  draft: GuardDraft | undefined;
}

/** What the user changed by hand stays as long as the rule bans the same thing. Undefined if it no longer bans any. */
export function refitted(guard: Guard, before: Offer, { text, draft }: Offer): Guard | undefined {
  const old = before.draft;
  const reason = before.text === text ? guard.reason : (draft?.reason ?? text);
  if (!draft) return old ? undefined : { ...guard, reason };
  if (old ? describeGuard(old) === describeGuard(draft) : before.text === text) return { ...guard, reason };
  const except = [...new Set([...draft.except, ...guard.except.filter((each) => !old?.except.includes(each))])];
  return { ...guard, ...NO_PATTERNS, ...draft, except, reason, action: guard.action };
}

/** `kept` with these tables, changed now if they differ. */
export function withTables(kept: KeptGuards, tables: Json[]): KeptGuards {
  const isSame = essenceOfAll(tables) === essenceOfAll(kept.tables);
  return { tables, changed_at: isSame ? kept.changed_at : timeAfter(kept.changed_at) };
}

/** The guards of `before`, made to fit the words and the scope of `after`. */
export function following(store: Store, kept: KeptGuards, before: Memory, after: Memory): KeptGuards {
  const offerOf = (memory: Memory): Offer => ({ text: memory.text, draft: draftFor(store, memory) });
  const tables = kept.tables.flatMap((table) => {
    const guard = guardFrom(table, "personal");
    const project = scopeKey(before) === scopeKey(after) ? guard.project : projectOfGuard(store, after, guard.project);
    const fitted = refitted(guard, offerOf(before), offerOf(after));
    return fitted ? [unlinkedTable({ ...fitted, project })] : [];
  });
  return withTables(kept, tables);
}

/** The guards that are on for these memories. Beside the guard of a rule that they contradict, both ways may be refused. */
export function enabledGuardsOf(store: Store, memories: Memory[]): string[] {
  return memories.flatMap((memory) => guardsOf(store, memory).flatMap(({ id, enabled }) => (enabled ? id : [])));
}
