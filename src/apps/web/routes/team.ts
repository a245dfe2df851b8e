import { z } from "zod";
import { ruleText } from "../../../knowledge/memory/memory.ts";
import { rulePaths } from "../../../knowledge/memory/paths.ts";
import { changeTeamRule, dropTeamRule } from "../../../knowledge/rules/team.ts";
import { listTeamRules } from "../../../knowledge/team/edit.ts";
import { formatTeamRule } from "../../../knowledge/team/rules-file.ts";
import { teamRevision } from "../views/rules.ts";
import { Conflict, patterns, requireRevision, revision, route, text } from "./route.ts";

const rule = { id: text, revision };

/** A team rule's id comes from its words, so one that was reworded is not found. */
function requireSeen(root: string, id: string, seen: string | undefined): void {
  const present = listTeamRules(root).find((each) => each.id === id);
  if (!present) throw new Conflict("This rule was reworded or removed in .tidemark/rules.md, so nothing was saved.");
  requireRevision(seen, teamRevision(present), "rule", formatTeamRule(present).slice("- ".length));
}

export const TEAM_ROUTES = [
  route(
    "PATCH",
    "/team-rules/:id",
    { ...rule, text: text.optional(), pinned: z.boolean().optional(), paths: patterns },
    ({ workspace, history }, { id, revision, text, pinned, paths }) =>
      history.record(workspace, () => {
        const { root } = workspace;
        requireSeen(root, id, revision);
        const edit = {
          text: text === undefined ? text : ruleText(text),
          pinned,
          paths: paths && rulePaths(paths, root),
        };
        return changeTeamRule(workspace, id, edit);
      }),
  ),
  route("DELETE", "/team-rules/:id", rule, ({ workspace, history }, { id, revision }) =>
    history.record(workspace, () => {
      requireSeen(workspace.root, id, revision);
      return dropTeamRule(workspace, id);
    }),
  ),
];
