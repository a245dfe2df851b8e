import { createMatcher } from "../../../knowledge/memory/cluster.ts";
import type { Store } from "../../../knowledge/memory/store/store.ts";
import { type ReviewItem, reviewQueue } from "../../../knowledge/rules/review.ts";
import { readRepositoryRules } from "../../../knowledge/team/read.ts";
import type { Host } from "../../../model/host.ts";

export interface ProposalView extends ReviewItem {
  /** The team's rule that says the opposite. Approving cannot replace that. */
  contradicts_team: string | null;
}

export function reviewView(store: Store, hosts: readonly Host[]): ProposalView[] {
  const matchTeam = createMatcher(readRepositoryRules(store.workspace.root).team);
  return reviewQueue(store, { hosts }).map((item) => {
    const match = matchTeam(item.text);
    return { ...item, contradicts_team: match?.relation === "contradiction" ? match.item.text : null };
  });
}
