/** What `memory add` and `memory edit` do with a team rule. */
import { describeGuard } from "../../../../knowledge/guards/offer.ts";
import { addGuard } from "../../../../knowledge/guards/store.ts";
import { cleanText, ruleText } from "../../../../knowledge/memory/memory.ts";
import { rulePaths } from "../../../../knowledge/memory/paths.ts";
import { noGuardFor, type RuleChoice } from "../../../../knowledge/rules/decisions.ts";
import { changeTeamRule, offerOfTeamRule } from "../../../../knowledge/rules/team.ts";
import { addTeamRule, type TeamChange } from "../../../../knowledge/team/edit.ts";
import { report } from "../../output.ts";
import { openRuntime } from "../../runtime.ts";
import { commitLine, guardsGoneLines, tellingLabels } from "./shared.ts";

interface GuardNews {
  guard?: string;
  removed_guards?: string[];
}

export function reportTeamChange(
  verb: string,
  change: TeamChange & GuardNews,
  json: boolean | undefined,
  notes: string[] = [],
): void {
  const { rule, path, changed, guard = null, removed_guards = [] } = change;
  report(json, { ...rule, file: path, changed, guard, removed_guards }, () => [
    cleanText(`${verb} ${rule.id} (${["team", ...tellingLabels(rule)].join(", ")}): ${rule.text}`),
    ...notes,
    ...guardsGoneLines(removed_guards),
    changed || guard ? commitLine(change) : `${path} said so already.`,
  ]);
}

export function addForTeam(
  text: string,
  { pinned, paths }: RuleChoice,
  flags: { json?: boolean; guard?: boolean },
): void {
  const { workspace } = openRuntime();
  const { root } = workspace;
  const change = addTeamRule(workspace, { text: ruleText(text), pinned, paths: paths && rulePaths(paths, root) });
  const { draft } = offerOfTeamRule(workspace, change.rule);
  const guard = flags.guard && draft ? addGuard(workspace, draft, { scope: "team" }).id : undefined;
  const note = draft
    ? `The team's guard ${guard} will ${describeGuard(draft)}.`
    : `It has no guard: ${noGuardFor(change.rule.text)}`;
  reportTeamChange("Added", { ...change, guard }, flags.json, flags.guard ? [note] : []);
}

export function editForTeam(
  id: string,
  { text, pinned, paths }: RuleChoice & { text?: string },
  json: boolean | undefined,
): void {
  const { workspace } = openRuntime();
  const edit = {
    text: text === undefined ? text : ruleText(text),
    pinned,
    paths: paths && rulePaths(paths, workspace.root),
  };
  reportTeamChange("Changed", changeTeamRule(workspace, id, edit), json);
}
