import { learnFixes } from "../../knowledge/fixes/learn.ts";
import { removeExpiredFixes } from "../../knowledge/fixes/store.ts";
import type { Feature } from "../feature.ts";
import { FIXES } from "./state.ts";

const TIME_BOX_MS = 150;

/** At the end of a turn in which a command failed, and at the end of the session. */
export const rememberFixes: Feature = {
  name: "remember-fixes",
  run(context) {
    const { workspace, journal, transcript, deadline, event } = context;
    if (workspace.home.readOnly) return undefined;
    if (event.kind === "session-end") removeExpiredFixes(workspace);
    const until = Math.min(deadline, Date.now() + TIME_BOX_MS);
    const isOpen =
      workspace.config["fixes.enabled"] && transcript !== undefined && learnFixes(context, transcript, until);
    if (!isOpen && journal.get(FIXES).failed) journal.set(FIXES, { failed: false });
    return undefined;
  },
};
