import { lines } from "../../model/blocks/block.ts";
import { loadSnapshot } from "../../session/snapshot/store.ts";
import type { Feature } from "../feature.ts";
import { activeWorkflow } from "../track/workflow.ts";
import { stateSections } from "./briefing/state.ts";
import { workflowSections } from "./briefing/workflow.ts";
import { checkpointOfCompaction, confirmationRule, markDelivered } from "./resumption.ts";

/** Once per compaction: a line if the resumption has arrived, else the state itself. */
export const compactionAlert: Feature = {
  name: "compaction-alert",
  async run(context) {
    const { journal, workspace } = context;
    if (!journal.claim("alert", "cycle")) return undefined;
    const id = checkpointOfCompaction(context);
    const happened = `The context was compacted (compaction ${journal.state.cycle}${id ? `, checkpoint ${id}` : ""}).`;
    const block = { tag: "compaction-alert", budget: 280, shrinks: "last" as const };
    if (!journal.claim("resumption", "cycle")) {
      const sections = [lines(`${happened} ${confirmationRule(context) ?? "Its state is in resumption-context."}`)];
      return { block: { ...block, reason: "the first prompt after a compaction", sections } };
    }
    const heading = lines(`${happened} Below is history; the newest message wins.`, confirmationRule(context));
    return {
      notice: id && `checkpoint ${id} was saved; the agent has its state back.`,
      block: {
        ...block,
        reason: "the first prompt after a compaction, and no resumption had arrived",
        sections: [
          heading,
          ...workflowSections(await activeWorkflow(context), true),
          ...stateSections(loadSnapshot(context), workspace.root, "tight"),
        ],
        delivered: () => markDelivered(context),
      },
    };
  },
};
