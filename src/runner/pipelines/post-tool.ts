import type { Feature } from "../../features/feature.ts";
import { contextMonitor } from "../../features/monitor/context-monitor.ts";
import { governance } from "../../features/tools/governance.ts";
import { guards } from "../../features/tools/guards.ts";
import { trackFill } from "../../features/track/fill.ts";
import { trackGit } from "../../features/track/git.ts";
import { trackSession } from "../../features/track/session.ts";
import { trackTools } from "../../features/track/tools.ts";
import { trackWorkflow } from "../../features/track/workflow.ts";
import { lateStart } from "./late-start.ts";

export const POST_TOOL: Feature[] = [
  trackSession,
  trackTools,
  trackGit,
  guards,
  governance,
  trackWorkflow,
  trackFill,
  lateStart,
  contextMonitor,
];
