/** The changes made in this run of the dashboard, each with the way back. */
import { guardsFile } from "../../knowledge/guards/guard.ts";
import { listGuards } from "../../knowledge/guards/store.ts";
import { setTally } from "../../knowledge/guards/tally.ts";
import { revisionOf } from "../../knowledge/memory/store/changes.ts";
import { getMemory } from "../../knowledge/memory/store/rows.ts";
import { type Store, withStore } from "../../knowledge/memory/store/store.ts";
import { ChangedError, type UndoStep, undoDecision } from "../../knowledge/rules/decisions.ts";
import { keptGuards } from "../../knowledge/rules/linked-guards.ts";
import { teamRulesPath } from "../../knowledge/team/places.ts";
import { openForEdit } from "../../lib/edit-file.ts";
import { UserError } from "../../lib/errors.ts";
import { removeFile } from "../../lib/files.ts";
import type { Workspace } from "../../workspace/workspace.ts";

const MAX_KEPT = 100;

export interface Undoable {
  /** For `POST /undo/:id`. */
  undo: number;
}

export interface History {
  /** Makes a change to memories, guards or team rules. `work` gives the steps of each memory that it changes. */
  record<T extends object>(
    workspace: Workspace,
    work: (store: Store) => T & { undo?: UndoStep[] },
  ): Omit<T, "undo"> & Undoable;
  undo(workspace: Workspace, id: number): void;
  /** What was forgotten must not live on here. */
  clear(): void;
}

interface Change {
  steps: UndoStep[];
  /** Put back whole, so that comments and order come back too. */
  files: { path: string; before?: string; after?: string }[];
  /** With their counts. */
  removedGuards: ReturnType<typeof listGuards>;
}

/** A file that cannot be read cannot be changed either, and must not stop a change to the others. */
function textOf(path: string): string | undefined {
  try {
    return openForEdit(path).text;
  } catch {
    return undefined;
  }
}

function observe<T>(store: Store, work: (store: Store) => T & { undo?: UndoStep[] }): [T, Change] {
  const { workspace } = store;
  const paths = [guardsFile(workspace, "personal"), guardsFile(workspace, "team"), teamRulesPath(workspace.root)];
  const files = [...new Set(paths)].map((path) => ({ path, before: textOf(path) }));
  const guards = listGuards(workspace);
  const result = work(store);
  const left = new Set(listGuards(workspace).map(({ scope, id }) => `${scope} ${id}`));
  const steps = (result.undo ?? []).filter(({ id }, index, all) => index === all.findIndex((step) => step.id === id));
  const change = {
    steps: steps.map((step) => ({ ...step, revision: revisionOf(getMemory(store, step.id)) })),
    files: files.map((file) => ({ ...file, after: textOf(file.path) })).filter(({ before, after }) => before !== after),
    removedGuards: guards.filter(({ scope, id }) => !left.has(`${scope} ${id}`)),
  };
  return [result, change];
}

function takeBack(store: Store, { steps, files, removedGuards }: Change): void {
  const { workspace } = store;
  const changed = files.find(({ path, after }) => textOf(path) !== after);
  if (changed) throw new ChangedError(`${changed.path} has been changed since, so nothing was undone.`);
  // Guards that this change left alone stay as they are now.
  const keepsGuards = !files.some(({ path }) => path === guardsFile(workspace, "personal"));
  const present = (step: UndoStep): UndoStep => ({
    ...step,
    guards: keptGuards(store, getMemory(store, step.id)).tables,
  });
  undoDecision(store, keepsGuards ? steps.map(present) : steps);
  for (const { path, before } of files)
    workspace.home.withEditLock(path, () =>
      before === undefined ? removeFile(path) : openForEdit(path, 0o644).save(before),
    );
  for (const guard of removedGuards) setTally(workspace, guard, guard);
}

export function createHistory(): History {
  const changes = new Map<number, Change>();
  let count = 0;
  return {
    record(workspace, work) {
      const [result, change] = withStore(workspace, (store) => store.write(() => observe(store, work)));
      changes.set(++count, change);
      changes.delete(count - MAX_KEPT);
      return { ...result, undo: count };
    },
    undo(workspace, id) {
      const change = changes.get(id);
      if (!change) throw new UserError("this change can no longer be undone.");
      withStore(workspace, (store) => store.write(() => takeBack(store, change)));
      changes.delete(id);
    },
    clear: () => changes.clear(),
  };
}
