import { readPendingCount } from "../../knowledge/memory/pending-count.ts";
import { plural, shortCount } from "../../lib/text.ts";
import type { Reading } from "../../session/fill.ts";
import type { Tier } from "../../session/tiers.ts";
import type { Feature } from "../feature.ts";

const BAR_CELLS = 10;
const DIM = "2";
const TIER_COLOURS: Record<Tier, string> = {
  NOMINAL: "32",
  LOW: "36",
  WARNING: "33",
  CRITICAL: "31",
  EMERGENCY: "1;31",
};

function gauge({ fill, tier, source }: Reading): [text: string, colour: string] {
  const cells = Math.round((fill ?? 0) * BAR_CELLS);
  const bar = "█".repeat(cells) + "░".repeat(BAR_CELLS - cells);
  if (fill === null || tier === null) return [`${bar} fill unknown`, DIM];
  return [`${bar} ${source === "assumed" ? "~" : ""}${Math.round(fill * 100)}% ${tier}`, TIER_COLOURS[tier]];
}

function distance({ tokens, compactsAt }: Reading): string | undefined {
  if (tokens === null || compactsAt === null) return undefined;
  return tokens >= compactsAt ? "compaction due" : `${shortCount(compactsAt - tokens)} to compaction`;
}

/** The host draws this line and understands colour, although no terminal is attached. */
export const statusLine: Feature = {
  name: "status-line",
  run({ reading, journal, workspace }) {
    const paint = (text: string, colour: string): string =>
      workspace.env.NO_COLOR ? text : `\u001b[${colour}m${text}\u001b[0m`;
    const pending = workspace.config["memory.enabled"] ? readPendingCount(workspace) : 0;
    const facts = [
      distance(reading()),
      journal.state.checkpoint?.id,
      pending > 0 && `${plural(pending, "proposal")} to review`,
    ];
    const rest = facts.map((fact) => (fact ? ` · ${fact}` : "")).join("");
    return { statusLine: paint(...gauge(reading())) + (rest && paint(rest, DIM)) };
  },
};
