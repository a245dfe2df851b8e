/** One transcript as a series of replies, each with its context size and what was done before the next. */

import type { Host, WorkingWindow } from "../../model/host.ts";
import type { ToolCall } from "../../model/tool.ts";
import type { Cursor, Entry } from "../../model/transcript.ts";
import { follow } from "../../session/follow.ts";
import type { Workspace } from "../../workspace/workspace.ts";

export type Operation = ToolCall["kind"] | "prompt";

export interface Step {
  tokens: number;
  /** The part that no cache covered, where the host tells. */
  uncached?: number;
  /** Epoch milliseconds. */
  time?: number;
  position: number;
  /** The reply's tool calls, and any prompt that followed it. */
  operations: Operation[];
}

/** The replies between two compactions. */
export interface Cycle {
  steps: Step[];
  window: WorkingWindow;
  model?: string;
  /** The one that ended it. */
  compaction?: { trigger?: string; tokensBefore?: number };
}

export interface Trajectory {
  host: Host;
  path: string;
  session?: string;
  version?: string;
  prompts: number;
  cycles: Cycle[];
}

/** Each call of the function that comes back reads what the transcript has gained, or all of it again after a rewind. */
export function followTrajectory(workspace: Workspace, host: Host, path: string): () => Trajectory {
  let recorder = recordTrajectory(workspace, host, path);
  let cursor: Cursor | undefined;
  return () => {
    ({ cursor } = follow(host, path, {
      from: cursor,
      visit: (entry, position) => recorder.visit(entry, position),
      restart() {
        recorder = recordTrajectory(workspace, host, path);
      },
    }));
    return recorder.soFar();
  };
}

interface Recorder {
  visit(entry: Entry, position: number): void;
  soFar(): Trajectory;
}

function recordTrajectory(workspace: Workspace, host: Host, path: string): Recorder {
  const trajectory: Trajectory = { host, path, prompts: 0, cycles: [] };
  const facts: { model?: string; size?: number } = {};
  let steps: Step[] = [];
  /** Some hosts record a reply's usage before its content, others after. */
  let usageLeads: boolean | undefined;
  let waiting: Operation[] = [];

  function currentCycle(compaction?: Cycle["compaction"]): Cycle[] {
    const sizes = steps.map(({ tokens }) => tokens).sort((a, b) => b - a);
    const { env, root, config } = workspace;
    const configured = config["context_monitor.context_window_tokens"] ?? undefined;
    const window = host.window({ ...facts, configured, peak: sizes[0] ?? 0, previous: sizes[1], env, root });
    return steps.length > 0 ? [{ steps, window, model: facts.model, compaction }] : [];
  }

  function visit(entry: Entry, position: number): void {
    const time = Date.parse(entry.time ?? "") || undefined;
    if (entry.kind === "session" || entry.kind === "usage") {
      facts.model = entry.model ?? facts.model;
      facts.size = entry.size ?? facts.size;
    }
    if (entry.kind === "usage" || entry.kind === "call" || entry.kind === "answer")
      usageLeads ??= entry.kind === "usage";
    if (entry.kind === "session") {
      trajectory.session ??= entry.id;
      trajectory.version = entry.version ?? trajectory.version;
    } else if (entry.kind === "usage" && entry.tokens !== steps.at(-1)?.tokens) {
      steps.push({ tokens: entry.tokens, uncached: entry.uncached, time, position, operations: waiting });
      waiting = [];
    } else if (entry.kind === "call") {
      (usageLeads ? steps.at(-1)?.operations : waiting)?.push(entry.tool.kind);
    } else if (entry.kind === "prompt") {
      trajectory.prompts++;
      steps.at(-1)?.operations.push("prompt");
    } else if (entry.kind === "compaction") {
      trajectory.cycles.push(...currentCycle({ trigger: entry.trigger, tokensBefore: entry.tokensBefore }));
      steps = [];
    }
  }

  return { visit, soFar: () => ({ ...trajectory, cycles: [...trajectory.cycles, ...currentCycle()] }) };
}
