import type { ComponentChildren } from "preact";
import type { ProposalView } from "../../views/review.ts";
import { RuleEditor } from "../rules/editor.tsx";
import { approval } from "../rules/memory.tsx";
import { ShareDialog } from "../rules/memory-dialogs.tsx";
import { opposedIds, replacing } from "../rules/wording.ts";
import type { Change } from "../shared/changes.tsx";

/** It decides at once, or opens a dialog. */
export interface Choice {
  key: string;
  label: string;
  change?: Change;
  dialog?: ComponentChildren;
}

/** The ways to approve, which vary from one proposal to the next. */
export function approvalsFor(item: ProposalView): Choice[] {
  const { text, guard, offered_paths: paths } = item;
  const approve = (how: string, body?: object): Change => approval(item, `Approved${how}: “${text}”`, body);
  const choices = [
    { key: "a", label: replacing("Approve", item), change: approve("") },
    guard && {
      key: "g",
      label: replacing(guard.requires?.length ? "Approve with check" : "Approve with guard", item),
      change: approve(", and the guard is on", { guard: true }),
    },
    opposedIds(item).length > 0 && { key: "b", label: "Keep both", change: approve("", { keep_both: true }) },
    paths.length > 0 && {
      key: "o",
      label: `Approve only for ${paths.join(", ")}`,
      change: approve(` for ${paths.join(", ")}`, { paths, keep_both: true }),
    },
  ];
  return choices.flatMap((choice) => choice || []);
}

/** Those that every proposal has. */
export function othersFor(item: ProposalView): Choice[] {
  const { id, text, revision } = item;
  const reject: Change = {
    method: "POST",
    path: `/memories/${id}/reject`,
    body: { revision },
    said: `Rejected: “${text}”`,
  };
  return [
    { key: "t", label: "Share", dialog: <ShareDialog memory={item} /> },
    { key: "e", label: "Edit", dialog: <RuleEditor rule={item} /> },
    { key: "r", label: "Reject", change: reject },
  ];
}
