export const LEVELS = ["C1", "C2", "C3", "C4"] as const;
export type Level = (typeof LEVELS)[number];

export function higherLevel(a: Level, b: Level | undefined): Level {
  return b !== undefined && b > a ? b : a;
}
