import { canonicalPath, pathWithin, statOf } from "../../lib/files.ts";
import { ago, fingerprint, MINUTE } from "../../lib/text.ts";
import { lines } from "../../model/blocks/block.ts";
import { withinBytes } from "../../model/blocks/within-bytes.ts";
import type { FollowedWorkflow } from "../../session/journal-state.ts";
import { readCall } from "../../shell/call.ts";
import { loadWorkflow } from "../../workflow/active.ts";
import { rememberWorkflow } from "../../workflow/locate.ts";
import { latestTimeOf } from "../../workflow/values.ts";
import { isWorkflowFile } from "../../workflow/workflow.ts";
import { userHome } from "../../workspace/home.ts";
import type { Feature, HookContext, Outcome } from "../feature.ts";
import { asFollowed, recordFollowed } from "./workflow.ts";

/** After a write to a workflow file, follows it and says if its resumption has gone stale. */
export const afterWorkflowWrite: Feature<"post-tool"> = {
  name: "track-workflow",
  forSubagents: true,
  run: followWrite,
};

async function followWrite(context: HookContext<"post-tool">): Promise<Outcome | undefined> {
  const { event, journal, workspace } = context;
  const { writes } = readCall(event.tool, event.cwd, userHome(workspace.env));
  const written = writes.findLast((write) => isWorkflowFile(write.path) && statOf(write.path));
  const stats = written && statOf(written.path);
  if (!written || !stats) return undefined;
  const path = canonicalPath(written.path);
  const before = journal.state.workflow?.path === path ? journal.state.workflow : undefined;
  const { workflow } = await loadWorkflow(workspace, path, stats);
  const now = workflow ? asFollowed(path, workflow, true) : { ...before, path, touched: true };
  // When no note can be passed on, the old progress stays in the journal, so that a later write still finds the move.
  const noNote = event.subagent || event.mute;
  recordFollowed(context, noNote && before?.updatedAt === now.updatedAt ? { ...now, progress: before?.progress } : now);
  rememberWorkflow(workspace, path);
  const fault = workflow && !noNote ? newFault(context, now, before) : undefined;
  if (!fault) return undefined;
  const time = `${new Date().toISOString().slice(0, 19)}Z`;
  const key = workflow?.shape === "v2" ? "resumption.recovery_state.updated_at" : "resumption.updated_at";
  const section = lines(
    `${withinBytes(pathWithin(workspace.root, path) ?? path, 180)}: ${fault}.`,
    `Bring its resumption up to date (phase, gate, next_step) and set ${key} to "${time}", then carry on.`,
  );
  return { block: { tag: "workflow-stale", budget: 120, reason: fault, sections: [section] } };
}

/** Between compactions, a move is mentioned once for each stamp, and a missing or old stamp once for each file. */
function newFault(
  { journal, workspace }: HookContext,
  now: FollowedWorkflow,
  before?: FollowedWorkflow,
): string | undefined {
  const { path, progress, updatedAt } = now;
  const claim = (what: string): boolean => journal.claim(`stale-${fingerprint(`${path} ${what}`)}`, "cycle");
  const time = updatedAt === undefined ? undefined : latestTimeOf(updatedAt);
  if (time === undefined)
    return claim("stamp") ? `its resumption has no ${updatedAt ? "readable " : ""}updated_at` : undefined;
  const age = Date.now() - time;
  const isOld = age > workspace.config["workflow.stale_after_minutes"] * MINUTE && claim("stamp");
  const moved = before?.progress !== undefined && before.progress !== progress && before.updatedAt === updatedAt;
  if (moved && claim(`moved ${updatedAt}`)) return "the phase or gate has moved, but updated_at has not";
  return isOld ? `its resumption was last updated ${ago(age)}` : undefined;
}
