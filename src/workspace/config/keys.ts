import type { Level } from "../../model/criticality.ts";

export type ValueType =
  | "boolean"
  | "fraction"
  | "count"
  | "positive"
  | "text"
  | "level"
  | "profile"
  | "list"
  | "patterns"
  /** Text that replaces a built-in passage, or `false` to leave the passage out. */
  | "passage";

export const PROFILES = ["full", "quiet"] as const;
export type Profile = (typeof PROFILES)[number];

export interface KeySpec<T = unknown> {
  type: ValueType;
  /** Null means off, detected or built in, and can be set as `"off"` or `"auto"`. */
  default: T;
  help: string;
  /** Read from the user layer and the environment alone: a cloned repository must not decide it. */
  personal?: true;
}

const key = <T>(type: ValueType, fallback: T, help: string): KeySpec<T> => ({ type, default: fallback, help });
const flag = (fallback: boolean, help: string): KeySpec<boolean> => key("boolean", fallback, help);
const personal = <T>(spec: KeySpec<T>): KeySpec<T> => ({ ...spec, personal: true });
const passage = (help: string): KeySpec<string | false | null> => key("passage", null, help);

export const KEYS = {
  enabled: flag(true, "All of tidemark. A repository that turns it off still gets your personal guards."),
  profile: key<Profile>("profile", "full", "With `quiet`, a calm prompt adds nothing. A first install selects it."),
  project: key("text", "", "The active project of a `projects/PROJ-NNN-slug` workspace."),
  "project_context.enabled": flag(true, "The `<project-context>` block."),
  "context_monitor.enabled": flag(true, "The `<context-monitor>` block and the checkpoint at CRITICAL."),
  "context_monitor.nominal_threshold": key("fraction", 0.55, "The fill at which NOMINAL ends and LOW starts."),
  "context_monitor.warning_threshold": key("fraction", 0.7, "The fill at which WARNING starts."),
  "context_monitor.critical_threshold": key("fraction", 0.8, "The fill at which CRITICAL starts."),
  "context_monitor.emergency_threshold": key("fraction", 0.88, "The fill at which EMERGENCY starts."),
  "context_monitor.compaction_detection_threshold": key("count", 10_000, "A larger drop in tokens re-arms the tiers."),
  "context_monitor.context_window_tokens": key<number | null>(
    "positive",
    null,
    "The working window; detected if unset.",
  ),
  "context_monitor.criticality": key<Level>("level", "C2", "C1 to C4. Picks the thresholds unless you set them."),
  "quality.enabled": flag(true, "The `<quality-framework>` block."),
  "quality.threshold": key("fraction", 0.92, "The score that a deliverable must reach."),
  "quality.min_iterations": key("positive", 3, "The least number of creator-critic-revision rounds."),
  "quality.gate": passage("Replaces the `quality-gate` section; `false` leaves it out."),
  "quality.principles": passage("Replaces the `constitutional-principles` section; `false` leaves it out."),
  "quality.strategies": passage("Replaces the `adversarial-strategies` section; `false` leaves it out."),
  "quality.criticality": passage("Replaces the `decision-criticality` section; `false` leaves it out."),
  "reinforcement.enabled": flag(true, "The `<quality-reinforcement>` block."),
  "reinforcement.full_every_tokens": key(
    "count",
    0,
    "Send all rules only this often, the top ones in between. 0: always all.",
  ),
  "rules.enabled": flag(true, "The `<rules>` and `<team-rules>` blocks."),
  "resumption.enabled": flag(true, "The `<resumption-context>` and `<compaction-alert>` blocks."),
  "resumption.max_age_days": key("count", 7, "Older sessions, checkpoints and workflows are not resumed."),
  "last_session.enabled": flag(true, "The `<last-session>` block."),
  "first_turn.enabled": flag(true, "The `<first-turn>` block."),
  "first_turn.role": passage("Replaces the role reminder in `<first-turn>`; `false` leaves it out."),
  "first_turn.lock": flag(false, "Refuse writes and commands until the agent has acknowledged its briefing."),
  "memory.enabled": flag(true, "The `<memories>` block, and proposals."),
  "memory.auto_approve_threshold": personal(
    key<number | null>("fraction", null, "Store proposals of this confidence without review. Off if unset."),
  ),
  "memory.reword_command": personal(
    key("text", "", "A command that rewords and filters proposals in `review` and `mine`."),
  ),
  "memory.notice": flag(true, "The `<possible-rule>` block, which asks the agent to propose a rule that you state."),
  "memory.from_scripts": personal(flag(false, "Also learn from scripted runs, such as `claude -p`.")),
  "memory.max_queries": key("count", 2, "How many `memory_context` queries a session may make."),
  "memory.query_tokens": key("positive", 500, "The size of one `memory_context` query's answer."),
  "memory.session_tokens": key("positive", 3000, "All that `memory_context` may return in one session."),
  "fixes.enabled": flag(true, "Remember what fixed a failed command, and the `<known-fix>` block."),
  "fixes.retention_days": personal(key("positive", 60, "How long a fix is kept after it last worked.")),
  "guards.builtin": personal(
    flag(true, "Stop the agent from approving memories or removing guards through its shell."),
  ),
  "governance.enabled": flag(true, "The `<governance>` note, and the rise in criticality that comes with it."),
  "governance.c3_paths": key(
    "list",
    ["docs/governance/**", ".context/rules/**", ".claude/rules/**", ".tidemark/rules.md"],
    "Editing these makes the session at least C3.",
  ),
  "governance.c4_paths": key("list", ["docs/governance/*CONSTITUTION*"], "Editing these makes the session C4."),
  "governance.adr_paths": key(
    "list",
    ["**/adr/*.md", "**/adrs/*.md", "**/decisions/*.md", "**/ADR-*.md"],
    "Decision records: C3, or C4 once one is accepted or baselined.",
  ),
  "workflow.enabled": flag(true, "Read `ORCHESTRATION.yaml`, and warn when its resumption is stale."),
  "workflow.stale_after_minutes": key("positive", 60, "The age at which `updated_at` counts as old."),
  "recall.enabled": flag(true, "Index sessions for `tidemark recall`."),
  "recall.retention_days": personal(key("positive", 90, "How long sessions stay in the recall index.")),
  "install.mcp_hooks": personal(
    flag(true, "`install-hooks` lets the MCP server answer the post-tool hook where it can, which saves a process."),
  ),
  "retention.days": personal(key("positive", 30, "How long journals and checkpoints are kept.")),
  "retention.checkpoints": personal(key("positive", 50, "How many checkpoints a worktree keeps.")),
  "redaction.patterns": personal(key<string[]>("patterns", [], "Regular expressions for further secrets to redact.")),
};

export type ConfigKey = keyof typeof KEYS;
export type Config = { [K in ConfigKey]: (typeof KEYS)[K]["default"] };

export const CONFIG_KEYS = Object.keys(KEYS) as ConfigKey[];

export const THRESHOLD_KEYS = [
  "context_monitor.nominal_threshold",
  "context_monitor.warning_threshold",
  "context_monitor.critical_threshold",
  "context_monitor.emergency_threshold",
] as const;

/** Jerry's design calls the first threshold by another name. */
export const LOW_THRESHOLD_ALIAS = "context_monitor.low_threshold";

export function canonicalKey(name: string): ConfigKey | undefined {
  if (name === LOW_THRESHOLD_ALIAS) return THRESHOLD_KEYS[0];
  return CONFIG_KEYS.find((key) => key === name);
}
