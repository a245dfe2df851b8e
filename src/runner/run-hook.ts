import type { HookContext } from "../features/feature.ts";
import { messageOf } from "../lib/errors.ts";
import { excerpt } from "../lib/excerpt.ts";
import type { Block, RenderedBlock } from "../model/blocks/block.ts";
import { fitBlocks, joinBlocks } from "../model/blocks/fit.ts";
import { renderBlock } from "../model/blocks/render.ts";
import { withoutRepeats } from "../model/blocks/repeats.ts";
import { eventLabel, type Reply } from "../model/event.ts";
import type { Host } from "../model/host.ts";
import { type DeliveredBlock, recordDelivery } from "../session/deliveries.ts";
import { createContext, type HookRequest } from "./context.ts";
import { mayMissResults, noteHeard } from "./missed-calls.ts";
import { runPhases, type TimedOutcome } from "./phases.ts";
import type { Pipeline } from "./pipeline.ts";
import { noticesDue } from "./traits.ts";

const MAX_NOTICE_LENGTH = 500;

export interface HookResult {
  /** The exact bytes for the host. */
  output: string;
  blocks: DeliveredBlock[];
  /** Call once the host has the output: it confirms the once-only blocks. */
  confirm(): void;
}

/** A block that a feature offered, and what is left of it once it is fitted. */
interface Offer {
  block: Block;
  ms: number;
  rendered?: RenderedBlock;
}

function fitOffers(outcomes: TimedOutcome[], { markup, cap }: Host): Offer[] {
  const offers = outcomes.flatMap(({ block, ms }) => (block ? { block, ms } : []));
  const fit = (each: Offer[]): RenderedBlock[] =>
    fitBlocks(
      each.map(({ block }) => block),
      markup,
      cap,
    );
  const first = fit(offers);
  const trimmed = offers.map(({ block, ms }) => ({ block: withoutRepeats(block, first), ms }));
  const fitted = trimmed.some(({ block }, index) => block !== offers[index]?.block) ? fit(trimmed) : first;
  return trimmed.map((offer) => ({ ...offer, rendered: fitted.find(({ block }) => block === offer.block) }));
}

function describe({ block, ms, rendered }: Offer): DeliveredBlock {
  const all = block.sections.reduce((sum, section) => sum + section.items.length, 0);
  const { text = "", tokens = 0, dropped = all } = rendered ?? {};
  return { tag: block.tag, reason: block.reason, tokens, ms: Math.round(ms * 100) / 100, dropped, text };
}

function attempt(context: HookContext, work: () => void): void {
  try {
    work();
  } catch (error) {
    context.log(messageOf(error));
  }
}

function confirmDelivery(context: HookContext, offers: Offer[], { notice, summaryInstructions }: Reply): void {
  const { journal, event } = context;
  const blocks = offers.map(describe);
  const tokens = event.subagent ? 0 : blocks.reduce((sum, block) => sum + block.tokens, 0);
  const confirms = journal.held.length > 0 ? journal.held : undefined;
  if (tokens > 0 || confirms) journal.append({ k: "told", tokens, confirms });
  for (const { block, rendered } of offers) attempt(context, () => rendered && block.delivered?.(rendered.shownIds));
  if (blocks.length === 0 && !notice && !summaryInstructions) return;
  const checkpoint = journal.state.checkpoint?.id;
  const delivery = { t: Date.now(), event: eventLabel(event), checkpoint, blocks, notice, summaryInstructions };
  attempt(context, () => recordDelivery(context, { v: 1, ...delivery }));
}

async function missedOutcomes(context: HookContext, afterCall: Pipeline): Promise<TimedOutcome[]> {
  try {
    return await (await import("./catch-up.ts")).catchUp(context, afterCall);
  } catch (error) {
    context.log(messageOf(error));
    return [];
  }
}

/** Runs one event through a pipeline, and fits what the features say to the host. `afterCall` is for results that were missed. */
export async function runPipeline(request: HookRequest, pipeline: Pipeline, afterCall?: Pipeline): Promise<HookResult> {
  const context = createContext(request);
  const { host, event } = context;
  const missed = afterCall && mayMissResults(context) ? await missedOutcomes(context, afterCall) : [];
  const outcomes = missed.concat(await runPhases(pipeline, context));
  attempt(context, () => noteHeard(context));

  const told = event.mute ? [] : fitOffers(outcomes, host);
  const refusals = outcomes.flatMap(({ refusal, ms }) =>
    refusal ? { block: refusal, ms, rendered: renderBlock(refusal) } : [],
  );
  const raised = outcomes.flatMap(({ notice }) => (notice ? excerpt(notice, MAX_NOTICE_LENGTH) : []));
  const notices = noticesDue(context, raised);
  const reply: Reply = {
    context: joinBlocks(told.flatMap(({ rendered }) => rendered ?? [])) || undefined,
    notice: notices.length > 0 ? `tidemark: ${notices.join(" ")}` : undefined,
    refusal: refusals[0]?.rendered?.text,
    summaryInstructions: outcomes.find((outcome) => outcome.summaryInstructions)?.summaryInstructions,
    statusLine: outcomes.find((outcome) => outcome.statusLine)?.statusLine,
  };
  const offers = [...told, ...refusals];
  return {
    output: event.kind === "statusline" ? (reply.statusLine ?? "") : host.encode(event, reply),
    blocks: offers.map(describe),
    confirm: () => confirmDelivery(context, offers, reply),
  };
}
