import { statOf } from "../../lib/files.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { markerFolders, teamRulesPath } from "../team/places.ts";
import { isCurrent, type Reader, type RuleIndex, readStoredIndex } from "./rule-index.ts";

export function hasRuleSources({ home, root }: Workspace): boolean {
  return Boolean(statOf(home.path("memories")) ?? statOf(teamRulesPath(root)) ?? markerFolders(root).find(statOf));
}

/** Undefined where there is nothing to compile. */
export async function openIndex(reader: Reader): Promise<RuleIndex | undefined> {
  if (!hasRuleSources(reader.workspace)) return undefined;
  const stored = readStoredIndex(reader);
  return stored && isCurrent(stored) ? stored : (await import("./renew-index.ts")).renewIndex(reader, stored);
}
