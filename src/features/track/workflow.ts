import type { FollowedWorkflow } from "../../session/journal-state.ts";
import type { Session } from "../../session/session.ts";
import { type ActiveWorkflow, type Search, searchWorkflow } from "../../workflow/active.ts";
import { resumptionStamp, type Workflow } from "../../workflow/workflow.ts";
import type { Feature } from "../feature.ts";
import { tellOnce } from "../problems.ts";

/** Several features of one hook call ask, and the first answer serves them all. */
let latest: { session: Session; search: Promise<Search> } | undefined;

export function searchFor(session: Session): Promise<Search> {
  const mark = session.journal.state.workflow;
  if (latest?.session !== session)
    latest = {
      session,
      search: searchWorkflow(session.workspace, mark?.touched ? mark.path : undefined, session.deadline),
    };
  return latest.search;
}

/** The unfinished workflow that a session follows, as its file stands now. */
export async function activeWorkflow(session: Session): Promise<ActiveWorkflow | undefined> {
  return (await searchFor(session)).active;
}

export function markOf(path: string, workflow: Workflow, touched: boolean): FollowedWorkflow {
  const level = workflow.finished ? undefined : (workflow.criticality ?? undefined);
  return { path, touched, level, progress: workflow.progress, updatedAt: resumptionStamp(workflow) ?? undefined };
}

export function recordMark({ journal }: Session, mark: FollowedWorkflow): void {
  if (JSON.stringify(mark) !== JSON.stringify(journal.state.workflow))
    journal.append({ k: "workflow", workflow: mark });
}

/** Journals the active workflow, from which the session takes its criticality. */
export const findWorkflow: Feature = {
  name: "track-workflow",
  async run(context) {
    const { active, problems } = await searchFor(context);
    const known = context.journal.state.workflow;
    if (active) recordMark(context, markOf(active.path, active, known?.path === active.path && known.touched));
    // A file that is broken for the moment keeps its level; one that is finished or gone does not.
    else if (known && problems.length === 0) recordMark(context, { ...known, level: undefined });
    return tellOnce(context, problems, "Work goes on without that workflow.");
  },
};

/** For a session whose start hook has not looked: it never ran, or its host defers the start. */
export const findWorkflowLate: Feature = {
  name: "track-workflow",
  run(context) {
    const { prompts, source } = context.journal.state;
    const looked = source !== undefined && !context.host.traits.lateStartContext;
    return prompts === 1 && !looked ? findWorkflow.run(context) : undefined;
  },
};

/** After a write to a workflow file, follows it and says if its resumption has gone stale. */
export const trackWorkflow: Feature = {
  name: "track-workflow",
  forSubagents: true,
  async run(context) {
    const { event, workspace } = context;
    const { tool } = event;
    const texts = tool?.kind === "write" && !event.failed ? tool.paths : tool?.kind === "shell" ? [tool.command] : [];
    if (!tool || !workspace.config["workflow.enabled"] || !texts.some((text) => text.includes("ORCHESTRATION.y")))
      return undefined;
    latest = undefined;
    return (await import("./workflow-write.ts")).afterWorkflowWrite(context, tool);
  },
};
