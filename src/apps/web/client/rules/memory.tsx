import type { ReviewItem } from "../../../../knowledge/rules/review.ts";
import type { MemoryView, RetiredView } from "../../views/rules.ts";
import { type Change, useChanges } from "../shared/changes.tsx";
import { useDialog } from "../shared/dialog.tsx";
import { Button, Facts } from "../shared/parts.tsx";
import { Conflicts } from "./conflicts.tsx";
import { RuleEditor } from "./editor.tsx";
import { EnforceDialog, ForgetDialog, ShareDialog } from "./memory-dialogs.tsx";
import { Figure, Row } from "./row.tsx";
import { limitsOf, opposedIds, replacing, scopeName, WHEN_LABELS } from "./wording.ts";

const GUARD_LABELS = { on: "guarded", off: "its guard is off", elsewhere: "its guard is for another project" };

/** It replaces just the rules that the page shows against it. */
export function approval(item: ReviewItem, said: string, body?: object): Change {
  const { id, revision } = item;
  return {
    method: "POST",
    path: `/memories/${id}/approve`,
    body: { revision, replace: opposedIds(item), ...body },
    said,
  };
}

export function MemoryRow({ memory }: { memory: MemoryView }) {
  const { text, told, guarded, offer, times_shown, times_repeated, times_enforced } = memory;
  const open = useDialog();
  const { attempt } = useChanges();
  const figures = (
    <>
      <Figure count={times_shown} label="shown" />
      <Figure count={times_repeated} label="said again" kind="worry" />
      <Figure count={times_enforced} label="enforced" />
    </>
  );
  const actions = (
    <>
      {offer && <Button onClick={() => open(<EnforceDialog memory={memory} />)}>Enforce</Button>}
      <Button onClick={() => open(<ShareDialog memory={memory} />)}>Share</Button>
      <Button onClick={() => open(<RuleEditor rule={memory} />)}>Edit</Button>
      <Button onClick={() => open(<ForgetDialog memory={memory} />)}>Forget</Button>
    </>
  );
  return (
    <Row figures={figures} actions={actions}>
      <p>{text}</p>
      <Facts items={[scopeName(memory), ...limitsOf(memory), WHEN_LABELS[told], guarded && GUARD_LABELS[guarded]]} />
      <Conflicts item={memory} />
      {opposedIds(memory).length > 0 && (
        <Button class="settle" onClick={() => attempt(approval(memory, "Settled."))}>
          {replacing("Keep this", memory)}
        </Button>
      )}
    </Row>
  );
}

export function RetiredRow({ memory }: { memory: RetiredView }) {
  const { text, status, had_guard, times_shown, times_repeated } = memory;
  const open = useDialog();
  const { attempt } = useChanges();
  const figures = (
    <>
      <Figure count={times_shown} label="shown" />
      <Figure count={times_repeated} label="said again" />
    </>
  );
  const actions = (
    <>
      <Button onClick={() => attempt(approval(memory, "Restored."))}>{replacing("Restore", memory)}</Button>
      <Button onClick={() => open(<ForgetDialog memory={memory} />)}>Forget</Button>
    </>
  );
  return (
    <Row figures={figures} actions={actions}>
      <p>{text}</p>
      <Facts items={[status, scopeName(memory), ...limitsOf(memory), had_guard && "its guard comes back with it"]} />
      <Conflicts item={memory} />
    </Row>
  );
}
