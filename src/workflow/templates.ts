/** The files that `init` and `workflow init` write. */

import type { Level } from "../model/criticality.ts";
import { CONFIG_KEYS, KEYS, type KeySpec } from "../workspace/config/keys.ts";
import { CONFIG_VERSION } from "../workspace/config/layers.ts";

export interface WorkflowSeed {
  id: string;
  /** The file's own path, from the repository's top. */
  file: string;
  criticality?: Level;
  time: string;
}

export function workflowTemplate({ id, file, criticality, time }: WorkflowSeed): string {
  const level = criticality ? `criticality: ${criticality}` : "# criticality: C2";
  return `schema_version: "2.0"

workflow:
  id: ${JSON.stringify(id)}
  name: null
  status: ACTIVE # COMPLETE when it is done; a finished workflow is not resumed
  ${level} # C1 to C4; at C3 and C4 the agent asks before it goes on after a compaction
  created_at: "${time}"

phases:
  - id: 1
    name: Plan
    status: IN_PROGRESS # PENDING, IN_PROGRESS, BLOCKED or COMPLETE

# What an agent with an empty context needs in order to carry on.
# Update it when a phase starts or ends, after each gate iteration, decision and finished agent, and after a compaction.
resumption:
  recovery_state:
    updated_at: "${time}" # set at every update
    workflow_status: ACTIVE
    current_phase: 1
    current_phase_name: Plan
    current_activity: null # what is under way at this moment
    current_state: Nothing has been done yet.
    next_step: List the phases and their gates in this file.
    last_checkpoint: null
    context_fill_at_update: null # 0 to 1, from the context monitor
    cross_session_portable: true # nothing here needs the conversation
    ephemeral_references: false # no temporary files, no "see above"

  files_to_read: # priority 1 is read first
    - path: ${JSON.stringify(file)}
      priority: 1
      purpose: The plan and its state
      sections: [resumption]

  quality_trajectory:
    gates_completed: []
    gates_remaining: []
    current_gate: null
    current_gate_iteration: null
    score_history: {} # qg-1: [0.88, 0.93]
    lowest_dimension: null
    total_iterations_used: 0

  defect_summary:
    total_defects_found: 0
    total_defects_resolved: 0
    unresolved_defects: []
    recurring_patterns: []
    last_gate_primary_defect: null

  decision_log: [] # each with decision, rationale and timestamp

  agent_summaries: {} # agent name: its outcome, in one line

  compaction_events:
    count: 0
    events: [] # each with timestamp, phase and checkpoint
`;
}

/** Every key that a repository may set, commented out at its default. */
export function configTemplate(): string {
  const out = [
    '# Settings for this repository. Remove the "#" before a key to change it; "tidemark config show" lists what holds.',
    `version = ${CONFIG_VERSION}`,
  ];
  const shared = CONFIG_KEYS.filter((key) => !KEYS[key].personal);
  const sectionOf = (key: string): string => key.slice(0, Math.max(key.indexOf("."), 0));
  for (const section of new Set(["", ...shared.map(sectionOf)])) {
    if (section !== "") out.push("", `[${section}]`);
    for (const key of shared.filter((each) => sectionOf(each) === section)) {
      const spec: KeySpec = KEYS[key];
      out.push(`# ${spec.help}`, `# ${key.slice(key.indexOf(".") + 1)} = ${JSON.stringify(spec.default ?? "auto")}`);
    }
  }
  return `${out.join("\n")}\n`;
}

export const RULES_TEMPLATE = `# Rules

Each list item in this file is a rule for everyone who works in this repository. End one with (paths: \`src/api/**\`) to have
it told only with those files, or with (pinned) to have it always told.

Each marker below is repeated at every prompt, the lowest rank first, within 600 tokens. Add your own in the same form.

<!-- L2-REINJECT: rank=1, content="Keep to the user's constraints and remembered rules, and review your own work before you hand it over." -->
<!-- L2-REINJECT: rank=8, content="AE-006: at CRITICAL fill, finish the step and record your state, then carry on. Ask the user first only where the context monitor says so (C3 and C4)." -->
<!-- L2-REINJECT: rank=9, content="With an ORCHESTRATION.yaml, update its resumption and updated_at at each phase, gate, decision and finished agent." -->

## Escalation

| Rule | Trigger | Action | Mechanism |
| --- | --- | --- | --- |
| AE-001 | An edit to the constitution | The session becomes C4 | \`governance\` note, pre-tool hook |
| AE-002 | An edit to rule or governance files | At least C3 | \`governance\` note, pre-tool hook |
| AE-003 | A new or changed decision record | At least C3 | \`governance\` note, pre-tool hook |
| AE-004 | A change to an accepted decision record | C4 | \`governance\` note, pre-tool hook |
| AE-006a | CRITICAL fill, at any level | Checkpoint, finish the step, update the resumption | \`context-monitor\`; the hook saves the checkpoint |
| AE-006b | EMERGENCY fill at C1 or C2 | Checkpoint and carry on; hand off only if no automatic compaction will follow | \`context-monitor\`; the hook saves the checkpoint |
| AE-006c | EMERGENCY fill at C3 or C4 | Checkpoint and ask the user | \`context-monitor\`; the hook saves the checkpoint |
| AE-006d | A compaction at C3 or C4 | The user confirms before work goes on | \`resumption-context\` and \`compaction-alert\` |
| AE-006e | A second compaction at C3 or C4 | Also advise a new session | \`resumption-context\` and \`compaction-alert\` |

Only a level set in the config, or in a workflow that the session wrote to, makes the agent wait for a person.
`;

export const GUARDS_TEMPLATE = `# Guards for everyone who works in this repository. "tidemark guard test COMMAND" tries them.
version = 1

# [[guard]]
# command = "git push --force"
# reason = "Push a new commit instead."

# [[guard]]
# path = "src/generated/**"
# reason = "Change the schema and generate the code again."
`;

export const PROTOCOL_HEADING = "## Keeping ORCHESTRATION.yaml resumable";

export const PROTOCOL_TEMPLATE = `${PROTOCOL_HEADING}

When you run a workflow, your context can be compacted at any moment, and the file's \`resumption\` section is what you
get back. Update it at each event below, before you start the next step.

| Event | Update |
| --- | --- |
| Phase start | \`current_phase\`, \`current_phase_name\`, \`current_activity\`, \`next_step\` and \`files_to_read\` |
| Phase end | The phase's \`status\`, \`last_checkpoint\`, \`current_state\` and \`next_step\`; after the last phase, \`workflow.status\` |
| Gate iteration | \`quality_trajectory\` (gate, iteration, score, weakest dimension) and \`defect_summary\` |
| Compaction | Add to \`compaction_events\`, then read \`files_to_read\` in order of priority |
| Cross-phase decision | Add the decision and its rationale to \`decision_log\` |
| Agent completion | One line in \`agent_summaries\`: the outcome, and where its output is |

In the same edit, set \`recovery_state.updated_at\` to the current UTC time and \`context_fill_at_update\` to the latest
reading. Write for a reader who has seen none of the conversation: give paths from the repository's top, and make
\`next_step\` one action that can be started at once. \`tidemark workflow check\` validates the file.
`;
