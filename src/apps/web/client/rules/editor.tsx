import type { ReviewItem } from "../../../../knowledge/rules/review.ts";
import type { TeamRuleView } from "../../views/rules.ts";
import type { Change } from "../shared/changes.tsx";
import { FormDialog } from "../shared/dialog.tsx";
import { CheckField, ChoiceField, changedFields, ListField, ProseField } from "../shared/fields.tsx";
import { SCOPE_NAMES, scopeName } from "./wording.ts";

export const COMMIT_ADVICE = "Commit .tidemark/rules.md for the team to get it.";

/** For a memory or a team's rule. */
export function RuleEditor({ rule }: { rule: ReviewItem | TeamRuleView }) {
  const { id, text, paths, pinned, revision } = rule;
  const memory = "scope" in rule ? rule : undefined;
  const change = (fields: FormData): Change => ({
    method: "PATCH",
    path: memory ? `/memories/${id}` : `/team-rules/${id}`,
    body: changedFields(fields, { text, paths, pinned, ...(memory && { scope: memory.scope }) }),
    said: memory ? "Saved." : `Saved. ${COMMIT_ADVICE}`,
  });
  return (
    <FormDialog
      title={memory ? "Edit the rule" : "Edit the team's rule"}
      verb="Save"
      revision={revision}
      change={change}
    >
      <ProseField name="text" label="Rule" value={text} />
      {memory && (
        <ChoiceField
          name="scope"
          label="Where it holds"
          value={memory.scope}
          options={{ ...SCOPE_NAMES, [memory.scope]: scopeName(memory) }}
        />
      )}
      <ListField name="paths" label="Tell it only with these files" value={paths} />
      <CheckField name="pinned" label="Pin it, so that it is always told" value={pinned} />
    </FormDialog>
  );
}
