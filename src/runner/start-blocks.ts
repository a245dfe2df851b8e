/** What an agent is told at the start of a session, and again after each compaction. */
import { projectContext } from "../features/continuity/project-context.ts";
import { resumption } from "../features/continuity/resumption.ts";
import type { Feature } from "../features/feature.ts";
import { memories, teamRules } from "../features/rules/memories.ts";
import { catchUpOnProposals } from "../features/rules/proposals.ts";
import { qualityFramework } from "../features/rules/quality-framework.ts";

export const START_BLOCKS: Feature[] = [
  projectContext,
  qualityFramework,
  memories,
  teamRules,
  resumption,
  catchUpOnProposals,
];
