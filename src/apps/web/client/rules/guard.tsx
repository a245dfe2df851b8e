import type { Patterns } from "../../../../knowledge/guards/guard.ts";
import type { GuardView } from "../../views/guards.ts";
import { type Change, useChanges } from "../shared/changes.tsx";
import { FormDialog, useDialog } from "../shared/dialog.tsx";
import { ChoiceField, changedFields, ListField, ProseField } from "../shared/fields.tsx";
import { Button, Facts, WithCode } from "../shared/parts.tsx";
import { Figure, Row } from "./row.tsx";

type Lists = Partial<Record<keyof Patterns, string>>;

const CHECK_LISTS: Lists = {
  requires: "Checks that must have passed",
  before: "Before “finish” or these commands",
  when: "Only after edits to these files",
};
const TEXT_LISTS: Lists = { texts: "Text that an edit must not add", paths: "Only in these files" };
const CALL_LISTS: Lists = {
  commands: "Commands",
  folders: "Only in these folders",
  paths: "Paths that must not be written",
};
const ACTIONS = { refuse: "Stop the agent", warn: "Only warn it" };

/** The lists that this kind of guard has, with their labels. */
function listsOf({ requires, texts, commands }: GuardView): [keyof Patterns, string][] {
  const textLists = commands.length > 0 ? { commands: CALL_LISTS.commands, ...TEXT_LISTS } : TEXT_LISTS;
  const lists = requires?.length ? CHECK_LISTS : texts?.length ? textLists : CALL_LISTS;
  return Object.entries({ ...lists, except: "Exceptions" }) as [keyof Patterns, string][];
}

function pathOf({ scope, id }: GuardView): string {
  return `/guards/${scope}/${encodeURIComponent(id)}`;
}

function placeOf({ scope, project, holds_here }: GuardView): string {
  if (scope === "team") return "Team, in this repository";
  if (project === undefined) return "Personal, in every project";
  return holds_here ? `Personal, in this project (${project})` : `Personal, only in ${project}`;
}

function GuardEditor({ guard }: { guard: GuardView }) {
  const { reason, action, revision } = guard;
  const lists = listsOf(guard);
  const before = { reason, action, ...Object.fromEntries(lists.map(([name]) => [name, guard[name] ?? []])) };
  const change = (fields: FormData): Change => ({
    method: "PATCH",
    path: pathOf(guard),
    body: changedFields(fields, before),
    said: "Saved.",
  });
  return (
    <FormDialog title="Edit the guard" verb="Save" revision={revision} change={change}>
      {lists.map(([name, label]) => (
        <ListField key={name} name={name} label={label} value={guard[name] ?? []} />
      ))}
      <ProseField name="reason" label="What the agent should do instead" value={reason} />
      <ChoiceField name="action" label="When it matches" value={action} options={ACTIONS} />
    </FormDialog>
  );
}

function RemoveDialog({ guard }: { guard: GuardView }) {
  const change: Change = { method: "DELETE", path: pathOf(guard), said: "Removed." };
  return (
    <FormDialog title="Remove this guard?" verb="Remove it" revision={guard.revision} change={() => change}>
      <p>
        It will no longer <WithCode text={guard.description} />.
      </p>
    </FormDialog>
  );
}

export function GuardRow({ guard }: { guard: GuardView }) {
  const { enabled, holds_here, description, reason, revision, refusals, warnings } = guard;
  const open = useDialog();
  const { attempt } = useChanges();
  const said = enabled ? "The guard is off." : "The guard is on.";
  const toggle = () => attempt({ method: "PATCH", path: pathOf(guard), body: { enabled: !enabled, revision }, said });
  const actions = (
    <>
      <Button onClick={toggle}>{enabled ? "Turn off" : "Turn on"}</Button>
      <Button onClick={() => open(<GuardEditor guard={guard} />)}>Edit</Button>
      <Button onClick={() => open(<RemoveDialog guard={guard} />)}>Remove</Button>
    </>
  );
  return (
    <Row figures={<Figure count={refusals + warnings} label="enforced" />} actions={actions}>
      <p class={enabled && holds_here ? "" : "muted"}>
        <WithCode text={description.charAt(0).toUpperCase() + description.slice(1)} />
      </p>
      <Facts items={[!enabled && "off", placeOf(guard), reason]} />
    </Row>
  );
}
