import { memoriesBlock, readMemoriesBlock } from "../../knowledge/memory/select.ts";
import { messageOf } from "../../lib/errors.ts";
import { isDamage } from "../../lib/sqlite.ts";
import type { Block } from "../../model/blocks/block.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { Feature } from "../feature.ts";
import { tellOnce } from "../problems.ts";

const REPAIR_WAIT_MS = 250;

/** Opens the store for writing only when it has to be migrated, or set aside as damaged. */
export async function loadMemories(workspace: Workspace): Promise<Block | undefined> {
  try {
    const block = readMemoriesBlock(workspace);
    if (block !== "outdated") return block;
  } catch (error) {
    if (!isDamage(error) || workspace.home.readOnly) throw error;
  }
  if (workspace.home.readOnly) return undefined;
  const { withStore } = await import("../../knowledge/memory/store/store.ts");
  return withStore(workspace, (store) => memoriesBlock(store.db, store.shelves()), { busyMs: REPAIR_WAIT_MS });
}

export const memories: Feature = {
  name: "memories",
  forSubagents: true,
  async run(context) {
    if (!context.workspace.config["memory.enabled"]) return undefined;
    try {
      return { block: await loadMemories(context.workspace) };
    } catch (error) {
      if (context.event.subagent) throw error;
      return tellOnce(context, [messageOf(error)], "This session has no memories.");
    }
  },
};
