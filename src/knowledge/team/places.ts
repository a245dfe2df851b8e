/** Where a repository keeps its rules. */
import { join } from "node:path";

export function teamRulesPath(root: string): string {
  return join(root, ".tidemark", "rules.md");
}

/** Any `.md` file under these may hold markers. */
export function markerFolders(root: string): string[] {
  return [join(root, ".claude", "rules"), join(root, ".context", "rules")];
}
