/** Sharing a rule with the team, and keeping a team rule's guards in step with it. */
import { UserError } from "../../lib/errors.ts";
import { projectKeys } from "../../workspace/project-identity.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { NO_PATTERNS } from "../guards/guard.ts";
import { suggestGuard } from "../guards/offer.ts";
import { editGuard, listGuards, removeGuard } from "../guards/store.ts";
import { getMemory } from "../memory/store/rows.ts";
import type { Store } from "../memory/store/store.ts";
import { addTeamRule, editTeamRule, listTeamRules, removeTeamRule, type TeamChange } from "../team/edit.ts";
import type { RuleDraft, TeamRule } from "../team/rules-file.ts";
import { changeMemory } from "./decisions.ts";
import { guardsOf, isFromHere, type Offer, refitted } from "./linked-guards.ts";

/**
 * Only the words, the paths and the pin go to the repository.
 * The team's rule replaces a memory of this project, so that later changes to the file reach its author too. The
 * memory's guards stay on, as the user's own. A wider memory still holds elsewhere, and stays.
 */
export function shareMemory(store: Store, id: number): TeamChange {
  return store.write(() => {
    const memory = getMemory(store, id);
    if (!isFromHere(store, memory))
      throw new UserError(`memory ${id} belongs to ${memory.project}. Share it from that project's folder.`);
    const { text, paths, pinned } = memory;
    const shared = addTeamRule(store.workspace, { text, paths, pinned });
    if (memory.scope === "project" || memory.status === "pending") {
      for (const guard of guardsOf(store, memory))
        editGuard(store.workspace, guard.id, { memory: null, memory_uid: null }, "personal");
      changeMemory(store, id, { status: "replaced" });
    }
    return shared;
  });
}

export function offerOfTeamRule({ root }: Workspace, { text, paths }: TeamRule): Offer {
  return { text, draft: suggestGuard(text, { root, paths }) };
}

/** A team rule has no lasting id, so its guards are this project's that give it as their reason. Returns those that went. */
function refitGuards(workspace: Workspace, before: TeamRule, after: TeamRule | undefined): string[] {
  const old = offerOfTeamRule(workspace, before);
  const keys = projectKeys(workspace);
  return listGuards(workspace).flatMap((guard) => {
    const scope = guard.scope === "team" ? "team" : "personal";
    const isHere = scope === "team" || (keys.includes(guard.project ?? "") && !guard.memory);
    if (!isHere || guard.reason !== old.draft?.reason) return [];
    const fitted = after && refitted(guard, old, offerOfTeamRule(workspace, after));
    if (!fitted) return removeGuard(workspace, guard.id, scope).id;
    editGuard(workspace, guard.id, { ...NO_PATTERNS, ...fitted }, scope);
    return [];
  });
}

export interface TeamDecision extends TeamChange {
  removed_guards: string[];
}

export function changeTeamRule(workspace: Workspace, id: string, edit: Partial<RuleDraft>): TeamDecision {
  const before = listTeamRules(workspace.root).find((rule) => rule.id === id);
  const change = editTeamRule(workspace, id, edit);
  return { ...change, removed_guards: before ? refitGuards(workspace, before, change.rule) : [] };
}

export function dropTeamRule(workspace: Workspace, id: string): TeamDecision {
  const change = removeTeamRule(workspace, id);
  return { ...change, removed_guards: refitGuards(workspace, change.rule, undefined) };
}
