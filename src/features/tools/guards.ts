import { decide } from "../../knowledge/guards/decide.ts";
import { flag } from "../../lib/shape.ts";
import { slice } from "../../session/slices.ts";
import type { Feature, ToolHook } from "../feature.ts";

/** Set once a warning had to wait for its call's result. Until then, the post-tool hook need not look at guards. */
const GUARDS = slice("guards", "session", { warnsAfterCall: flag });

/** Refuses a command or a write that a guard names, or warns about it. */
export const guards: Feature<ToolHook> = {
  name: "guards",
  forSubagents: true,
  personal: true,
  run(context) {
    const { event, journal, workspace, deadline } = context;
    if (event.kind === "post-tool" && !journal.get(GUARDS).warnsAfterCall) return undefined;
    const decision = decide(workspace, event.tool, event.cwd, deadline);
    if (decision.hits.length + decision.problems.length === 0) return undefined;

    if (!decision.refusal && event.kind === "pre-tool" && !context.carriesCallNotes)
      journal.set(GUARDS, { warnsAfterCall: true });
    return import("./guard-outcome.ts").then(({ guardOutcome }) => guardOutcome(context, decision));
  },
};
