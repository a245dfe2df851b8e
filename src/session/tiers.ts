import type { Level } from "../model/criticality.ts";
import type { WorkingWindow } from "../model/host.ts";
import { THRESHOLD_KEYS } from "../workspace/config/keys.ts";
import type { LoadedConfig } from "../workspace/config/load.ts";

export const TIERS = ["NOMINAL", "LOW", "WARNING", "CRITICAL", "EMERGENCY"] as const;
export type Tier = (typeof TIERS)[number];

/** The fill at which LOW, WARNING, CRITICAL and EMERGENCY start. */
export type Thresholds = [low: number, warning: number, critical: number, emergency: number];

const THRESHOLDS_BY_LEVEL: Record<Level, Thresholds> = {
  C1: [0.7, 0.8, 0.9, 0.95],
  C2: [0.55, 0.7, 0.8, 0.88],
  C3: [0.45, 0.6, 0.72, 0.82],
  C4: [0.35, 0.5, 0.65, 0.78],
};

/** CRITICAL starts at this share of the compaction point at the latest, or it would come too late to matter. */
const LATEST_CRITICAL = 0.96;

export function thresholdsFor({ config, origins }: LoadedConfig, level: Level, window: WorkingWindow): Thresholds {
  const chosen = THRESHOLD_KEYS.some((key) => origins[key])
    ? (THRESHOLD_KEYS.map((key) => config[key]) as Thresholds)
    : THRESHOLDS_BY_LEVEL[level];
  const [low, warning, critical, emergency] = chosen;
  const latest = window.compactsAt === null ? 1 : (LATEST_CRITICAL * window.compactsAt) / window.window;
  if (critical <= latest) return chosen;
  const scale = latest / critical;
  return [low * scale, warning * scale, latest, emergency];
}

export function tierAt(fill: number, thresholds: Thresholds): Tier {
  return TIERS[thresholds.filter((threshold) => fill >= threshold).length] ?? "NOMINAL";
}

export function isAbove(tier: Tier, other: Tier): boolean {
  return TIERS.indexOf(tier) > TIERS.indexOf(other);
}
