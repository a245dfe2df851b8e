/** Finds a workflow's facts in a parsed file, in either resumption shape and wherever people put them. */
import type { Json } from "../lib/json.ts";
import { fingerprint } from "../lib/text.ts";
import { countOf, entriesOf, fields, isMapping, levelOf, MAX_ITEMS, textOf } from "./values.ts";
import type { Workflow } from "./workflow.ts";

const MAX_STEP_LENGTH = 2000;
const FINISHED = /^\W{0,4}(?:completed?|done|finished|closed|cancell?ed|abandoned|archived|superseded)\b/i;
const PRIORITY_WORDS = ["critical", "high", "medium", "low"];

export const SUBSECTIONS = [
  "recovery_state",
  "files_to_read",
  "quality_trajectory",
  "defect_summary",
  "decision_log",
  "agent_summaries",
  "compaction_events",
];

export function interpret(document: Json): Workflow {
  const top = fields(document);
  // Beside a resumption, the workflow's own keys may stand at the top.
  const head = isMapping(top.workflow) || !isMapping(top.resumption) ? fields(top.workflow) : top;
  const resumption = fields(top.resumption);
  const state = { ...resumption, ...withoutNulls(fields(resumption.recovery_state)) };
  const status = textOf(head.status ?? state.workflow_status, 60);
  const queue = fields(top.execution_queue);
  const phases = [state.current_phase, head.current_phase, queue.current_phase].map((phase) => textOf(phase, 60));
  const quality = qualityOf(fields(resumption.quality_trajectory));
  const pipelines = someOf(top.pipelines).map(([, pipeline]) => fields(pipeline));
  const steps = [top.phases, top.quality_gates, top.barriers, ...pipelines.map((pipeline) => pipeline.phases)];
  const progress = [
    phases,
    [quality.current_gate, quality.current_gate_iteration, quality.gates_completed],
    pipelines.map((pipeline) => textOf(pipeline.current_phase)),
    steps.flatMap((list) => someOf(list).flatMap(([, step]) => startedStatus(step))),
  ];
  return {
    id: textOf(head.id ?? head.workflow_id, 120),
    name: textOf(head.name, 160),
    status,
    finished: isFinished(status ?? textOf(top.status, 60)),
    criticality: criticalityOf(top, head),
    shape: shapeOf(resumption),
    updated_at: textOf(state.updated_at, 60),
    workflow_updated_at: textOf(head.updated_at, 60),
    phase: phases.find((phase) => phase !== null) ?? null,
    phase_name: textOf(state.current_phase_name, 120),
    current_state: textOf(state.current_activity ?? state.current_state ?? state.context_summary, MAX_STEP_LENGTH),
    next_step: textOf(state.next_step ?? state.next_action ?? state.next_steps, MAX_STEP_LENGTH),
    last_checkpoint: textOf(state.last_checkpoint, 120),
    files_to_read: filesOf(state.files_to_read ?? state.key_artifacts_to_read),
    quality,
    unresolved_defects: namesOf(fields(resumption.defect_summary).unresolved_defects),
    decisions: decisionsOf(state.decision_log ?? state.decisions ?? state.key_decisions ?? state.key_decision),
    agent_summaries: summariesOf(state.agent_summaries),
    compactions: countOf(fields(state.compaction_events).count),
    progress: fingerprint(JSON.stringify(progress)),
  };
}

export function isFinished(status: string | null): boolean {
  return FINISHED.test(status ?? "");
}

function withoutNulls(mapping: Json): Json {
  return Object.fromEntries(Object.entries(mapping).filter(([, value]) => value !== null));
}

function someOf(value: unknown): ReturnType<typeof entriesOf> {
  return entriesOf(value).slice(0, MAX_ITEMS);
}

/** Planning one more phase is not progress. */
function startedStatus(step: unknown): string[] {
  const status = isMapping(step) ? textOf(step.status, 40, 0)?.toUpperCase() : undefined;
  return status && status !== "PENDING" && status !== "BLOCKED" ? [status] : [];
}

function shapeOf(resumption: Json): Workflow["shape"] {
  if (isMapping(resumption.recovery_state)) return "v2";
  if ("next_step" in resumption || "current_state" in resumption) return "v1";
  return Object.keys(resumption).length > 0 ? "other" : "none";
}

/** Every place that a level may be written in, best first. */
export function statedLevels(top: Json, head: Json): unknown[] {
  const places = [
    head,
    fields(head.constraints),
    fields(top.quality),
    fields(top.adversarial),
    fields(top.constraints),
  ];
  return places.flatMap((place) => [place.criticality ?? place.criticality_level]).filter((value) => value != null);
}

/** Where only the gates have levels, the highest holds. */
function criticalityOf(top: Json, head: Json): Workflow["criticality"] {
  const ofGates = someOf(top.quality_gates).flatMap(([, gate]) => levelOf(fields(gate).criticality) ?? []);
  return statedLevels(top, head).map(levelOf).find(Boolean) ?? ofGates.sort().at(-1) ?? null;
}

function filesOf(value: unknown): Workflow["files_to_read"] {
  const files = someOf(isMapping(value) && "path" in value ? [value] : value).flatMap(([key, item]) => {
    const { path, file, priority, purpose, reason } = fields(item);
    const named = path ?? file;
    // `- PLAN.md: the phases` names a file and its purpose.
    const [first = key, note] =
      named === undefined && isMapping(item) && !key ? (entriesOf(item)[0] ?? []) : [key, item];
    const where = textOf(named ?? first ?? item, 300, 0);
    const rank = countOf(priority) ?? (PRIORITY_WORDS.indexOf(textOf(priority)?.toLowerCase() ?? "") + 1 || null);
    return where ? { path: where, priority: rank, purpose: textOf(purpose ?? reason ?? (first && note), 160, 0) } : [];
  });
  return files.sort((a, b) => (a.priority ?? Number.MAX_VALUE) - (b.priority ?? Number.MAX_VALUE));
}

/** Items by their names, each with its score if it has one. */
function namesOf(value: unknown): string[] {
  return someOf(value).flatMap(([key, item]) => {
    const { id, gate, name, score } = fields(item);
    const label = textOf(key ?? id ?? gate ?? name ?? item, 120);
    const result = textOf(score, 20, 0);
    return label === null ? [] : result === null ? label : `${label} (${result})`;
  });
}

function qualityOf(trajectory: Json): Workflow["quality"] {
  return {
    gates_completed: namesOf(trajectory.gates_completed),
    gates_remaining: namesOf(trajectory.gates_remaining),
    current_gate: textOf(trajectory.current_gate, 60),
    current_gate_iteration: countOf(trajectory.current_gate_iteration),
    scores: latestOf(trajectory.score_history).flatMap(([gate, scores]) => {
      const text = textOf(scores, 120);
      return text === null ? [] : gate === undefined ? text : `${textOf(gate, 60)}: ${text}`;
    }),
    lowest_dimension: textOf(trajectory.lowest_dimension, 80),
  };
}

function latestOf(value: unknown): ReturnType<typeof entriesOf> {
  return entriesOf(value).slice(-MAX_ITEMS);
}

function decisionsOf(value: unknown): Workflow["decisions"] {
  return latestOf(isMapping(value) && "decision" in value ? [value] : value).flatMap(([, item]) => {
    const { decision, rationale, reason } = fields(item);
    const text = textOf(decision ?? item);
    return text === null ? [] : { decision: text, rationale: textOf(rationale ?? reason) };
  });
}

function summariesOf(value: unknown): Workflow["agent_summaries"] {
  return latestOf(value).flatMap(([key, item]) => {
    const { agent, id, summary } = fields(item);
    const text = textOf(summary ?? item);
    return text === null ? [] : { agent: textOf(key ?? agent ?? id, 60), summary: text };
  });
}
