import { loadSnapshot } from "../../session/snapshot/store.ts";
import type { Feature } from "../feature.ts";
import { constraintItems } from "./briefing/items.ts";

/** A subagent sees only its task, and none of what the user has said in the session. */
export const subagentConstraints: Feature = {
  name: "session-constraints",
  forSubagents: true,
  run(context) {
    if (!context.workspace.config["resumption.enabled"]) return undefined;
    const items = constraintItems(loadSnapshot(context), "", 1, 1);
    if (items.length === 0) return undefined;
    return {
      block: {
        tag: "session-constraints",
        budget: 250,
        rules: "defers",
        reason: "a subagent started, in a session where the user has set constraints",
        sections: [{ title: "The user said this in the session that you work for, and it holds for you too:", items }],
      },
    };
  },
};
