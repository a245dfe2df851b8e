import { type Forgotten, forgetMemories } from "../../../../knowledge/rules/forget.ts";
import { dropTeamRule } from "../../../../knowledge/rules/team.ts";
import { listTeamRules } from "../../../../knowledge/team/edit.ts";
import { UserError } from "../../../../lib/errors.ts";
import { action, JSON_FLAG } from "../../command.ts";
import { report } from "../../output.ts";
import { openRuntime } from "../../runtime.ts";
import { commitLine, guardsGoneLines, IDS_ARG, isTeamId, parseId, splitIds, useStore } from "./shared.ts";

function remainsOf({ erased, twins, unchanged_files }: Forgotten): string[] {
  return [
    ...(erased ? [] : ["old pages of a database, until the process that is reading it has finished"]),
    ...twins.map((twin) => `memory ${twin}, which says the same (--twins forgets those too)`),
    ...unchanged_files.map((path) => `${path}, which could not be changed`),
    "your exports, your agents' own transcripts, and what tidemark reads from those again",
  ];
}

export const forget = action({
  description: "Erase memories and their guards, and never propose them again; or remove team rules",
  args: {
    ...IDS_ARG,
    twins: { type: "boolean", description: "Also those that say the same in other scopes and projects" },
    ...JSON_FLAG,
  },
  variadic: true,
  examples: ["tidemark memory forget 7", "tidemark memory forget 7 9 --twins"],
  run({ _: words, twins, json }) {
    const runtime = openRuntime();
    const { workspace } = runtime;
    const teamIds = splitIds(words).filter(isTeamId);
    const ids = splitIds(words).flatMap((word) => (isTeamId(word) ? [] : parseId(word)));
    const unknown = teamIds.find((id) => !listTeamRules(workspace.root).some((rule) => rule.id === id));
    if (unknown) throw new UserError(`there is no team rule ${unknown}. "tidemark memory list --team" shows the ids.`);
    const forgotten = ids.length > 0 ? useStore(runtime, (store) => forgetMemories(store, ids, { twins })) : [];
    const removed = teamIds.map((id) => dropTeamRule(workspace, id));

    const results = forgotten.map((each) => ({ ...each, remains: remainsOf(each) }));
    const data = [
      ...results,
      ...removed.map(({ rule, path, removed_guards }) => ({ id: rule.id, file: path, removed_guards })),
    ];
    const remains = [...new Set(results.flatMap((each) => each.remains))];
    report(json, data.length === 1 ? data[0] : data, () => [
      ...results.flatMap(({ id, removed_guards }) => [
        `Forgot ${id}. It will not be proposed again.`,
        ...guardsGoneLines(removed_guards),
      ]),
      ...(remains.length > 0 ? ["Its words may remain in:", ...remains.map((where) => `  - ${where}`)] : []),
      ...removed.flatMap(({ rule, path, removed_guards }) => [
        `Removed ${rule.id} from ${path}.`,
        ...guardsGoneLines(removed_guards),
      ]),
      ...removed.slice(0, 1).map(commitLine),
    ]);
  },
});
