import type { TeamRuleView } from "../../views/rules.ts";
import type { Change } from "../shared/changes.tsx";
import { FormDialog, useDialog } from "../shared/dialog.tsx";
import { Button, Facts } from "../shared/parts.tsx";
import { COMMIT_ADVICE, RuleEditor } from "./editor.tsx";
import { Row } from "./row.tsx";
import { limitsOf, WHEN_LABELS } from "./wording.ts";

function RemoveDialog({ rule: { id, text, revision } }: { rule: TeamRuleView }) {
  const change: Change = { method: "DELETE", path: `/team-rules/${id}`, said: `Removed. ${COMMIT_ADVICE}` };
  return (
    <FormDialog title="Remove the team's rule?" verb="Remove it" revision={revision} change={() => change}>
      <blockquote>{text}</blockquote>
    </FormDialog>
  );
}

export function TeamRow({ rule }: { rule: TeamRuleView }) {
  const open = useDialog();
  const actions = (
    <>
      <Button onClick={() => open(<RuleEditor rule={rule} />)}>Edit</Button>
      <Button onClick={() => open(<RemoveDialog rule={rule} />)}>Remove</Button>
    </>
  );
  return (
    <Row actions={actions}>
      <p>{rule.text}</p>
      <Facts items={[`.tidemark/rules.md, line ${rule.line}`, ...limitsOf(rule), WHEN_LABELS[rule.told]]} />
    </Row>
  );
}
