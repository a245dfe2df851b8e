/** What a set of transcripts shows about how contexts fill. The field names are those of `calibrate --json`. */
import type { HostName } from "../../model/event.ts";
import { openSession, type Runtime } from "../../session/session.ts";
import { type Thresholds, thresholdsFor } from "../../session/tiers.ts";
import { endedAutomatically, fillsOf, recommendThresholds, stepsOfWarning } from "./recommend.ts";
import { type Spread, spreadOf } from "./spread.ts";
import type { Cycle, Operation, Trajectory } from "./trajectory.ts";

/** More replies than this for each prompt, and the agent was working on its own. */
const AUTONOMOUS_REPLIES = 20;

export interface SessionFigures {
  transcript: string;
  host: HostName;
  workflow: "interactive" | "autonomous";
  prompts: number;
  /** At each reply. */
  fills: number[];
  peak_tokens: number;
  compactions: number;
}

export interface CompactionFigures {
  transcript: string;
  host: HostName;
  host_version: string | null;
  automatic: boolean;
  window: number;
  /** Our last reading before it, and the host's own figure where it gives one. */
  tokens: number;
  host_tokens: number | null;
  /** From LOW to EMERGENCY, under the thresholds in force and under the recommended ones. */
  steps_of_warning: number[];
  steps_if_applied: number[] | null;
}

export interface Calibration {
  sessions: SessionFigures[];
  /** Tokens added by one operation, the reply that asked for it included. */
  operations: ({ kind: Operation | "mixed" } & Spread)[];
  /** Tokens added from one reply to the next. */
  workflows: ({ kind: SessionFigures["workflow"]; sessions: number } & Spread)[];
  compactions: CompactionFigures[];
  /** For each host, the share of the context that its uncached input tokens alone would show. */
  uncached_share: ({ host: HostName } & Spread)[];
  /** The figures that hosts reported to the hooks, and how many equal one of our readings of that session. */
  reported: { count: number; equal: number };
  thresholds: { current: Thresholds; recommended: Thresholds | null };
}

function workflowOf({ cycles, prompts }: Trajectory): SessionFigures["workflow"] {
  const replies = cycles.reduce((sum, { steps }) => sum + steps.length, 0);
  return replies > AUTONOMOUS_REPLIES * Math.max(prompts, 1) ? "autonomous" : "interactive";
}

/** A fall in size is a host's clean-up, and the cost of no operation. */
function growthsOf(cycles: Cycle[]): { tokens: number; operations: Operation[] }[] {
  return cycles.flatMap(({ steps }) =>
    steps.flatMap(({ tokens, operations }, index) => {
      const growth = (steps[index + 1]?.tokens ?? 0) - tokens;
      return growth > 0 ? { tokens: growth, operations } : [];
    }),
  );
}

function operationCosts(cycles: Cycle[]): Calibration["operations"] {
  const costs = growthsOf(cycles).flatMap(({ tokens, operations }) => {
    const kind = operations.every((each) => each === operations[0]) ? operations[0] : ("mixed" as const);
    return kind ? { kind, tokens: Math.round(tokens / operations.length) } : [];
  });
  return [...Map.groupBy(costs, ({ kind }) => kind)]
    .map(([kind, group]) => ({ kind, ...spreadOf(group.map(({ tokens }) => tokens)) }))
    .sort((a, b) => b.count - a.count);
}

function compareReported(runtime: Runtime, trajectories: Trajectory[]): Calibration["reported"] {
  const verdicts = trajectories.flatMap(({ host, session, cycles }) => {
    const ours = new Set(cycles.flatMap(({ steps }) => steps.map(({ tokens }) => tokens)));
    const records = openSession(runtime, host, session ?? "").journal.records("reported");
    return records.flatMap(({ reported: { tokens } }) => (tokens === undefined ? [] : ours.has(tokens)));
  });
  return { count: verdicts.length, equal: verdicts.filter(Boolean).length };
}

/** Every trajectory has at least one reply. */
export function analyse(runtime: Runtime, trajectories: Trajectory[]): Calibration {
  const { workspace } = runtime;
  const cyclesOf = (group: Trajectory[]): Cycle[] => group.flatMap(({ cycles }) => cycles);
  const cycles = cyclesOf(trajectories);
  const recommended = recommendThresholds(cycles) ?? null;
  const level = workspace.config["context_monitor.criticality"];
  return {
    sessions: trajectories.map((trajectory) => ({
      transcript: trajectory.path,
      host: trajectory.host.name,
      workflow: workflowOf(trajectory),
      prompts: trajectory.prompts,
      fills: trajectory.cycles.flatMap(fillsOf).map((fill) => Math.round(fill * 1000) / 1000),
      peak_tokens: spreadOf(trajectory.cycles.flatMap(({ steps }) => steps.map(({ tokens }) => tokens))).max,
      compactions: trajectory.cycles.filter(({ compaction }) => compaction).length,
    })),
    operations: operationCosts(cycles),
    workflows: [...Map.groupBy(trajectories, workflowOf)].map(([kind, group]) => ({
      kind,
      sessions: group.length,
      ...spreadOf(growthsOf(cyclesOf(group)).map(({ tokens }) => tokens)),
    })),
    compactions: trajectories.flatMap(({ path, host, version, cycles }) =>
      cycles
        .filter(({ compaction }) => compaction)
        .map((cycle) => ({
          transcript: path,
          host: host.name,
          host_version: version ?? null,
          automatic: endedAutomatically(cycle),
          window: cycle.window.window,
          tokens: cycle.steps.at(-1)?.tokens ?? 0,
          host_tokens: cycle.compaction?.tokensBefore ?? null,
          steps_of_warning: stepsOfWarning(cycle, thresholdsFor(workspace, level, cycle.window)),
          steps_if_applied: recommended && stepsOfWarning(cycle, recommended),
        })),
    ),
    uncached_share: [...Map.groupBy(trajectories, ({ host }) => host.name)]
      .map(([host, group]) => {
        const steps = cyclesOf(group).flatMap((cycle) => cycle.steps);
        return {
          host,
          ...spreadOf(steps.flatMap(({ uncached, tokens }) => (uncached === undefined ? [] : uncached / tokens))),
        };
      })
      .filter(({ count }) => count > 0),
    reported: compareReported(runtime, trajectories),
    thresholds: {
      current: thresholdsFor(workspace, level, { window: 1, compactsAt: null, source: "assumed" }),
      recommended,
    },
  };
}
