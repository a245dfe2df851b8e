import type { Feature, HookContext, Outcome } from "../features/feature.ts";
import { messageOf } from "../lib/errors.ts";
import { excerpt } from "../lib/excerpt.ts";
import type { Block } from "../model/blocks/block.ts";
import { fitBlocks, joinBlocks } from "../model/blocks/fit.ts";
import { renderBlock } from "../model/blocks/render.ts";
import type { Env, HookEvent, Reply } from "../model/event.ts";
import type { Host } from "../model/host.ts";
import { type DeliveredBlock, recordDelivery } from "../session/deliveries.ts";
import { createContext } from "./context.ts";

const MAX_NOTICE_LENGTH = 500;

export interface HookRequest {
  host: Host;
  event: HookEvent;
  features: Feature[];
  env: Env;
  /** Store nothing. */
  readOnly?: boolean;
  /** The `Date.now()` at which the hook gives up with what it has. */
  deadline?: number;
}

export interface HookResult {
  reply: Reply;
  /** The exact bytes for the host. */
  output: string;
  blocks: DeliveredBlock[];
  /** Call once the host has the output: it confirms the once-only blocks. */
  confirm(): void;
}

interface Ran {
  outcome: Outcome;
  ms: number;
}

/** Runs the features on one event and fits what they say to the host. A feature's failure is logged and harms no other. */
export async function runFeatures(request: HookRequest): Promise<HookResult> {
  const { host, event } = request;
  const context = createContext(request);
  const ran = await collect(context, request.features);

  const offered = event.mute ? [] : ran.flatMap(({ outcome }) => outcome.block ?? []);
  const fitted = fitBlocks(offered, host.markup, host.cap);
  const refusing = ran.find(({ outcome }) => outcome.refusal)?.outcome.refusal;
  const refusal = refusing && renderBlock(refusing);
  const notices = ran.flatMap(({ outcome }) => (outcome.notice ? excerpt(outcome.notice, MAX_NOTICE_LENGTH) : []));
  const reply: Reply = {
    context: fitted.length > 0 ? joinBlocks(fitted) : undefined,
    notice: notices.length > 0 ? `tidemark: ${notices.join(" ")}` : undefined,
    refusal: refusal?.text,
    summaryInstructions: ran.find(({ outcome }) => outcome.summaryInstructions)?.outcome.summaryInstructions,
    statusLine: ran.find(({ outcome }) => outcome.statusLine)?.outcome.statusLine,
  };
  const shown = refusal ? [...fitted, refusal] : fitted;
  const describe = (block: Block): DeliveredBlock => {
    const all = block.sections.reduce((sum, section) => sum + section.items.length, 0);
    const { text = "", tokens = 0, dropped = all } = shown.find((each) => each.block === block) ?? {};
    const ms = ran.find(({ outcome }) => outcome.block === block || outcome.refusal === block)?.ms ?? 0;
    return { tag: block.tag, reason: block.reason, tokens, ms: Math.round(ms * 100) / 100, dropped, text };
  };
  const blocks = (refusing ? [...offered, refusing] : offered).map(describe);

  function confirm(): void {
    const { journal } = context;
    const tokens = event.subagent ? 0 : blocks.reduce((sum, block) => sum + block.tokens, 0);
    const confirms = journal.held.length > 0 ? journal.held : undefined;
    if (tokens > 0 || confirms) journal.append({ k: "told", tokens, confirms });
    for (const { block, shownIds } of shown) attempt(context, () => block.delivered?.(shownIds));
    if (blocks.length === 0 && !reply.notice && !reply.summaryInstructions) return;
    const { notice, summaryInstructions } = reply;
    const checkpoint = journal.state.checkpoint?.id;
    attempt(context, () =>
      recordDelivery(context, {
        v: 1,
        t: Date.now(),
        event: event.kind,
        checkpoint,
        blocks,
        notice,
        summaryInstructions,
      }),
    );
  }

  return {
    reply,
    output: event.kind === "statusline" ? (reply.statusLine ?? "") : host.encode(event, reply),
    blocks,
    confirm,
  };
}

function attempt(context: HookContext, work: () => void): void {
  try {
    work();
  } catch (error) {
    context.log(messageOf(error));
  }
}

function applies(feature: Feature, { event, workspace }: HookContext): boolean {
  if (event.subagent && !feature.forSubagents) return false;
  if (workspace.config.enabled) return true;
  const switchedOffBy = workspace.origins.enabled?.layer;
  return feature.personal === true && (switchedOffBy === "root" || switchedOffBy === "project");
}

async function collect(context: HookContext, features: Feature[]): Promise<Ran[]> {
  const ran: Ran[] = [];
  const queue = [...features];
  for (let feature = queue.shift(); feature; feature = queue.shift()) {
    if (!applies(feature, context)) continue;
    if (Date.now() > context.deadline + GRACE_MS) {
      context.log(`${feature.name}: skipped, since the hook's time was up.`);
      continue;
    }
    const { held } = context.journal;
    const heldBefore = held.length;
    const started = performance.now();
    try {
      const answer = feature.run(context);
      const outcome = answer instanceof Promise ? await answer : answer;
      if (outcome) ran.push({ outcome, ms: performance.now() - started });
      if (outcome?.refusal) break;
      queue.unshift(...(outcome?.features ?? []));
    } catch (error) {
      // Its claims stay unconfirmed, so they expire and a later hook can try again.
      held.length = heldBefore;
      context.log(`${feature.name}: ${messageOf(error)}`);
      (await import("../session/repair.ts")).repairJournal(context);
    }
  }
  return ran;
}

/** Slow work stops at the deadline; the quick features behind it still get their turn. */
const GRACE_MS = 750;
