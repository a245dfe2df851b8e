import { screen } from "../../knowledge/guards/lookup.ts";
import type { Feature, ToolHook } from "../feature.ts";
import { HELD } from "./held-warnings.ts";

/** Refuses a command or a write that a guard names, or warns about it. */
export const guards: Feature<ToolHook> = {
  name: "guards",
  forSubagents: true,
  personal: true,
  run(context) {
    const { event, journal, workspace } = context;
    if (event.kind === "post-tool") {
      if (journal.get(HELD).warnings.length === 0) return undefined;
      return import("./guard-outcome.ts").then(({ heldOutcome }) => heldOutcome({ ...context, event }));
    }
    const screened = screen(workspace, event.tool, event.cwd);
    if (!screened) return undefined;
    return import("./guard-outcome.ts").then(({ guardOutcome }) => guardOutcome({ ...context, event }, screened));
  },
};
