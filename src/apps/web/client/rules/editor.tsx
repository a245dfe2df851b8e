import type { Scope } from "../../../../knowledge/memory/memory.ts";
import type { ReviewItem } from "../../../../knowledge/rules/review.ts";
import type { Overview } from "../../routes/project.ts";
import type { TeamRuleView } from "../../views/rules.ts";
import type { Change } from "../shared/changes.tsx";
import { FormDialog } from "../shared/dialog.tsx";
import { CheckField, ChoiceField, changedFields, ListField, ProseField } from "../shared/fields.tsx";
import { useAnswer } from "../shared/polling.ts";
import { scopeName } from "./wording.ts";

export const COMMIT_ADVICE = "Commit .tidemark/rules.md for the team to get it.";

/** The language scope is on offer only where there is a language. */
function ScopeField({ memory }: { memory: ReviewItem }) {
  const { data: overview } = useAnswer<Overview>("/overview", { live: false });
  const language = memory.language ?? overview?.language ?? null;
  const scopes: Scope[] = language ? ["project", "language", "universal"] : ["project", "universal"];
  const options = Object.fromEntries(scopes.map((scope) => [scope, scopeName({ scope, language })]));
  return <ChoiceField name="scope" label="Where it holds" value={memory.scope} options={options} />;
}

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
      {memory && <ScopeField memory={memory} />}
      <ListField name="paths" label="Tell it only with these files" value={paths} />
      <CheckField name="pinned" label="Pin it, so that it is always told" value={pinned} />
    </FormDialog>
  );
}
