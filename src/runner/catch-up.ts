/** Runs the post-tool pipeline, late, for the calls whose results no hook was told. */

import type { HookContext } from "../features/feature.ts";
import { WITHOUT_SERVER } from "../hosts/shared/served.ts";
import { requirementsOf } from "../knowledge/guards/lookup.ts";
import { pause } from "../lib/pause.ts";
import type { ToolCall, ToolOutcome } from "../model/tool.ts";
import type { Entry } from "../model/transcript.ts";
import { openJournal } from "../session/journal.ts";
import { agentOf, isHeard, MISSED } from "./missed-calls.ts";
import { runPhases, type TimedOutcome } from "./phases.ts";
import type { Pipeline } from "./pipeline.ts";

/** The agent writes its transcript up to 100 ms late. */
const FLUSH_MS = 150;
/** A call that is under way may already stand this far before the transcript's end. */
const LOOK_BACK_BYTES = 512 * 1024;
const NOTICE = `its MCP server is not connected, so warnings come one call late. To do without it, ${WITHOUT_SERVER}.`;

interface Finished {
  tool: ToolCall;
  outcome: ToolOutcome;
  time: number;
}

/** Failures are left out, since a hook process is told of those. */
function finishedSince({ host, deadline }: HookContext, path: string, position: number, since: number): Finished[] {
  const calls = new Map<string, ToolCall>();
  const finished: Finished[] = [];
  const visit = (entry: Entry): void => {
    if (entry.kind === "call") calls.set(entry.id, entry.tool);
    if (entry.kind !== "result" || !entry.ok) return;
    const [tool, time] = [calls.get(entry.id), Date.parse(entry.time ?? "")];
    if (!tool || !(time > since)) return;
    const output = tool.kind === "shell" ? entry.output : "";
    finished.push({ tool, outcome: { failed: false, exitCode: entry.exitCode, output }, time });
  };
  host.transcript.read(path, visit, { from: { position, state: {} }, deadline });
  return finished;
}

/** Only before a call can the text still be passed on. */
function replay(
  context: HookContext,
  pipeline: Pipeline,
  tool: ToolCall,
  outcome: ToolOutcome,
): Promise<TimedOutcome[]> {
  const mute = context.event.kind !== "pre-tool";
  const event = { ...context.event, kind: "post-tool" as const, tool, outcome, mute };
  return runPhases(pipeline, { ...context, event, carriesCallNotes: !mute && tool.kind === "read" });
}

export async function catchUp(context: HookContext, afterCall: Pipeline): Promise<TimedOutcome[]> {
  const { event, host, journal, transcript } = context;
  // A subagent's results are not in this transcript, so its edits count as made, and its checks as not run.
  if (event.subagent)
    return event.kind === "pre-tool" && event.tool.kind === "write"
      ? replay(context, afterCall, event.tool, { failed: false, output: "" })
      : [];
  if (!transcript) return [];
  const { agent, position, since } = journal.get(MISSED);
  const isFirst = agent !== agentOf(context);
  if (!isFirst && event.kind !== "prompt" && context.once(requirementsOf).length > 0) pause(FLUSH_MS);
  const next = Math.max(0, (host.transcript.stat(transcript)?.end ?? 0) - LOOK_BACK_BYTES);
  if (isFirst) {
    journal.set(MISSED, { agent: agentOf(context), position: next, since: Date.now() });
    return [];
  }
  const finished = finishedSince(context, transcript, position, since);
  // Calls run side by side, so the server may have heard of them in the meantime.
  if (finished.length === 0 || isHeard(openJournal(journal.path), agentOf(context))) return [];
  journal.set(MISSED, { position: next, since: finished.at(-1)?.time });
  const outcomes: TimedOutcome[] = journal.claim("unserved", "session") ? [{ notice: NOTICE, ms: 0 }] : [];
  for (const { tool, outcome } of finished) outcomes.push(...(await replay(context, afterCall, tool, outcome)));
  return outcomes;
}
