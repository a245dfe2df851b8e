import type { Level } from "../model/criticality.ts";

export const WORKFLOW_FILE = "ORCHESTRATION.yaml";

/** What tidemark takes from a workflow file, redacted. It is also the JSON of `workflow show`. */
export interface Workflow {
  id: string | null;
  name: string | null;
  status: string | null;
  finished: boolean;
  criticality: Level | null;
  /** Of the `resumption` section: `v1` is flat, and `v2` has sub-sections. */
  shape: "v1" | "v2" | "other" | "none";
  /** The resumption's own stamp. */
  updated_at: string | null;
  workflow_updated_at: string | null;
  phase: string | null;
  phase_name: string | null;
  current_state: string | null;
  next_step: string | null;
  last_checkpoint: string | null;
  /** The most important first. */
  files_to_read: { path: string; priority: number | null; purpose: string | null }[];
  quality: {
    gates_completed: string[];
    gates_remaining: string[];
    current_gate: string | null;
    current_gate_iteration: number | null;
    scores: string[];
    lowest_dimension: string | null;
  };
  unresolved_defects: string[];
  /** Oldest first, as are the summaries. */
  decisions: { decision: string; rationale: string | null }[];
  agent_summaries: { agent: string | null; summary: string }[];
  compactions: number | null;
  /** Changes when the phase or the gate does. */
  progress: string;
}

export function isWorkflowFile(path: string): boolean {
  const name = path.slice(Math.max(path.lastIndexOf("/"), path.lastIndexOf("\\")) + 1);
  return name === WORKFLOW_FILE || name === "ORCHESTRATION.yml";
}

/** A flat resumption has no stamp of its own, so there the workflow's stands in. */
export function resumptionStamp({ shape, updated_at, workflow_updated_at }: Workflow): string | null {
  return updated_at ?? (shape === "v1" || shape === "other" ? workflow_updated_at : null);
}
