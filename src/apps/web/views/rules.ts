/** Memories, team rules and guards side by side, so that the page can show which rules work. */
import { describeGuard } from "../../../knowledge/guards/offer.ts";
import { guardProblems } from "../../../knowledge/guards/store.ts";
import { type Memory, type Status, scopeKey } from "../../../knowledge/memory/memory.ts";
import { listMemories, searchMemories } from "../../../knowledge/memory/queries.ts";
import type { Store } from "../../../knowledge/memory/store/store.ts";
import { instructionMatcher } from "../../../knowledge/rules/instructions.ts";
import { guardsOf, keptGuards, readPersonalGuards } from "../../../knowledge/rules/linked-guards.ts";
import { type ReviewItem, reviewItems } from "../../../knowledge/rules/review.ts";
import { readRepositoryRules } from "../../../knowledge/team/read.ts";
import { formatTeamRule, type TeamRule } from "../../../knowledge/team/rules-file.ts";
import { fingerprint } from "../../../lib/text.ts";
import type { Host } from "../../../model/host.ts";
import { type GuardView, guardViews } from "./guards.ts";
import { type When, whenTold } from "./telling.ts";

export const RULES_PER_PAGE = 200;
export const MAX_RULES = 10_000;

export interface MemoryView extends ReviewItem {
  told: When;
  /** Null when it has no guard. `elsewhere`: on, for another project. */
  guarded: "on" | "off" | "elsewhere" | null;
  /** How often its guards have fired. Null when it has none. */
  times_enforced: number | null;
  /** What a guard for it would do, while it has none here. */
  offer: string | null;
}

export interface RetiredView extends ReviewItem {
  /** Its guard comes back with it. */
  had_guard: boolean;
}

export interface TeamRuleView extends TeamRule {
  revision: string;
  told: When;
}

export interface RulesView {
  memories: MemoryView[];
  /** There are more than are listed. */
  more: boolean;
  team: TeamRuleView[];
  /** The rejected and the replaced. */
  retired: RetiredView[];
  guards: GuardView[];
  /** How many match the query, listed or not. */
  counts: Record<"memories" | "team" | "retired" | "guards", number>;
  /** Of all the rules that hold here, how many do not fit at the start of a session. */
  start: { rules: number; left_out: number };
  problems: string[];
}

export function teamRevision(rule: TeamRule): string {
  return fingerprint(formatTeamRule(rule));
}

function holdsWords(query: string, ...texts: string[]): boolean {
  const all = texts.join(" ").toLowerCase();
  return query
    .toLowerCase()
    .split(/\s+/)
    .every((word) => all.includes(word));
}

function findMemories(store: Store, query: string, statuses: Status[]): Memory[] {
  if (query.trim() === "") return listMemories(store, { statuses });
  // The index holds no paths.
  const all = query.includes("/") ? listMemories(store, { statuses }) : [];
  const byPath = all.filter(({ text, paths }) => holdsWords(query, text, ...paths));
  return byPath.length > 0 ? byPath : searchMemories(store, query, { statuses });
}

function guardState(own: GuardView[]): MemoryView["guarded"] {
  const here = own.filter(({ holds_here }) => holds_here);
  if (here.length > 0) return here.some(({ enabled }) => enabled) ? "on" : "off";
  return own.length > 0 ? "elsewhere" : null;
}

export function rulesView(store: Store, hosts: readonly Host[], query: string, limit: number): RulesView {
  const { workspace } = store;
  const repository = readRepositoryRules(workspace.root);
  const told = whenTold(store, repository.team, instructionMatcher(workspace, hosts));
  const allGuards = guardViews(store);
  const guardFile = readPersonalGuards(store);

  function memoryView(item: ReviewItem): MemoryView {
    const own = guardsOf(store, item, allGuards);
    const guarded = guardState(own);
    const fired = own.reduce((sum, { refusals, warnings }) => sum + refusals + warnings, 0);
    return {
      ...item,
      told: told.memories.get(item.id) ?? (store.scopeKeys().includes(scopeKey(item)) ? "left-out" : "elsewhere"),
      guarded,
      times_enforced: own.length > 0 ? fired : null,
      offer: item.guard && (guarded === null || guarded === "elsewhere") ? describeGuard(item.guard) : null,
    };
  }

  const memories = findMemories(store, query, ["approved"]);
  const retired = findMemories(store, query, ["rejected", "replaced"]);
  const team = repository.team.filter(({ text, paths }) => holdsWords(query, text, ...paths));
  const guards = allGuards.filter(({ id, description, reason, project = "" }) =>
    holdsWords(query, id, description, reason, project),
  );
  const whens = [...told.memories.values(), ...told.team.values()];
  return {
    memories: reviewItems(store, memories.slice(0, limit), hosts).map(memoryView),
    more: memories.length > limit,
    team: team
      .slice(0, limit)
      .map((rule) => ({ ...rule, revision: teamRevision(rule), told: told.team.get(rule.id) ?? "off" })),
    retired: reviewItems(store, retired.slice(0, limit)).map((item) => ({
      ...item,
      had_guard: keptGuards(store, item, guardFile).tables.length > 0,
    })),
    guards,
    counts: { memories: memories.length, team: team.length, retired: retired.length, guards: guards.length },
    start: { rules: whens.length, left_out: whens.filter((when) => when === "left-out").length },
    problems: [...guardProblems(workspace), ...repository.problems],
  };
}
