/** What a person needs to know to decide on a memory. */
import type { Host } from "../../model/host.ts";
import { describeGuard, type GuardDraft } from "../guards/offer.ts";
import type { Memory } from "../memory/memory.ts";
import { namedFolders } from "../memory/paths.ts";
import { listMemories } from "../memory/queries.ts";
import { conflictsOfEach } from "../memory/related.ts";
import { revisionOf } from "../memory/store/changes.ts";
import type { Store } from "../memory/store/store.ts";
import { instructionMatcher, type Statement } from "./instructions.ts";
import { draftFor, isFromHere } from "./linked-guards.ts";

export interface ReviewItem extends Memory {
  /** For `requireUnchanged`. */
  revision: string;
  /** The approved and pending memories that say the opposite. */
  conflicts: Memory[];
  /** What says the opposite in the files that an agent loads by itself. */
  contradicts: Statement | null;
  /** The folders that it names, which it could be limited to. */
  offered_paths: string[];
  /** The guard that could enforce it. `pastMatches` tells when that would have stopped the agent. */
  guard: (GuardDraft & { description: string }) | null;
}

/** `hosts` are the agents whose instruction files count. */
export function reviewItems(store: Store, memories: Memory[], hosts: readonly Host[] = []): ReviewItem[] {
  const conflicts = conflictsOfEach(store, memories);
  const instructed = instructionMatcher(store.workspace, hosts);
  return memories.map((memory, index) => {
    const draft = draftFor(store, memory);
    const isHere = isFromHere(store, memory);
    const match = isHere ? instructed(memory.text) : undefined;
    return {
      ...memory,
      revision: revisionOf(memory),
      conflicts: conflicts[index] ?? [],
      contradicts:
        match?.relation === "contradiction" ? { path: match.path, line: match.line, text: match.text } : null,
      offered_paths: isHere && memory.paths.length === 0 ? namedFolders(memory.text, store.workspace.root) : [],
      guard: draft ? { ...draft, description: describeGuard(draft) } : null,
    };
  });
}

export function reviewItem(store: Store, memory: Memory, hosts?: readonly Host[]): ReviewItem {
  return reviewItems(store, [memory], hosts)[0] as ReviewItem;
}

/** The proposals that wait, most confident first. `all` adds other projects'. */
export function reviewQueue(
  store: Store,
  { all = false, hosts }: { all?: boolean; hosts?: readonly Host[] } = {},
): ReviewItem[] {
  return reviewItems(store, listMemories(store, { statuses: ["pending"], reach: all ? "all" : "visible" }), hosts);
}
