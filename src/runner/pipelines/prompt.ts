import type { Feature } from "../../features/feature.ts";
import { contextMonitor } from "../../features/monitor/context-monitor.ts";
import { configProblems } from "../../features/problems.ts";
import { reinforcement } from "../../features/rules/reinforcement.ts";
import { trackFill } from "../../features/track/fill.ts";
import { trackGit } from "../../features/track/git.ts";
import { trackSession } from "../../features/track/session.ts";
import { findWorkflowLate } from "../../features/track/workflow.ts";
import { lateStart } from "./late-start.ts";

const afterCompaction: Feature = {
  name: "compaction-alert",
  async run({ journal, workspace }) {
    if (journal.state.cycle === 0 || journal.isClaimed("alert", "cycle") || !workspace.config["resumption.enabled"])
      return undefined;
    return { features: [(await import("../../features/continuity/compaction-alert.ts")).compactionAlert] };
  },
};

const atFirstPrompt: Feature = {
  name: "first-turn",
  async run({ journal, workspace, event }) {
    if (journal.state.prompts !== 1 || event.automatic || !workspace.config["first_turn.enabled"]) return undefined;
    return { features: [(await import("../../features/continuity/first-turn.ts")).firstTurn] };
  },
};

export const PROMPT: Feature[] = [
  trackSession,
  trackGit,
  findWorkflowLate,
  trackFill,
  lateStart,
  afterCompaction,
  atFirstPrompt,
  reinforcement,
  contextMonitor,
  configProblems,
];
