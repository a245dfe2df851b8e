import { messageOf } from "../../lib/errors.ts";
import { shortCount } from "../../lib/text.ts";
import { lines } from "../../model/blocks/block.ts";
import type { Reading } from "../../session/fill.ts";
import { criticalityOf } from "../../session/level.ts";
import { isAbove, type Tier } from "../../session/tiers.ts";
import type { Feature, HookContext } from "../feature.ts";

const CALM_BUDGET = 40;
const WARNING_BUDGET = 200;

export function describeFill({ tokens, fill, tier, window, compactsAt, source }: Reading): string {
  if (tokens === null || fill === null) return "Fill unknown until the next reply.";
  const used = `${tier}: ${Math.round(fill * 100)}% full (${shortCount(tokens)} of ${source === "assumed" ? "an assumed " : ""}${shortCount(window)} tokens)`;
  if (compactsAt === null) return `${used}; ${tokens >= window ? "compaction is due" : "automatic compaction is off"}.`;
  return `${used}; ${tokens >= compactsAt ? "compaction is due" : `${shortCount(compactsAt - tokens)} left until compaction`}.`;
}

/** AE-006a to c. Only a level that somebody chose makes the agent wait, so an unattended run never stalls. */
function advice(context: HookContext, tier: Tier, compactsAt: number | null): string {
  const { checkpoint, cycle, workflow } = context.journal.state;
  const saved =
    checkpoint?.cycle === cycle ? `State is saved (checkpoint ${checkpoint.id}).` : "State is saved at compaction.";
  const update = workflow ? ", update the workflow's resumption section" : "";
  const record = `Record decisions and the next step with session_note${update}`;
  const cite = (code: string): string => (context.workspace.config.profile === "quiet" ? "" : ` (${code})`);
  if (tier === "NOMINAL" || tier === "LOW") return "Carry on.";
  if (tier === "WARNING") return `${saved} ${record}, and carry on.`;
  if (tier === "CRITICAL") return `${saved} Finish the current step. ${record}, and carry on${cite("AE-006a")}.`;
  const { level, attended } = criticalityOf(context);
  if (attended)
    return `${saved} This is ${level} work. ${record}, then ask the user before you go on${cite("AE-006c")}.`;
  if (compactsAt !== null)
    return `${saved} ${record}, and carry on: work resumes after the compaction${cite("AE-006b")}.`;
  return `${saved} ${record} as a handoff, since no compaction will follow, and carry on; a new session picks it up${cite("AE-006b")}.`;
}

async function checkpointAt(context: HookContext, tier: Tier): Promise<string | undefined> {
  try {
    const { saveCheckpoint } = await import("../continuity/checkpoint.ts");
    const { id } = await saveCheckpoint(context, context.reading(), tier.toLowerCase());
    return `context is ${tier}; checkpoint ${id} saved.`;
  } catch (error) {
    context.log(messageOf(error));
    return undefined;
  }
}

/** Speaks on every prompt, and after a tool call only when the tier has risen. In `quiet`, only from WARNING up. */
export const contextMonitor: Feature = {
  name: "context-monitor",
  async run(context) {
    const { event, journal, workspace } = context;
    if (!workspace.config["context_monitor.enabled"] || event.mute) return undefined;
    const reading = context.reading();
    const tier = reading.tier ?? "NOMINAL";
    if (workspace.config.profile === "quiet" && !isAbove(tier, "LOW")) return undefined;
    const rose = isAbove(tier, journal.state.warned) && journal.claim(`${tier}-${journal.state.armed}`, "cycle");
    if (!rose && event.kind !== "prompt") return undefined;
    const notice = rose && isAbove(tier, "WARNING") ? await checkpointAt(context, tier) : undefined;
    return {
      notice,
      block: {
        tag: "context-monitor",
        budget: isAbove(tier, "LOW") ? WARNING_BUDGET : CALM_BUDGET,
        reason: rose ? `the tier rose to ${tier}` : "every prompt",
        sections: [lines(describeFill(reading), advice(context, tier, reading.compactsAt))],
        delivered: () => void (rose && journal.append({ k: "warned", tier })),
      },
    };
  },
};
