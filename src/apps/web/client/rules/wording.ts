import type { Memory } from "../../../../knowledge/memory/memory.ts";
import type { ReviewItem } from "../../../../knowledge/rules/review.ts";
import { plural } from "../../../../lib/text.ts";
import type { When } from "../../views/telling.ts";

export function scopeName({ scope, language }: Pick<Memory, "scope" | "language">): string {
  return { project: "This project", language: `All ${language} projects`, universal: "Everywhere" }[scope];
}

export const WHEN_LABELS: Record<When, string> = {
  start: "told at the start",
  paths: "told with a matching file",
  "left-out": "left out at the start",
  loaded: "not told where the agent's own instructions say it",
  elsewhere: "does not hold here",
  off: "not told: turned off in the config",
};

export function limitsOf({ pinned, paths }: Pick<Memory, "pinned" | "paths">): (string | false)[] {
  return [pinned && "pinned", paths.length > 0 && `for ${paths.join(", ")}`];
}

/** The approved rules that approving this one would replace, in any scope. */
export function opposedIds({ conflicts }: ReviewItem): number[] {
  return conflicts.flatMap(({ id, status }) => (status === "approved" ? id : []));
}

/** A button's label, which says so when it replaces a rule. */
export function replacing(verb: string, item: ReviewItem): string {
  const count = opposedIds(item).length;
  return count === 0 ? verb : `${verb} and replace${count > 1 ? ` ${plural(count, "rule")}` : ""}`;
}
