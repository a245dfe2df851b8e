import { decide } from "../../knowledge/guards/decide.ts";
import type { Feature, ToolHook } from "../feature.ts";
import { HELD } from "./held-warnings.ts";

/** Refuses a command or a write that a guard names, or warns about it. */
export const guards: Feature<ToolHook> = {
  name: "guards",
  forSubagents: true,
  personal: true,
  run(context) {
    const { event, journal, workspace, deadline } = context;
    if (event.kind === "post-tool") {
      if (journal.get(HELD).warnings.length === 0) return undefined;
      return import("./guard-outcome.ts").then(({ heldOutcome }) => heldOutcome({ ...context, event }));
    }
    const decision = decide(workspace, event.tool, event.cwd, deadline);
    const { hits, problems, requirements, unchecked } = decision;
    if (hits.length + problems.length + requirements.length === 0 && !unchecked) return undefined;
    return import("./guard-outcome.ts").then(({ guardOutcome }) => guardOutcome({ ...context, event }, decision));
  },
};
