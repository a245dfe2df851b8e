import { higherLevel, type Level } from "../model/criticality.ts";
import type { Session } from "./session.ts";

export interface Criticality {
  level: Level;
  /** Somebody chose C3 or C4 for this work, so the agent may be made to wait for a person. */
  attended: boolean;
}

/** The highest of the config's, the workflow's and the session's own. The default of C2 yields to a workflow's C1. */
export function criticalityOf({ workspace, journal }: Session): Criticality {
  const { workflow, escalated } = journal.state;
  const key = "context_monitor.criticality";
  const configured = workspace.origins[key] && workspace.config[key];
  const base = higherLevel(configured ?? workflow?.level ?? workspace.config[key], workflow?.level);
  const chosen = higherLevel(configured ?? "C1", workflow?.touched ? workflow.level : undefined);
  return { level: higherLevel(base, escalated), attended: chosen >= "C3" };
}
