import { tableOf } from "../../../knowledge/guards/file.ts";
import type { Guard } from "../../../knowledge/guards/guard.ts";
import { describeGuard } from "../../../knowledge/guards/offer.ts";
import { type ListedGuard, listGuards } from "../../../knowledge/guards/store.ts";
import type { Store } from "../../../knowledge/memory/store/store.ts";
import { fingerprint } from "../../../lib/text.ts";

export interface GuardView extends ListedGuard {
  description: string;
  revision: string;
  /** False for one of another project. */
  holds_here: boolean;
}

export function guardRevision(guard: Guard): string {
  return fingerprint(JSON.stringify(tableOf(guard)));
}

/** Those that hold here come first. */
export function guardViews({ workspace, project }: Store): GuardView[] {
  return listGuards(workspace)
    .map((guard) => ({
      ...guard,
      description: describeGuard(guard),
      revision: guardRevision(guard),
      holds_here: guard.project === undefined || project.keys.includes(guard.project),
    }))
    .sort((a, b) => Number(b.holds_here) - Number(a.holds_here));
}
