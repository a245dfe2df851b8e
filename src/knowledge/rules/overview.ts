/** What the CLI, `doctor` and the dashboard say of a project's rules as a whole. */
import { renderBlock } from "../../model/blocks/render.ts";
import type { Host } from "../../model/host.ts";
import type { Rule } from "../../model/rule.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { Delivery } from "../memory/queries.ts";
import { scopeKeysHere } from "../memory/scopes.ts";
import { memoriesIn, readMemories } from "../memory/select.ts";
import type { Store } from "../memory/store/store.ts";
import { readRepositoryRules } from "../team/read.ts";
import { chooseForStart } from "./compile.ts";
import { type InstructionMatch, instructionMatcher } from "./instructions.ts";

/** The memories that a session starts with here, unless its agent has a tight cap or loads some of them by itself. */
export function deliveryHere(store: Store): Delivery {
  const { team } = readRepositoryRules(store.workspace.root);
  const block = chooseForStart(memoriesIn(store.db, store.scopeKeys()), team).find(({ tag }) => tag === "memories");
  const rendered = block && renderBlock(block);
  return { shown: rendered?.shownIds.length ?? 0, left_out: rendered?.dropped ?? 0, tokens: rendered?.tokens ?? 0 };
}

/** The approved and team rules here that repeat or contradict one of these agents' instruction files. */
export async function rulesAgainstInstructions(
  workspace: Workspace,
  hosts: readonly Host[],
): Promise<{ rule: Rule; found: InstructionMatch }[]> {
  const match = instructionMatcher(workspace, hosts);
  const { rules } = await readMemories(workspace, scopeKeysHere(workspace));
  return [...rules, ...readRepositoryRules(workspace.root).team].flatMap((rule) => {
    const found = match(rule.text);
    return found ? { rule, found } : [];
  });
}
