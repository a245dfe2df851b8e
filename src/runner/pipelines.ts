/** Everything that each hook runs. */

import {
  checkpointBeforeCompaction,
  checkpointIfDue,
  summaryInstructions,
} from "../features/continuity/before-compaction.ts";
import type { HookContext } from "../features/feature.ts";
import { mayHaveFailed, mayHaveFixed } from "../features/fixes/state.ts";
import { possibleRule } from "../features/learning/possible-rule.ts";
import { isRememberPrompt, mayHaveProposal } from "../features/learning/state.ts";
import { contextMonitor } from "../features/monitor/context-monitor.ts";
import { statusLine } from "../features/monitor/status-line.ts";
import { configProblems } from "../features/problems.ts";
import { reinforcement } from "../features/rules/reinforcement.ts";
import { relevantRules } from "../features/rules/relevant.ts";
import { mayAffectChecks, wasEditedInTurn } from "../features/tools/check-state.ts";
import { governance } from "../features/tools/governance.ts";
import { guards } from "../features/tools/guards.ts";
import { isLocked } from "../features/tools/lock-state.ts";
import { ownTools } from "../features/tools/own-tools.ts";
import { hasFillFallen, trackFill } from "../features/track/fill.ts";
import { trackGit } from "../features/track/git.ts";
import {
  trackEnd,
  trackPreCompact,
  trackPrompt,
  trackSession,
  trackStart,
  trackToolCall,
} from "../features/track/session.ts";
import type { HookName } from "../model/hooks.ts";
import type { HookRequest } from "./context.ts";
import { lazily, type Pipeline, when } from "./pipeline.ts";
import { type HookResult, runPipeline } from "./run-hook.ts";
import { compactsUnannounced, trackUnmarked, trackVariables } from "./traits.ts";

const atStart = ({ start }: HookContext): boolean => start !== undefined;
const isPlugin = ({ host, workspace }: HookContext): boolean => host.runsAsPlugin?.(workspace.env) === true;

/** The second is for a session whose start hook never ran. */
function isWorkflowUnknown({ start, event, journal: { state } }: HookContext): boolean {
  return start !== undefined || (event.kind === "prompt" && state.prompts === 1 && state.source === undefined);
}

function mayWriteWorkflow({ event: { tool, outcome }, workspace }: HookContext<"post-tool">): boolean {
  const texts = tool.kind === "write" && !outcome.failed ? tool.paths : tool.kind === "shell" ? [tool.command] : [];
  return workspace.config["workflow.enabled"] && texts.some((text) => text.includes("ORCHESTRATION.y"));
}

function isAlertDue({ journal, workspace }: HookContext): boolean {
  return journal.state.cycle > 0 && !journal.isClaimed("alert", "cycle") && workspace.config["resumption.enabled"];
}

function isFirstTurn({ journal, workspace, event }: HookContext<"prompt">): boolean {
  return journal.state.prompts === 1 && !event.automatic && workspace.config["first_turn.enabled"];
}

const findWorkflow = when(isWorkflowUnknown, async () => (await import("../features/track/workflow.ts")).findWorkflow);

/** It has to come before the new fill is journalled. */
const rewoundRules = when(hasFillFallen, async () => (await import("../features/rules/rewound.ts")).rewoundRules);

const checkpointUnannounced = when(compactsUnannounced, async () => checkpointIfDue);

const startBlocks = when(atStart, async () => (await import("./start-blocks.ts")).START_BLOCKS);

const PIPELINES: { [Hook in HookName]: Pipeline<Hook> } = {
  "session-start": {
    observe: [
      when(isPlugin, async () => (await import("../features/track/welcome.ts")).welcome),
      lazily(async () => (await import("../features/track/upkeep.ts")).repairState),
      trackStart,
      trackGit,
      when(
        ({ event }) => event.source === "compact",
        async () => (await import("../features/track/upkeep.ts")).countCompaction,
      ),
    ],
    decide: [findWorkflow],
    speak: [
      startBlocks,
      relevantRules,
      when(
        ({ event }) => event.subagent === true,
        async () => (await import("../features/continuity/subagent.ts")).subagentConstraints,
      ),
      when(atStart, async () => configProblems),
    ],
    tidy: [lazily(async () => (await import("../features/track/housekeeping.ts")).housekeeping)],
  },
  prompt: {
    observe: [trackPrompt, trackVariables, trackGit, rewoundRules, trackFill],
    decide: [
      findWorkflow,
      when(isRememberPrompt, async () => (await import("../features/learning/remember.ts")).remember),
    ],
    speak: [
      startBlocks,
      when(isAlertDue, async () => (await import("../features/continuity/compaction-alert.ts")).compactionAlert),
      when(isFirstTurn, async () => (await import("../features/continuity/first-turn.ts")).firstTurn),
      relevantRules,
      reinforcement,
      contextMonitor,
      configProblems,
      possibleRule,
    ],
    tidy: [checkpointUnannounced],
  },
  "pre-tool": {
    decide: [
      guards,
      when(isLocked, async () => (await import("../features/tools/first-turn-lock.ts")).firstTurnLock),
      governance,
    ],
    speak: [relevantRules],
    tidy: [ownTools, trackUnmarked],
  },
  "post-tool": {
    observe: [
      trackToolCall,
      trackUnmarked,
      trackGit,
      rewoundRules,
      trackFill,
      when(mayAffectChecks, async () => (await import("../features/tools/required-checks.ts")).trackChecks),
    ],
    decide: [
      guards,
      governance,
      when(mayWriteWorkflow, async () => (await import("../features/track/workflow-write.ts")).afterWorkflowWrite),
      findWorkflow,
    ],
    speak: [
      startBlocks,
      relevantRules,
      contextMonitor,
      when(mayHaveFailed, async () => (await import("../features/fixes/known-fix.ts")).knownFix),
    ],
    tidy: [checkpointUnannounced],
  },
  stop: {
    observe: [trackSession],
    decide: [
      when(wasEditedInTurn, async () => (await import("../features/tools/required-checks.ts")).checksBeforeFinish),
    ],
    speak: [when(mayHaveProposal, async () => (await import("../features/learning/show-proposals.ts")).showProposals)],
    tidy: [when(mayHaveFixed, async () => (await import("../features/fixes/learn.ts")).rememberFixes)],
  },
  "pre-compact": {
    observe: [trackPreCompact],
    speak: [summaryInstructions, checkpointBeforeCompaction],
  },
  "session-end": {
    observe: [trackEnd, trackGit],
    tidy: [
      lazily(async () => (await import("../features/rules/proposals.ts")).proposeAtEnd),
      lazily(async () => (await import("../features/track/upkeep.ts")).finalSnapshot),
      lazily(async () => (await import("../features/fixes/learn.ts")).rememberFixes),
    ],
  },
  statusline: {
    observe: [trackSession],
    speak: [statusLine],
  },
};

/** Runs an event through its hook's pipeline. */
export function runEvent(request: HookRequest): Promise<HookResult> {
  return runPipeline(request, PIPELINES[request.event.kind] as Pipeline, PIPELINES["post-tool"] as Pipeline);
}
