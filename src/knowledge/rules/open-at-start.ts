import { scopeKeysHere } from "../memory/scopes.ts";
import { hasRuleSources } from "./open.ts";
import { isCurrent, type Reader, type RuleIndex, readStoredIndex, surroundingsOf } from "./rule-index.ts";

/** As `openIndex`, but it also notices a new remote, language or instruction file, and tries a failed store again. */
export async function openIndexAtStart(reader: Reader): Promise<RuleIndex | undefined> {
  const { workspace, host } = reader;
  if (!hasRuleSources(workspace)) return undefined;
  const stored = readStoredIndex(reader);
  if (stored && isCurrent(stored) && !stored.header.storeProblem) {
    const files = [...host.instructionFiles(workspace.root, workspace.env), ...stored.header.imported];
    if (stored.header.surroundings === surroundingsOf(scopeKeysHere(workspace), files)) return stored;
  }
  return (await import("./renew-index.ts")).renewIndex(reader, stored);
}
