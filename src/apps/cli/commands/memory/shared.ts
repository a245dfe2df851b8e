/** The flags, the store and the wording that the memory commands have in common. */

import { dirname } from "node:path";
import { cleanText, type Memory, SCOPES } from "../../../../knowledge/memory/memory.ts";
import { takeDamageNotice } from "../../../../knowledge/memory/store/side-files.ts";
import { type Store, withStore } from "../../../../knowledge/memory/store/store.ts";
import type { Decision } from "../../../../knowledge/rules/decisions.ts";

import type { Statement } from "../../../../knowledge/rules/instructions.ts";
import { deliveryHere } from "../../../../knowledge/rules/overview.ts";
import type { ReviewItem } from "../../../../knowledge/rules/review.ts";
import type { TeamChange } from "../../../../knowledge/team/edit.ts";
import type { TeamRule } from "../../../../knowledge/team/rules-file.ts";
import { UserError } from "../../../../lib/errors.ts";
import { excerpt } from "../../../../lib/excerpt.ts";
import { plural } from "../../../../lib/text.ts";
import type { Runtime } from "../../../../session/session.ts";
import { paint, table, warn } from "../../output.ts";

export const ID_ARG = { id: { type: "positional", required: true, description: "As `memory list` shows it" } } as const;
export const IDS_ARG = { id: { ...ID_ARG.id, description: "One or more, as `memory list` shows them" } } as const;
export const ALL_FLAG = { all: { type: "boolean", description: "Include other projects" } } as const;

export function scopeFlag(description: string): { type: "enum"; options: [...typeof SCOPES]; description: string } {
  return { type: "enum", options: [...SCOPES], description };
}

export const LANGUAGE_FLAG = {
  language: { type: "string", valueHint: "NAME", description: "For the language scope; this project's by default" },
} as const;

export function parseId(word: string): number {
  if (isTeamId(word)) throw new UserError(`${word} is a team rule, which can only be edited or forgotten.`);
  if (/^#?\d{1,15}$/.test(word)) return Number(word.replace("#", ""));
  throw new UserError(`"${word}" is not a memory's id. "tidemark memory list" shows the ids.`);
}

/** `2 3 5` or `2,3,5`, each once. */
export function splitIds(words: string[]): string[] {
  return [...new Set(words.flatMap((word) => word.match(/[^\s,]+/g) ?? [word]))];
}

export function isTeamId(word: string): boolean {
  return word.startsWith("team-");
}

export function useStore<T>({ workspace }: Runtime, use: (store: Store) => T): T {
  try {
    return withStore(workspace, use, { patient: true });
  } finally {
    const notice = takeDamageNotice(workspace.home);
    if (notice) warn(notice);
  }
}

export function scopeLabel({ scope, language, project }: Memory, withProject = false): string {
  return language ?? (scope === "project" && withProject ? `project ${project}` : scope);
}

/** How a rule is told, where that is not as usual. */
export function tellingLabels({ pinned, paths }: Pick<Memory, "pinned" | "paths">): string[] {
  return [...(pinned ? ["pinned"] : []), ...paths];
}

export function instructionLine({ path, line, text }: Statement): string {
  return paint("yellow", `It contradicts ${path}:${line}: ${excerpt(cleanText(text), 200)}`);
}

/** A proposal also shows its confidence, its latest quote, what it contradicts and the folder that it names. */
export function memoryLines(
  memories: (Memory & Partial<ReviewItem>)[],
  withProject = false,
  team: TeamRule[] = [],
): string[] {
  const rows = memories.flatMap((memory) => {
    const { id, text, status, confidence, evidence, conflicts = [], contradicts, offered_paths = [] } = memory;
    const isPending = status === "pending";
    const label = [
      scopeLabel(memory, withProject),
      ...tellingLabels(memory),
      status !== "approved" && status,
      isPending && confidence.toFixed(2),
    ];
    const quote = isPending ? evidence.at(-1)?.quote : undefined;
    const notes = [
      ...(quote ? [paint("dim", `“${quote}”`)] : []),
      ...conflicts.map((other) => paint("yellow", `contradicts ${other.id}: ${other.text}`)),
      ...(contradicts ? [instructionLine(contradicts)] : []),
      ...(offered_paths.length > 0 ? [`could be told only there: ${pathFlags(offered_paths)}`] : []),
    ];
    return [
      [paint("cyan", String(id)), paint("dim", label.filter(Boolean).join(", ")), text],
      ...notes.map((note) => ["", "", note]),
    ];
  });
  const teamRows = team.map((rule) => [
    paint("cyan", rule.id),
    paint("dim", cleanText(["team", ...tellingLabels(rule)].join(", "))),
    cleanText(rule.text),
  ]);
  return [...table(rows), ...table(teamRows)];
}

export function pathFlags(paths: string[]): string {
  return paths.map((path) => `--path "${path}"`).join(" ");
}

export function commitLine({ path }: TeamChange): string {
  return `Commit ${dirname(path)} so that the team gets the change.`;
}

export function guardsGoneLines(ids: string[]): string[] {
  return ids.map((id) => `Removed the guard ${id}.`);
}

/** What else a decision changed, or left in conflict. */
export function consequenceLines({ memory, replaced, conflicts, opposed_guards, removed_guards }: Decision): string[] {
  return [
    ...replaced.map(({ id, text }) => `It replaces ${id}, which it contradicts: ${text}`),
    ...conflicts.map(({ id, text }) => paint("yellow", `It contradicts ${id}, which stays: ${text}`)),
    ...opposed_guards.map((id) => paint("yellow", `The guard ${id} stays on, and may refuse what this rule asks for.`)),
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
    `A session here starts with ${plural(shown, "memory", "memories")}. The budget leaves out ${left_out}, which come with the prompts that bear on them.`,
  ];
}

export function waitingLine(count: number, flags = ""): string {
  return `${plural(count, "proposal waits", "proposals wait")}: run "tidemark memory review${flags}".`;
}
