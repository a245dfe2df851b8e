import { readPendingCount } from "../../knowledge/memory/pending-count.ts";
import { teachesRules } from "../../knowledge/memory/progress.ts";
import { isScripted } from "../../session/scripted.ts";
import type { Feature } from "../feature.ts";
import { propose } from "../rules/proposals.ts";
import { LEARNING } from "./state.ts";

const MAX_LOCK_WAIT_MS = 250;

/** At the end of a turn, where the user is reading: the agent's proposal, or the detector's if the agent made none. */
export const showProposals: Feature<"stop"> = {
  name: "show-proposals",
  async run(context) {
    const { workspace, journal } = context;
    journal.set(LEARNING, { mayHaveProposal: false });
    if (!teachesRules(context) || isScripted(context)) return undefined;
    await propose([context], context.deadline);
    if (readPendingCount(workspace) === 0) return undefined;
    const { withStore } = await import("../../knowledge/memory/store/store.ts");
    const { offerProposals } = await import("./offer.ts");
    return { notice: withStore(workspace, (store) => offerProposals(store, context), { busyMs: MAX_LOCK_WAIT_MS }) };
  },
};
