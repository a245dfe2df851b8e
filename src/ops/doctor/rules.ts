import { HOSTS } from "../../hosts/registry.ts";
import { rulesAgainstInstructions } from "../../knowledge/rules/overview.ts";
import { readRepositoryRules } from "../../knowledge/team/read.ts";
import { clip } from "../../lib/text.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { fromProblem, type Verdict, warning } from "./finding.ts";

/** Rule files that do not read, and rules that contradict what an agent loads by itself, such as CLAUDE.md. */
export async function checkRules(workspace: Workspace): Promise<Verdict[]> {
  const unread = readRepositoryRules(workspace.root).problems.map((each) =>
    fromProblem("warning", each, "Correct it."),
  );
  // A store that cannot be read is reported under Storage.
  const matches = await rulesAgainstInstructions(workspace, HOSTS).catch(() => []);
  const contradictions = matches
    .filter(({ found }) => found.relation === "contradiction")
    .map(({ rule, found }) =>
      warning(
        `"${clip(rule.text, 120)}" contradicts ${found.path}:${found.line}, "${clip(found.text, 120)}".`,
        rule.number === undefined
          ? "Change that line or the team's rule."
          : `Change that line, or run "tidemark memory forget ${rule.number}".`,
      ),
    );
  return [...unread, ...contradictions];
}
