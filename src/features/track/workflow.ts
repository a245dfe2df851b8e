/** The workflow file that a session follows. */

import type { FollowedWorkflow } from "../../session/journal-state.ts";
import type { Session } from "../../session/session.ts";
import { type ActiveWorkflow, type Search, searchWorkflow } from "../../workflow/active.ts";
import { resumptionStamp, type Workflow } from "../../workflow/workflow.ts";
import type { Feature } from "../feature.ts";
import { tellOnce } from "../problems.ts";

function search({ workspace, journal, deadline }: Session): Promise<Search> {
  const followed = journal.state.workflow;
  return searchWorkflow(workspace, followed?.touched ? followed.path : undefined, deadline);
}

export function searchFor(session: Session): Promise<Search> {
  return session.once(search);
}

/** The unfinished workflow that a session follows, as its file stands now. */
export async function activeWorkflow(session: Session): Promise<ActiveWorkflow | undefined> {
  return (await searchFor(session)).active;
}

export function asFollowed(path: string, workflow: Workflow, touched: boolean): FollowedWorkflow {
  const level = workflow.finished ? undefined : (workflow.criticality ?? undefined);
  return { path, touched, level, progress: workflow.progress, updatedAt: resumptionStamp(workflow) ?? undefined };
}

export function recordFollowed({ journal }: Session, workflow: FollowedWorkflow): void {
  if (JSON.stringify(workflow) !== JSON.stringify(journal.state.workflow)) journal.append({ k: "workflow", workflow });
}

/** Journals the active workflow, from which the session takes its criticality. */
export const findWorkflow: Feature = {
  name: "track-workflow",
  async run(context) {
    const { active, problems } = await searchFor(context);
    const known = context.journal.state.workflow;
    if (active) recordFollowed(context, asFollowed(active.path, active, known?.path === active.path && known.touched));
    // A file that is broken for the moment keeps its level; one that is finished or gone does not.
    else if (known && problems.length === 0) recordFollowed(context, { ...known, level: undefined });
    return tellOnce(context, problems, "Work goes on without that workflow.");
  },
};
