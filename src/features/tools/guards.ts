import { decide } from "../../knowledge/guards/decide.ts";
import type { Feature } from "../feature.ts";

/** Counts warnings that had to wait for the call's result. Until there is one, post-tool need not look at guards. */
const DEFERRED = "deferred-warnings";

/** Refuses a command or a write that a guard names, or warns about it. */
export const guards: Feature = {
  name: "guards",
  forSubagents: true,
  personal: true,
  run(context) {
    const { event, host, journal, workspace, deadline } = context;
    if (!event.tool || (event.kind === "post-tool" && !journal.state.counts[DEFERRED])) return undefined;
    const decision = decide(workspace, event.tool, event.cwd, deadline);
    if (decision.hits.length + decision.problems.length === 0) return undefined;

    if (!decision.refusal && event.kind === "pre-tool" && host.traits.mutePreTool)
      journal.append({ k: "count", name: DEFERRED, by: 1 });
    return import("./guard-outcome.ts").then(({ guardOutcome }) => guardOutcome(context, decision));
  },
};
