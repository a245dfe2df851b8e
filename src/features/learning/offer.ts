/** Shows the user a rule that a prompt of just "remember" will approve. */
import { type Memory, scopeKey } from "../../knowledge/memory/memory.ts";
import { quotedInSession } from "../../knowledge/memory/propose.ts";
import { conflictsOf } from "../../knowledge/memory/related.ts";
import { findMemory } from "../../knowledge/memory/store/rows.ts";
import type { Store } from "../../knowledge/memory/store/store.ts";
import { clip, fingerprint } from "../../lib/text.ts";
import type { Journal } from "../../session/journal.ts";
import type { Session } from "../../session/session.ts";
import { LEARNING } from "./state.ts";

/** Nobody approves words that a notice has cut off, and the runner cuts one at 500 characters. */
export const LONGEST_OFFER = 420;
/** The agent may have read the prompt and found no rule in it, so the detector has to be fairly sure. */
const SHOWN_CONFIDENCE = 0.5;

/** Changes with the wording and with the scope, so that an approval covers only what was seen. */
export function wordingKey(memory: Memory): string {
  return fingerprint(`${memory.id}\n${scopeKey(memory)}\n${memory.text}`).slice(0, 12);
}

export function scopeName({ scope, language }: Memory): string {
  return { project: "this project", language: `${language} projects`, universal: "all projects" }[scope];
}

/** `memory 3, "Use npm"`, and how many more there are. */
export function mention([first, ...more]: Memory[]): string {
  return `memory ${first?.id}, "${clip(first?.text ?? "", 60)}"${more.length > 0 ? `, and ${more.length} more` : ""}`;
}

export function offer(journal: Journal, memories: Memory[]): void {
  journal.add(LEARNING, { shown: memories.map(wordingKey) });
  journal.set(LEARNING, { offered: memories.map((memory) => ({ id: memory.id, key: wordingKey(memory) })) });
}

function describe(store: Store, memory: Memory): string {
  const opposed = conflictsOf(store, memory).filter(({ status }) => status === "approved");
  const warning = opposed.length > 0 ? `, which contradicts ${mention(opposed)}` : "";
  return `"${memory.text}" for ${scopeName(memory)}${warning}`;
}

/** The notice for as many of this session's unseen proposals as fit in one. The rest come after a later turn. */
export function offerProposals(store: Store, { id, journal }: Session): string | undefined {
  const { reported, shown } = journal.get(LEARNING);
  const worthShowing = [
    ...reported.flatMap((each) => findMemory(store, each) ?? []),
    ...quotedInSession(store, id).filter((each) => !reported.includes(each.id) && each.confidence >= SHOWN_CONFIDENCE),
  ];
  const unseen = worthShowing
    .filter((memory) => memory.status === "pending" && !shown.includes(wordingKey(memory)))
    .map((memory) => ({ memory, line: describe(store, memory) }))
    .filter(({ line }) => line.length <= LONGEST_OFFER);
  const listOf = (some: typeof unseen): string => some.map(({ line }) => line).join("; ");
  const fitting = unseen.filter((_, at) => listOf(unseen.slice(0, at + 1)).length <= LONGEST_OFFER);
  journal.set(LEARNING, { mayHaveProposal: fitting.length < unseen.length });
  if (fitting.length === 0) return undefined;
  offer(
    journal,
    fitting.map(({ memory }) => memory),
  );
  const [rules, them] = fitting.length > 1 ? ["rules", "them"] : ["rule", "it"];
  return `Proposed ${rules}: ${listOf(fitting)}. Reply "remember" to keep ${them}.`;
}
