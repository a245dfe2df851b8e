import { clip } from "../../../lib/text.ts";
import type { Item, Section } from "../../../model/blocks/block.ts";
import { withinBytes } from "../../../model/blocks/within-bytes.ts";
import type { ActiveWorkflow } from "../../../workflow/active.ts";
import { ranked } from "./items.ts";

function joined(parts: (string | false | null)[], separator: string): string {
  return parts.filter(Boolean).join(separator);
}

/** "Workflow api-v2 (ACTIVE, C3) in plans/ORCHESTRATION.yaml". */
export function workflowTitle({ id, status, criticality, file }: ActiveWorkflow): string {
  const facts = joined([status && clip(status, 20), criticality], ", ");
  return joined(["Workflow", id && clip(id, 60), facts && `(${facts})`, `in ${file}`], " ");
}

export function qualityLine({ quality }: ActiveWorkflow): string {
  const { current_gate, current_gate_iteration, gates_completed, gates_remaining, scores, lowest_dimension } = quality;
  const iteration = current_gate_iteration === null ? "" : `, iteration ${current_gate_iteration}`;
  const parts = [
    current_gate && `at ${current_gate}${iteration}`,
    gates_completed.length > 0 && `passed ${clip(gates_completed.join(", "), 70)}`,
    gates_remaining.length > 0 && `to come ${clip(gates_remaining.join(", "), 50)}`,
    scores.length > 0 && `scores ${clip(scores.slice(-2).reverse().join("; "), 90)}`,
    lowest_dimension && `weakest: ${clip(lowest_dimension, 40)}`,
  ];
  return joined(parts, "; ");
}

/** Ranked to interleave with `stateSections`, so that each kind of fact gets its first item in before any gets its third. */
export function workflowSections(workflow: ActiveWorkflow | undefined, tight = false): Section[] {
  if (!workflow) return [];
  const { phase, phase_name, current_state, next_step, last_checkpoint, updated_at, file } = workflow;
  const line = (label: string, text: string | null, bytes: number, rank: number): Item[] =>
    text ? [{ text: `${label}${withinBytes(text, bytes)}`, rank }] : [];
  const position = joined(
    [
      joined([phase && `phase ${phase}`, phase_name], ", "),
      last_checkpoint && `last checkpoint ${clip(last_checkpoint, 40)}`,
      updated_at && `as of ${updated_at}`,
    ],
    "; ",
  );
  const head = [
    ...line("", workflowTitle(workflow), 320, 1),
    ...line("Workflow position: ", position, 180, 2),
    ...line("Workflow state: ", current_state, 220, tight ? 8 : 3),
    ...line("Workflow next step: ", next_step, tight ? 160 : 360, 1),
  ];
  if (tight) return [{ items: head }];
  const decisions = workflow.decisions
    .toReversed()
    .map(({ decision, rationale }) => joined([clip(decision, 120), rationale && `(${clip(rationale, 80)})`], " "));
  const agents = workflow.agent_summaries
    .toReversed()
    .map(({ agent, summary }) => joined([agent, clip(summary, 110)], ": "));
  const files = workflow.files_to_read
    .filter(({ path }) => path !== file)
    .map(({ path, purpose }) => joined([path, purpose && `(${clip(purpose, 50)})`], " "));
  const defects = workflow.unresolved_defects.join(", ");
  return [
    {
      items: [
        ...head,
        ...line("Quality gates: ", qualityLine(workflow), 300, 3),
        ...line("Open defects: ", defects, 140, 10),
      ],
    },
    { title: "Workflow decisions, newest first:", items: ranked(decisions, 3, 7) },
    { title: "Agent summaries, newest first:", items: ranked(agents, 3, 8) },
    { title: "Files to read, by priority:", items: ranked(files, 3, 5) },
  ];
}
