/** The flags, the store and the wording that the memory commands have in common. */

import { type Memory, SCOPES } from "../../../../knowledge/memory/memory.ts";
import { deliveryHere } from "../../../../knowledge/memory/queries.ts";
import { takeDamageNotice } from "../../../../knowledge/memory/store/side-files.ts";
import { type Store, withStore } from "../../../../knowledge/memory/store/store.ts";
import type { Decision } from "../../../../knowledge/rules/decisions.ts";
import { UserError } from "../../../../lib/errors.ts";
import { plural } from "../../../../lib/text.ts";
import type { Runtime } from "../../../../session/session.ts";
import { paint, table, warn } from "../../output.ts";

export const ID_ARG = { id: { type: "positional", required: true, description: "As `memory list` shows it" } } as const;
export const ALL_FLAG = { all: { type: "boolean", description: "Include other projects" } } as const;

export function scopeFlag(description: string): { type: "enum"; options: [...typeof SCOPES]; description: string } {
  return { type: "enum", options: [...SCOPES], description };
}

export const LANGUAGE_FLAG = {
  language: { type: "string", valueHint: "NAME", description: "For the language scope; this project's by default" },
} as const;

export function parseId(word: string): number {
  if (/^#?\d{1,15}$/.test(word)) return Number(word.replace("#", ""));
  throw new UserError(`"${word}" is not a memory's id. "tidemark memory list" shows the ids.`);
}

export function useStore<T>({ workspace }: Runtime, use: (store: Store) => T): T {
  try {
    return withStore(workspace, use);
  } finally {
    const notice = takeDamageNotice(workspace.home);
    if (notice) warn(notice);
  }
}

export function scopeLabel({ scope, language, project }: Memory, withProject = false): string {
  return language ?? (scope === "project" && withProject ? `project ${project}` : scope);
}

/** A proposal also shows its confidence, its latest quote and what it contradicts. */
export function memoryLines(memories: (Memory & { conflicts?: Memory[] })[], withProject = false): string[] {
  const rows = memories.flatMap((memory) => {
    const { id, text, status, confidence, evidence, conflicts = [] } = memory;
    const isPending = status === "pending";
    const label = [
      scopeLabel(memory, withProject),
      status !== "approved" && status,
      isPending && confidence.toFixed(2),
    ];
    const quote = isPending ? evidence.at(-1)?.quote : undefined;
    return [
      [paint("cyan", String(id)), paint("dim", label.filter(Boolean).join(", ")), text],
      ...(quote ? [["", "", paint("dim", `“${quote}”`)]] : []),
      ...conflicts.map((other) => ["", "", paint("yellow", `contradicts ${other.id}: ${other.text}`)]),
    ];
  });
  return table(rows);
}

export function guardsGoneLines(ids: string[]): string[] {
  return ids.map((id) => `Removed the guard ${id}.`);
}

/** What else a decision changed, or left in conflict. */
export function consequenceLines({ memory, replaced, conflicts, removed_guards }: Decision): string[] {
  return [
    ...replaced.map(({ id, text }) => `It replaces ${id}, which it contradicts: ${text}`),
    ...conflicts.map(({ id, text }) => paint("yellow", `It contradicts ${id}, which stays: ${text}`)),
    ...(conflicts.length > 0 && memory.status === "approved"
      ? [`To keep only the new rule: tidemark memory approve ${memory.id} --replace`]
      : []),
    ...guardsGoneLines(removed_guards),
  ];
}

export function overBudgetLines(store: Store): string[] {
  const { shown, left_out } = deliveryHere(store);
  if (left_out === 0) return [];
  return [
    `A session here is told ${plural(shown, "memory", "memories")}, the newest among them. The budget leaves out ${left_out}, which the agent can search.`,
  ];
}

export function waitingLine(count: number, flags = ""): string {
  return `${plural(count, "proposal waits", "proposals wait")}: run "tidemark memory review${flags}".`;
}
