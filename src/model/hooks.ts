/** The table of hooks. The wiring, the plugin's hooks.json, the sample payloads and the binaries' names derive from it. */
import type { ToolCall, ToolOutcome } from "./tool.ts";

interface HookRow {
  /**
   * The events that it serves, by the names that most agents share; an agent with other names maps them in its `Host`.
   * The first is assumed when a payload names none.
   */
  events: string[];
  /** It has no binary of its own: the CLI runs it, with these arguments. */
  cliArgs?: string[];
  /** It is wired only when the user asks for it. */
  optIn?: true;
  /** Slow work stops after this long, where the default is too long. */
  budgetMs?: number;
}

const TABLE = {
  "session-start": { events: ["SessionStart", "SubagentStart"] },
  prompt: { events: ["UserPromptSubmit"] },
  "pre-tool": { events: ["PreToolUse"] },
  "post-tool": { events: ["PostToolUse"] },
  stop: { events: ["Stop"] },
  "pre-compact": { events: ["PreCompact"] },
  // Agents kill this one after a second.
  "session-end": { events: ["SessionEnd"], cliArgs: ["memory", "propose", "--hook"], budgetMs: 600 },
  statusline: { events: [], optIn: true },
} satisfies Record<string, HookRow>;

export const START_SOURCES = ["startup", "resume", "clear", "fork", "compact"] as const;
export type StartSource = (typeof START_SOURCES)[number];

/** What each hook's event carries, beside the fields that all events have. */
export interface HookFields extends Record<HookName, object> {
  "session-start": { source: StartSource };
  /** `automatic`: the agent made the prompt (a notification, a retry), not a person. */
  prompt: { text: string; automatic: boolean };
  "pre-tool": { tool: ToolCall };
  "post-tool": { tool: ToolCall; outcome: ToolOutcome };
  /**
   * The end of a turn. `continued`: a stop hook has already sent the agent back in this turn.
   * `waiting`: subagents still work in the background, and the agent will go on when they report.
   */
  stop: { lastAnswer: string; continued: boolean; waiting?: boolean };
  /** Unless it is `certain`, the event may come with no compaction, which only the transcript can then prove. */
  "pre-compact": { trigger: "manual" | "auto"; certain: boolean };
}

export type HookName = keyof typeof TABLE;

export const HOOKS: Record<HookName, HookRow> = TABLE;
export const HOOK_NAMES = Object.keys(TABLE) as HookName[];

/** An agent's own names for the events of each hook. A hook that is left out is not wired there. */
export type HostEvents = Partial<Record<HookName, string[]>>;

export const COMMON_EVENTS: HostEvents = Object.fromEntries(HOOK_NAMES.map((hook) => [hook, HOOKS[hook].events]));

/** The hooks that an install wires on an agent. */
export function wiredHooks(events: HostEvents): HookName[] {
  return HOOK_NAMES.filter((hook) => !HOOKS[hook].optIn && events[hook]?.length);
}
