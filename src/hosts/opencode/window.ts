import { asCount, asObject, asString, type Json } from "../../lib/json.ts";
import type { Env, Reported } from "../../model/event.ts";
import type { WindowFacts, WorkingWindow } from "../../model/host.ts";

const ASSUMED_WINDOW = 200_000;
const LARGE_WINDOW = 1_000_000;
const MAX_OUTPUT = 32_000;
const MAX_RESERVED = 20_000;

/** The host's own rule, on the model's `limit` and the user's `compaction` settings. */
function compactionPoint(size: number, limit: Json, compaction: Json, env: Env): number | null {
  if (compaction.auto === false) return null;
  const ceiling = Number(env.OPENCODE_EXPERIMENTAL_OUTPUT_TOKEN_MAX) || MAX_OUTPUT;
  const output = Math.min(asCount(limit.output) || ceiling, ceiling);
  const input = asCount(limit.input);
  const point = input ? input - (asCount(compaction.reserved) ?? Math.min(MAX_RESERVED, output)) : size - output;
  // With no room left the host compacts after every step, which gives the tiers nothing to lead up to.
  return point > 0 ? point : size;
}

export function reportedIn(figures: Json, env: Env): Reported {
  const limit = asObject(figures.limit);
  const size = asCount(limit.context) || undefined;
  // A model whose window the host does not know is never compacted.
  const unlimited = limit.context === 0 ? null : undefined;
  return {
    model: asString(figures.model),
    tokens: asCount(figures.tokens),
    size,
    compactsAt: size ? compactionPoint(size, limit, asObject(figures.compaction), env) : unlimited,
  };
}

export function workingWindow({ configured, size, compactsAt, peak }: WindowFacts): WorkingWindow {
  const assumed = peak <= ASSUMED_WINDOW ? ASSUMED_WINDOW : Math.ceil(peak / LARGE_WINDOW) * LARGE_WINDOW;
  const window = configured ?? size ?? assumed;
  const source = configured ? "config" : size ? "host" : "assumed";
  if (compactsAt === null) return { window, compactsAt, source };
  const usual = window - Math.min(MAX_OUTPUT, Math.round((window * MAX_OUTPUT) / ASSUMED_WINDOW));
  return { window, compactsAt: Math.min(compactsAt ?? usual, window), source };
}
