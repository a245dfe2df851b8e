/** Care of the home and the checkpoints, at the start of a session. */
import { tidyCheckpoints } from "../../session/checkpoints.ts";
import { redactStoredAgain } from "../../session/redact-again.ts";
import { keepLastGood } from "../../workspace/config/last-good.ts";
import { identifyProject, rememberProject } from "../../workspace/project-identity.ts";
import { removeExpired } from "../../workspace/retention.ts";
import type { Feature } from "../feature.ts";

/** After an upgrade a large home is redacted over several starts, so that none is slow. */
const REDACTING_MS = 500;

export const housekeeping: Feature = {
  name: "housekeeping",
  run({ workspace, deadline }) {
    const { home } = workspace;
    keepLastGood(home);
    rememberProject(home, identifyProject(workspace));
    removeExpired(workspace, deadline);
    redactStoredAgain(workspace, Math.min(deadline, Date.now() + REDACTING_MS));
    tidyCheckpoints(workspace);
    return undefined;
  },
};
