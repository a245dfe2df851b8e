/** The rules that a session, a compaction cycle or a subagent starts with. */

import { openIndexAtStart } from "../../knowledge/rules/open-at-start.ts";
import { type RuleIndex, withBody } from "../../knowledge/rules/rule-index.ts";
import { keepRevision } from "../../knowledge/rules/told.ts";
import type { Block } from "../../model/blocks/block.ts";
import { digestOf } from "../../model/rule.ts";
import type { Session } from "../../session/session.ts";
import type { Feature, HookContext } from "../feature.ts";
import { tellOnce } from "../problems.ts";
import { type Line, RULES, recording } from "./telling.ts";

/** `<memories>` and `<team-rules>`. The ids of their items are the memories' own. */
export async function loadStartRules(session: Session): Promise<Block[]> {
  const index = await openIndexAtStart(session);
  if (index?.header.storeProblem) throw new Error(index.header.storeProblem);
  return blocksOf(index);
}

function blocksOf(index: RuleIndex | undefined): Block[] {
  return (index && withBody(index, (body) => body.part("start"))) ?? [];
}

async function readStart(session: Session): Promise<{ index?: RuleIndex; blocks: Block[] }> {
  const index = await openIndexAtStart(session);
  return { index, blocks: blocksOf(index) };
}

async function startBlock(context: HookContext, tag: string): Promise<Block | undefined> {
  const block = (await context.once(readStart)).blocks.find((each) => each.tag === tag);
  if (!block) return undefined;
  const lines: Line[] = [];
  const sections = block.sections.map((section) => {
    if (!section.title) return section;
    const items = section.items.map(({ id: number, text, rank }) => {
      const group = number === undefined ? "team" : "memory";
      return { text, rank, id: lines.push({ group, text, digest: digestOf(text), occasion: "start", number }) - 1 };
    });
    return { ...section, items };
  });
  return { ...block, sections, delivered: recording(context, tag, lines) };
}

function noteStart({ journal, event, workspace }: HookContext, index: RuleIndex): void {
  const { revision, hasPinned, storeProblem, store = "" } = index.header;
  if (event.subagent) journal.add(RULES, { subagents: 1 });
  else if (!storeProblem) {
    keepRevision(workspace.home, index);
    // A resumed session may hold rules that have gone since.
    journal.set(RULES, {
      revision,
      store: journal.get(RULES).store || store,
      spentCues: [],
      owed: hasPinned || !["", revision].includes(journal.get(RULES).revision),
    });
  }
}

export const memories: Feature = {
  name: "memories",
  forSubagents: true,
  async run(context) {
    const { index } = await context.once(readStart);
    if (!index) return undefined;
    noteStart(context, index);
    const { storeProblem } = index.header;
    if (!storeProblem) return { block: await startBlock(context, "memories") };
    if (context.event.subagent) throw new Error(storeProblem);
    return tellOnce(context, [storeProblem], "This session has no memories.");
  },
};

export const teamRules: Feature = {
  name: "team-rules",
  forSubagents: true,
  run: async (context) => ({ block: await startBlock(context, "team-rules") }),
};
